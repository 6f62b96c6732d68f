"""The referrals that wait. People and answers decide their order, and no count has a say."""

from django.db import models
from django.db.models import Case, Count, F, Q, QuerySet, When
from django.utils import timezone

from webapp.accounts.models import User
from webapp.triage.access import referrals_of
from webapp.triage.models import Priority, Referral

IS_URGENT = Q(is_flagged=True) | Q(priority=Priority.URGENT)


class Tab(models.TextChoices):
    WAITING = "waiting", "To decide"
    INVITED = "invited", "With the family"
    MONITORED = "monitored", "Monitoring"
    DECIDED = "decided", "Decided"


def _belongs(tab: Tab) -> Q:
    now = timezone.now()
    return {
        Tab.WAITING: Q(waiting_since__lte=now),
        Tab.INVITED: Q(waiting_since=None, decision=""),
        Tab.MONITORED: Q(waiting_since__gt=now),
        Tab.DECIDED: Q(waiting_since=None) & ~Q(decision=""),
    }[tab]


def sizes(referrals: QuerySet[Referral]) -> dict[str, int]:
    return referrals.aggregate(**{tab.value: Count("pk", filter=_belongs(tab)) for tab in Tab})


def in_tab(referrals: QuerySet[Referral], tab: Tab) -> QuerySet[Referral]:
    band = Case(
        When(is_flagged=True, then=Priority.URGENT.value),
        default=F("priority"),
        output_field=models.IntegerField(),
    )
    orders: dict[Tab, tuple[str | Case, ...]] = {
        Tab.WAITING: (band, "waiting_since"),
        Tab.INVITED: ("priority", "created_at"),
        Tab.MONITORED: ("waiting_since",),
        Tab.DECIDED: ("-decided_at",),
    }
    return referrals.filter(_belongs(tab)).order_by(*orders[tab], "pk")


def waiting(user: User) -> QuerySet[Referral]:
    return in_tab(referrals_of(user), Tab.WAITING)


def urgent(user: User) -> QuerySet[Referral]:
    return waiting(user).filter(IS_URGENT)


def to_decide(user: User) -> QuerySet[Referral]:
    return waiting(user).filter(~IS_URGENT)


def shown(referrals: QuerySet[Referral]) -> QuerySet[Referral]:
    return referrals.select_related("patient")
