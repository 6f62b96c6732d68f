"""What waits for one clinician."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from webapp.accounts.models import User
from webapp.analysis.models import Status
from webapp.core.paging import COUNTED_AHEAD, count_up_to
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
    piles = [
        _pile("Could not be analysed", samples.filter(theirs, failed)),
        _pile("Reviews begun and not signed", samples.filter(theirs | Exists(edits), begun)),
        _pile("Second ratings", ratings_waiting_for(user)),
        _pile("Drafts to review", samples.filter(theirs, has_status(ReviewStatus.DRAFT))),
    ]
    return [pile for pile in piles if pile.total]


def _pile(title: str, samples: QuerySet[Sample]) -> Pile:
    shown = list(listed(samples).order_by("session__date", "created_at")[:SHOWN])
    is_all = len(shown) < SHOWN
    total, has_more = (len(shown), False) if is_all else count_up_to(samples, COUNTED_AHEAD)
    return Pile(title, total, has_more, shown)
