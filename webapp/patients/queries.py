"""The lists of patients and sessions. Each takes a fixed number of queries, whatever its length."""

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet, Subquery

from webapp.history.models import TapCount
from webapp.patients.forms import SessionFilter
from webapp.patients.models import Patient, PatientSession, searchable
from webapp.recordings.models import Sample
from webapp.review.standing import ReviewStatus, has_status, with_listed_samples


def search(patients: QuerySet[Patient], query: str) -> QuerySet[Patient]:
    for term in searchable(query).replace(",", " ").split():
        patients = patients.filter(search_text__contains=term)
    latest = PatientSession.everything.filter(patient=OuterRef("pk"), deleted_at=None)
    return patients.annotate(last_session=Subquery(latest.values("date")[:1]))


def filtered(sessions: QuerySet[PatientSession], chosen: SessionFilter) -> QuerySet[PatientSession]:
    if not chosen.is_valid():
        return sessions.none()
    lookups = {"clinician": "clinician", "since": "date__gte", "until": "date__lte"}
    for field, lookup in lookups.items():
        if value := chosen.cleaned_data[field]:
            sessions = sessions.filter(**{lookup: value})
    # These sessions stand, so their samples' manager need not join each to its patient again.
    own_samples = Sample.everything.filter(session=OuterRef("pk"), deleted_at=None, voided_at=None)
    status = chosen.cleaned_data["status"]
    if status == SessionFilter.NO_SAMPLES:
        tapped = TapCount.objects.filter(session=OuterRef("pk"))
        sessions = sessions.filter(~Exists(own_samples), ~Exists(tapped))
    elif status in ReviewStatus.values:
        sessions = sessions.filter(Exists(own_samples.filter(has_status(status))))
    elif status:
        sessions = sessions.filter(Exists(own_samples.filter(job__status=status)))
    return with_listed_samples(sessions).prefetch_related(
        Prefetch("tap_counts", to_attr="listed_tap_counts")
    )


def likely_duplicates(patient: Patient) -> QuerySet[Patient]:
    """Others with this record number, or with this name and no different date of birth."""
    alike = Q(name__iexact=patient.name) | Q(search_text=patient.search_text)
    if patient.birth_date:
        alike &= Q(birth_date=patient.birth_date) | Q(birth_date=None)
    if patient.record_number:
        alike |= Q(record_number__iexact=patient.record_number)
    others = Patient.objects.filter(
        alike, clinic=patient.clinic_id, is_demo=False, is_provisional=False
    )
    return others.none() if patient.is_demo else others.exclude(pk=patient.pk)
