"""What families sent, what they have stopped sending, and who should have been seen."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from webapp.accounts.models import User
from webapp.history.models import DailyRating
from webapp.patients import care
from webapp.patients.access import visible_to
from webapp.patients.models import CareStatus, Patient
from webapp.triage import alerts
from webapp.triage.access import alerts_of
from webapp.triage.models import Alert, AlertKind, FamilyLink

# Whole days with no rating. A long weekend away is shorter.
STOPPED_AFTER = timedelta(days=4)
FOLLOW_UP_LASTS = timedelta(days=7)
# A link that ran out stops the ratings too, and wants replacing.
EXPIRED_SHOWN_FOR = timedelta(days=14)
# Nobody expects a rating each day from these.
NOT_RATING_DAILY = (CareStatus.MAINTENANCE, CareStatus.DISCHARGED)


def comments(user: User) -> QuerySet[Alert]:
    """Newest first, so that a backlog cannot hide today's."""
    return alerts.unread(alerts_of(user)).exclude(kind=AlertKind.RISE)


def rises(user: User) -> QuerySet[Alert]:
    return alerts.unread(alerts_of(user)).filter(kind=AlertKind.RISE)


def alerts_shown(found: QuerySet[Alert]) -> QuerySet[Alert]:
    return found.select_related("patient").prefetch_related("patient__contacts")


def stopped(user: User) -> QuerySet[FamilyLink]:
    """Each rater's newest link stands for them."""
    now, today = timezone.now(), timezone.localdate()
    quiet_since = today - STOPPED_AFTER
    asking = FamilyLink.objects.filter(revoked_at=None).exclude(scale="")
    newer = asking.filter(
        patient=OuterRef("patient"), rater=OuterRef("rater"), created_at__gt=OuterRef("created_at")
    )
    found = asking.filter(
        visible_to(user, "patient"),
        ~Exists(newer),
        ~Exists(_ratings().filter(date__gte=quiet_since)),
        Q(followed_up_on=None) | Q(followed_up_on__lte=today - FOLLOW_UP_LASTS),
        patient__deleted_at=None,
        expires_at__gt=now - EXPIRED_SHOWN_FOR,
        created_at__lt=now - STOPPED_AFTER,
    )
    return found.exclude(patient__status__in=NOT_RATING_DAILY).order_by("created_at")


def links_shown(found: QuerySet[FamilyLink]) -> QuerySet[FamilyLink]:
    last = Subquery(_ratings().order_by("-date").values("date")[:1])
    loaded = found.select_related("patient").prefetch_related("patient__contacts")
    return loaded.annotate(last_rated_on=last)


def overdue(user: User) -> QuerySet[Patient]:
    found = Patient.objects.filter(visible_to(user), care.overdue(), is_provisional=False)
    return found.order_by("due_on", "pk")


def _ratings() -> QuerySet[DailyRating]:
    """Of a link's rater, from home or typed in from paper."""
    return DailyRating.objects.filter(patient=OuterRef("patient"), rater=OuterRef("rater"))
