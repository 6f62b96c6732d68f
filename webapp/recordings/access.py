"""Samples are for a clinic's own clinicians and admins. Coordinators get none of them."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from webapp.accounts.access import clinician
from webapp.patients import access as patients
from webapp.patients.models import PatientSession
from webapp.recordings.models import Sample


def samples(request: HttpRequest) -> QuerySet[Sample]:
    return Sample.objects.filter(patients.visible_to(clinician(request), "session__patient"))


def sample(request: HttpRequest, sample_id: UUID) -> Sample:
    own = samples(request)
    related = own.select_related("session__patient__clinic", "session__clinician", "job")
    return get_object_or_404(related, pk=sample_id)


def session_to_add_to(request: HttpRequest, session_id: UUID) -> PatientSession:
    clinician(request)
    return patients.session_to_change(request, session_id)


def voided_sample(request: HttpRequest, sample_id: UUID) -> Sample:
    clinician(request)
    voided = Sample.everything.filter(
        session__in=patients.sessions(request), voided_at__isnull=False, deleted_at=None
    )
    return get_object_or_404(voided.select_related("session__patient"), pk=sample_id)
