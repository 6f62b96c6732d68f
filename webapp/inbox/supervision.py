"""Students' work, on its way to a supervisor or back."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Case, Q, QuerySet, When

from webapp.accounts.models import User
from webapp.review import countersigning
from webapp.review.countersigning import Stage
from webapp.review.models import CountersignRequest


def to_countersign(user: User) -> QuerySet[CountersignRequest]:
    """Its `owner` is its supervisor, for as long as they are one."""
    owner = Case(When(supervisor__in=countersigning.supervisors_for(user), then="supervisor"))
    return countersigning.visible_requests(user).filter(stage=Stage.WAITING).annotate(owner=owner)


def left_to(user: User, members: Sequence[UUID]) -> Q:
    return Q(pk__in=countersigning.waiting_for(user).values("pk"))


def sent_back(user: User) -> QuerySet[CountersignRequest]:
    return countersigning.visible_requests(user).filter(stage=Stage.RETURNED)


def shown(requests: QuerySet[CountersignRequest]) -> QuerySet[CountersignRequest]:
    return requests.select_related("answered_by", "sample__session__patient", "session__patient")
