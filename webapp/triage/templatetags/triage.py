from django import template
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest

from webapp.patients.models import Patient
from webapp.portal import links
from webapp.triage import access, queue
from webapp.triage.models import FamilyLink, Priority, Purpose

register = template.Library()


@register.simple_tag
def referrals_waiting(request: HttpRequest) -> dict[str, int]:
    urgent = Q(is_flagged=True) | Q(priority=Priority.URGENT)
    waiting = queue.in_tab(access.referrals(request), queue.Tab.WAITING)
    return waiting.aggregate(total=Count("pk"), urgent=Count("pk", filter=urgent))


@register.simple_tag
def home_links(patient: Patient) -> QuerySet[FamilyLink]:
    return links.live(patient.family_links.filter(purpose=Purpose.HOME))
