from django import template
from django.db.models import QuerySet

from webapp.patients.models import Patient
from webapp.portal import links
from webapp.triage.models import FamilyLink, Purpose

register = template.Library()


@register.simple_tag
def home_links(patient: Patient) -> QuerySet[FamilyLink]:
    return links.live(patient.family_links.filter(purpose=Purpose.HOME))
