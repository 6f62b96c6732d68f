"""How far a sitting has got. The database works it out, so that lists can filter on it."""

from django.db import models
from django.db.models import Case, QuerySet, Value, When

from webapp.jobs.models import UNFINISHED, Status
from webapp.learners.models import Sitting


class Stage(models.TextChoices):
    OPEN = "open", "Awaiting answers"
    GRADING = "grading", "Being graded"
    FAILED = "failed", "Not graded"
    REFERRED = "referred", "Referred draft"
    DRAFT = "draft", "Draft"
    CONFIRMED = "confirmed", "Confirmed"
    SET = "set", "Set by an assessor"


_STAGE = Case(
    When(decision__is_confirmation=True, then=Value(Stage.CONFIRMED.value)),
    When(decision__is_confirmation=False, then=Value(Stage.SET.value)),
    When(job__isnull=True, then=Value(Stage.OPEN.value)),
    When(job__status__in=UNFINISHED, then=Value(Stage.GRADING.value)),
    When(job__status=Status.DONE, is_referred=True, then=Value(Stage.REFERRED.value)),
    When(job__status=Status.DONE, then=Value(Stage.DRAFT.value)),
    default=Value(Stage.FAILED.value),
)


def listed(sittings: QuerySet[Sitting]) -> QuerySet[Sitting]:
    """Each with its `stage`, and all that a row of a list shows, in one query."""
    return sittings.select_related("candidate", "job", "decision__by", "link").annotate(
        stage=_STAGE
    )


def at(sittings: QuerySet[Sitting], *stages: str) -> QuerySet[Sitting]:
    return sittings.alias(reached=_STAGE).filter(reached__in=stages)


def stage_of(sitting: Sitting) -> Stage:
    """Of a sitting that came through `listed`."""
    return Stage(vars(sitting)["stage"])
