"""The samples that wait for one clinician: those that they added, or whose session they led."""

from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from webapp.accounts.models import User
from webapp.jobs.models import Status
from webapp.recordings.models import Sample
from webapp.review.models import LoggedEdit
from webapp.review.status import (
    ReviewStatus,
    has_status,
    has_unsigned_edits,
    ratings_waiting_for,
)

OLDEST_FIRST = ("session__date", "created_at")


def failed(user: User) -> QuerySet[Sample]:
    has_failed = Q(job__status__in=[Status.FAILED, Status.CANCELLED], job__draft=None)
    return _of_patients(user).filter(_theirs(user), has_failed, ~Q(original=""))


def unsigned(user: User) -> QuerySet[Sample]:
    """Also a colleague's, if this clinician has edited its review."""
    edits = LoggedEdit.objects.filter(
        review__sample=OuterRef("pk"), review__is_working=True, by__in=_with_predecessors(user)
    )
    return _of_patients(user).filter(_theirs(user) | Exists(edits), has_unsigned_edits())


def to_rate(user: User) -> QuerySet[Sample]:
    return ratings_waiting_for(user).order_by(*OLDEST_FIRST)


def drafts(user: User) -> QuerySet[Sample]:
    return _of_patients(user).filter(_theirs(user), has_status(ReviewStatus.DRAFT))


def _of_patients(user: User) -> QuerySet[Sample]:
    """A referral's samples wait with the referral."""
    samples = Sample.objects.filter(
        session__patient__clinic=user.clinic, session__patient__is_provisional=False
    )
    return samples.order_by(*OLDEST_FIRST)


def _theirs(user: User) -> Q:
    them = _with_predecessors(user)
    return Q(session__clinician__in=them) | Q(added_by__in=them)


def _with_predecessors(user: User) -> list[UUID]:
    """Work that was handed on is its successor's."""
    return [user.pk, *user.predecessors.values_list("pk", flat=True)]
