"""Any clinician can note a withdrawal of consent. Exporting and erasing are for admins."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest

from webapp.accounts.access import admin, clinician
from webapp.core.people import Person, person_models
from webapp.patients.access import visible_to
from webapp.patients.models import Patient
from webapp.privacy.models import Retention
from webapp.recordings.models import Sample


def person(request: HttpRequest, person_id: UUID) -> Person:
    user = clinician(request)
    return _first(
        model.objects.filter(
            visible_to(user) if model is Patient else Q(clinic=user.clinic), pk=person_id
        )
        for model in person_models()
    )


def person_even_if_deleted(request: HttpRequest, person_id: UUID) -> Person:
    clinic = admin(request).clinic
    everyone = (model._base_manager for model in person_models())
    return _first(rows.filter(clinic=clinic, pk=person_id) for rows in everyone)


def samples_of(person: Person) -> QuerySet[Sample]:
    if not isinstance(person, Patient):
        return Sample.everything.none()
    return Sample.everything.filter(session__patient=person)


def retention(request: HttpRequest) -> Retention:
    clinic = admin(request).clinic
    return Retention.objects.filter(clinic=clinic).first() or Retention(clinic=clinic)


def _first(searches: Iterable[QuerySet[Person]]) -> Person:
    for search in searches:
        if found := search.first():
            return found
    raise Http404
