from datetime import date

from django import template
from django.db.models import Count, QuerySet

from webapp.history.weeks import Week
from webapp.patients.models import Patient
from webapp.portal import links
from webapp.triage import alerts
from webapp.triage.models import Alert, AlertKind, FamilyLink, Purpose

register = template.Library()

# The audit trail and the person's export have the rest.
READ_ALERTS_SHOWN = 20


@register.simple_tag
def home_links(patient: Patient) -> QuerySet[FamilyLink]:
    live = links.live(patient.family_links.filter(purpose=Purpose.HOME))
    return live.annotate(device_count=Count("devices")).order_by("-created_at")


@register.simple_tag
def unread_alerts(patient: Patient) -> QuerySet[Alert]:
    return alerts.unread(patient.alerts.all())


@register.simple_tag
def read_alerts(patient: Patient) -> QuerySet[Alert]:
    read = patient.alerts.exclude(read_at=None).select_related("read_by")
    return read.order_by("-read_at")[:READ_ALERTS_SHOWN]


@register.simple_tag
def comments_in(week: Week, patient: Patient) -> list[tuple[date, str]]:
    """A rating holds only its day's last comment, and a comment may come with no rating."""
    sent = patient.alerts.filter(kind=AlertKind.COMMENT, date__in=week.days).order_by("created_at")
    every = [*sent.values_list("date", "text"), *((r.date, r.comment) for r in week.commented)]
    return sorted(dict.fromkeys(every), key=lambda each: each[0])
