"""What waits for one clinician."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from webapp.accounts.models import User
from webapp.core.paging import COUNTED_AHEAD
from webapp.jobs.models import Status
from webapp.recordings.models import Sample
from webapp.review.models import LoggedEdit
from webapp.review.standing import (
    ReviewStatus,
    has_status,
    has_unsigned_edits,
    listed,
    ratings_waiting_for,
)

# More than a day's work. The rest appear as these are dealt with.
SHOWN = 25


@dataclass(frozen=True, slots=True)
class Pile:
    title: str
    total: int
    has_more: bool
    # Oldest first.
    samples: list[Sample]


def piles_of(user: User) -> list[Pile]:
    """A sample is theirs if they led its session or added it. So is a review that they edited.

    The same goes for the members whose work was handed on to them.
    """
    them = [user.pk, *user.predecessors.values_list("pk", flat=True)]
    own = Sample.objects.filter(session__patient__clinic=user.clinic)
    samples = own.filter(session__patient__is_provisional=False)
    theirs = Q(session__clinician__in=them) | Q(added_by__in=them)
    edits = LoggedEdit.objects.filter(
        review__sample=OuterRef("pk"), review__is_working=True, by__in=them
    )
    begun = has_unsigned_edits()
    failed = Q(job__status__in=[Status.FAILED, Status.CANCELLED], job__draft=None) & ~Q(original="")
    piles = {
        "Could not be analysed": _oldest(samples.filter(theirs, failed)),
        "Reviews begun and not signed": _oldest(samples.filter(theirs | Exists(edits), begun)),
        "Second ratings": _oldest(ratings_waiting_for(user)),
        "Drafts to review": _oldest(samples.filter(theirs, has_status(ReviewStatus.DRAFT))),
    }
    shown = listed(Sample.everything.all()).in_bulk(
        {pk for ids in piles.values() for pk in ids[:SHOWN]}
    )
    return [
        Pile(
            title,
            min(len(ids), COUNTED_AHEAD),
            len(ids) > COUNTED_AHEAD,
            [shown[pk] for pk in ids[:SHOWN] if pk in shown],
        )
        for title, ids in piles.items()
        if ids
    ]


def _oldest(samples: QuerySet[Sample]) -> list[UUID]:
    in_order = samples.order_by("session__date", "created_at")
    return list(in_order.values_list("pk", flat=True)[: COUNTED_AHEAD + 1])
