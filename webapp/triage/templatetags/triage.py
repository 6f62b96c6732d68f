from django import template
from django.db.models import Count, QuerySet

from webapp.patients.models import Patient
from webapp.portal import links
from webapp.therapy.comments import comments_in
from webapp.triage import alerts
from webapp.triage.models import Alert, FamilyLink, Purpose

register = template.Library()
register.simple_tag(comments_in)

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
