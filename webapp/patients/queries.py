"""The lists of patients and sessions. Each takes a fixed number of queries, whatever its length."""

from django.db.models import Exists, OuterRef, Prefetch, QuerySet, Subquery

from webapp.patients.forms import HistoryFilter
from webapp.patients.models import Patient, PatientSession, searchable
from webapp.recordings.models import Sample


def search(patients: QuerySet[Patient], query: str) -> QuerySet[Patient]:
    for term in searchable(query).replace(",", " ").split():
        patients = patients.filter(search_text__contains=term)
    latest = PatientSession.objects.filter(patient=OuterRef("pk")).values("date")[:1]
    return patients.annotate(last_session=Subquery(latest))


def history(sessions: QuerySet[PatientSession], chosen: HistoryFilter) -> QuerySet[PatientSession]:
    if not chosen.is_valid():
        return sessions.none()
    lookups = {"clinician": "clinician", "since": "date__gte", "until": "date__lte"}
    for field, lookup in lookups.items():
        if value := chosen.cleaned_data[field]:
            sessions = sessions.filter(**{lookup: value})
    own_samples = Sample.objects.filter(session=OuterRef("pk"))
    status = chosen.cleaned_data["status"]
    if status == HistoryFilter.NO_SAMPLES:
        sessions = sessions.filter(~Exists(own_samples))
    elif status:
        sessions = sessions.filter(Exists(own_samples.filter(job__status=status)))
    listed = Sample.objects.select_related("job__draft").defer(
        "passage_text", "job__draft__document", "job__draft__peaks"
    )
    return sessions.prefetch_related(Prefetch("samples", listed))
