"""Everything that needs a person. A new kind of item is a query and an entry in `KINDS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from webapp.accounts.models import Clinic, User
from webapp.inbox import (
    assessments,
    families,
    recordings,
    referrals,
    samples,
    sittings,
    supervision,
)
from webapp.review.status import listed
from webapp.training import own_models


@dataclass(frozen=True, slots=True)
class Layout:
    """How the items of one model are shown, and where they name their owner."""

    # In `inbox/items/`. It renders one `item`.
    template: str
    # Adds what the template reads, so that a longer list takes no more queries.
    load: Callable[[QuerySet[Any]], QuerySet[Any]]
    # Keys to members, in the order in which they are tried.
    owners: tuple[str, ...]
    # In their place where caseloads are limited, if some of those might not see the patient.
    limited_owners: tuple[str, ...] = ()

    def owner_keys(self, clinic: Clinic) -> tuple[str, ...]:
        return (clinic.own_caseloads_only and self.limited_owners) or self.owners


@dataclass(frozen=True, slots=True)
class Kind:
    slug: str
    title: str
    # What its button says.
    action: str
    # All that this member may see, in the order to take them.
    waiting: Callable[[User], QuerySet[Any]]
    layout: Layout
    # Its owner is emailed.
    is_urgent: bool = False
    # Those that are also in a member's inbox, whoever owns them. It gets the ids of that member
    # and of those who handed their work on to them.
    also: Callable[[User, Sequence[UUID]], Q] | None = None


def _everyone(user: User, members: Sequence[UUID]) -> Q:
    return Q(pk__isnull=False)


_SAMPLES_PATIENT = "session__patient__clinician"
SAMPLE = Layout("sample", listed, ("session__clinician", _SAMPLES_PATIENT), (_SAMPLES_PATIENT,))
HOME_SAMPLE = Layout(
    "sample", listed, (_SAMPLES_PATIENT, "session__clinician"), (_SAMPLES_PATIENT,)
)
ASSESSMENT = Layout("assessment", assessments.shown, SAMPLE.owners, SAMPLE.limited_owners)
RATING = Layout("rating", samples.ratings_shown, ("rater",))
REFERRAL = Layout(
    "referral", referrals.shown, ("assignee", "patient__clinician"), ("patient__clinician",)
)
ALERT = Layout(
    "alert",
    families.alerts_shown,
    ("patient__clinician", "referral__assignee", "link__clinician"),
    ("patient__clinician",),
)
LINK = Layout(
    "stopped", families.links_shown, ("patient__clinician", "clinician"), ("patient__clinician",)
)
PATIENT = Layout("patient", QuerySet.all, ("clinician",))
SITTING = Layout("sitting", sittings.shown, ("added_by",))
TO_SUPERVISOR = Layout("countersign", supervision.shown, ("owner",))
TO_STUDENT = Layout("countersign", supervision.shown, ("student",))
RECORDING = Layout("recording", recordings.shown, ("clinician",))
TRAINING = Layout("training", QuerySet.all, ())

KINDS = (
    # In everyone's inbox, since the owner may be away.
    Kind("urgent", "Urgent referrals", "Decide", referrals.urgent, REFERRAL, True, _everyone),
    Kind("comments", "Families wrote", "", families.comments, ALERT, is_urgent=True),
    Kind("rises", "Sharp rises in ratings", "", families.rises, ALERT, is_urgent=True),
    Kind(
        "recordings", "Recordings that were not stopped", "Open", recordings.interrupted, RECORDING
    ),
    Kind(
        "countersign",
        "To countersign",
        "Check",
        supervision.to_countersign,
        TO_SUPERVISOR,
        also=supervision.left_to,
    ),
    Kind("returned", "Sent back by a supervisor", "Revise", supervision.sent_back, TO_STUDENT),
    Kind("overdue", "Overdue", "Open", families.overdue, PATIENT),
    Kind("stopped", "Ratings that have stopped", "Followed up", families.stopped, LINK),
    Kind(
        "failed", "Could not be analysed", "See why", samples.failed, SAMPLE, also=samples.added_by
    ),
    Kind(
        "unsigned",
        "Reviews begun and not signed",
        "Continue",
        samples.unsigned,
        SAMPLE,
        also=samples.added_or_edited_by,
    ),
    Kind("assessments", "Assessments not signed", "Continue", assessments.unsigned, ASSESSMENT),
    Kind("ratings", "Second ratings", "Rate", samples.to_rate, RATING),
    Kind("referrals", "Referrals to decide", "Decide", referrals.to_decide, REFERRAL),
    Kind("home", "Samples from home", "Review", samples.from_home, HOME_SAMPLE),
    Kind("drafts", "Drafts to review", "Review", samples.drafts, SAMPLE, also=samples.added_by),
    Kind("check", "Learners’ results to check", "Check", sittings.to_check, SITTING),
    Kind("confirm", "Learners’ grades to confirm", "Confirm", sittings.to_confirm, SITTING),
    # Only admins see these.
    Kind(
        "models",
        "Models to train again",
        "Train",
        own_models.to_train_again,
        TRAINING,
        also=_everyone,
    ),
)
