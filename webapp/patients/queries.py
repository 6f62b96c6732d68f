"""Finding patients."""

from django.db.models import OuterRef, Q, QuerySet, Subquery

from webapp.accounts.models import User
from webapp.patients.access import visible_to
from webapp.patients.models import Patient, PatientSession, searchable


def terms_of(query: str) -> list[str]:
    return searchable(query).replace(",", " ").split()


def has_terms(query: str, field: str = "search_text") -> Q:
    return Q(*(Q(**{f"{field}__contains": term}) for term in terms_of(query)))


def search(patients: QuerySet[Patient], query: str) -> QuerySet[Patient]:
    patients = patients.filter(has_terms(query))
    latest = PatientSession.everything.filter(patient=OuterRef("pk"), deleted_at=None)
    return patients.annotate(last_session=Subquery(latest.values("date")[:1]))


def likely_duplicates(patient: Patient, viewer: User) -> QuerySet[Patient]:
    """Others with this record number, or with this name and no different date of birth."""
    alike = Q(name__iexact=patient.name) | Q(search_text=patient.search_text)
    if patient.birth_date:
        alike &= Q(birth_date=patient.birth_date) | Q(birth_date=None)
    if patient.record_number:
        alike |= Q(record_number__iexact=patient.record_number)
    others = Patient.objects.filter(alike, visible_to(viewer), is_demo=False, is_provisional=False)
    return others.none() if patient.is_demo else others.exclude(pk=patient.pk)
