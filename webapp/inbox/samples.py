"""The samples that wait for a person."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from webapp.accounts.models import User
from webapp.jobs.models import Status
from webapp.patients.access import visible_to
from webapp.recordings.models import Sample
from webapp.review.models import CountersignRequest, LoggedEdit, Review
from webapp.review.status import ReviewStatus, has_status, has_unsigned_edits
from webapp.triage.models import Submission

OLDEST_FIRST = ("session__date", "created_at")


def failed(user: User) -> QuerySet[Sample]:
    has_failed = Q(job__status__in=[Status.FAILED, Status.CANCELLED], job__draft=None)
    return _of_patients(user).filter(has_failed, ~Q(original=""))


def unsigned(user: User) -> QuerySet[Sample]:
    return _of_patients(user).filter(has_unsigned_edits())


def from_home(user: User) -> QuerySet[Sample]:
    return _untouched(user).filter(submission__isnull=False)


def drafts(user: User) -> QuerySet[Sample]:
    # PostgreSQL takes `submission__isnull` to leave one row, and plans for that.
    return _untouched(user).filter(~Exists(Submission.objects.filter(sample=OuterRef("pk"))))


def to_rate(user: User) -> QuerySet[Review]:
    standing = Sample.objects.filter(visible_to(user, "session__patient"), pk=OuterRef("sample"))
    return Review.objects.filter(
        Exists(standing), rater__isnull=False, finished_at=None, for_calibration=False
    )


def ratings_shown(ratings: QuerySet[Review]) -> QuerySet[Review]:
    return ratings.select_related("sample__session__patient").defer("sample__transcript")


def added_by(user: User, members: Sequence[UUID]) -> Q:
    return Q(session__clinician__in=members) | Q(added_by__in=members)


def added_or_edited_by(user: User, members: Sequence[UUID]) -> Q:
    edits = LoggedEdit.objects.filter(
        review__sample=OuterRef("pk"), review__is_working=True, by__in=members
    )
    return added_by(user, members) | Q(Exists(edits))


def _untouched(user: User) -> QuerySet[Sample]:
    return _of_patients(user).filter(has_status(ReviewStatus.DRAFT))


def _of_patients(user: User) -> QuerySet[Sample]:
    """A referral's samples wait with the referral, and a student's with their request."""
    requests = CountersignRequest.objects.filter(
        sample__isnull=False, stage__in=CountersignRequest.OPEN
    )
    samples = Sample.objects.filter(
        ~Q(pk__in=requests.values("sample")),
        visible_to(user, "session__patient"),
        session__patient__is_provisional=False,
    )
    return samples.order_by(*OLDEST_FIRST)
