from django import template
from django.db.models import QuerySet

from webapp.core.people import Person
from webapp.patients import consent
from webapp.patients.models import BaseConsent

register = template.Library()
register.filter(consent.agreed_uses)
register.filter(consent.refusal_to_be_recorded)


@register.filter
def consent_history(person: Person) -> QuerySet[BaseConsent]:
    return person.consents.select_related("noted_by", "wording")
