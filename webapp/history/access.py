"""Histories hold results, so all of this is for a clinic's own clinicians and admins."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone

from webapp.accounts.access import clinician
from webapp.core.deletion import KEPT_FOR, Deletable
from webapp.history.models import TapCount
from webapp.history.things import KINDS, Kind
from webapp.patients import access as patients
from webapp.patients.models import Patient
from webapp.recordings import access as recordings
from webapp.recordings.models import Sample


def patient(request: HttpRequest, patient_id: UUID) -> Patient:
    clinician(request)
    return patients.patient(request, patient_id)


def real_patients(request: HttpRequest) -> QuerySet[Patient]:
    clinician(request)
    return patients.patients(request).filter(is_demo=False)


def real_patient(request: HttpRequest, patient_id: UUID) -> Patient:
    return get_object_or_404(real_patients(request), pk=patient_id)


def sample_to_void(request: HttpRequest, sample_id: UUID) -> Sample:
    sample = recordings.sample(request, sample_id)
    if sample.session.patient.is_demo:
        raise Http404
    return sample


def voided_sample(request: HttpRequest, sample_id: UUID) -> Sample:
    clinician(request)
    voided = Sample.everything.filter(
        session__in=patients.sessions(request), voided_at__isnull=False, deleted_at=None
    )
    return get_object_or_404(voided.select_related("session__patient"), pk=sample_id)


def thing_to_delete(request: HttpRequest, kind_name: str, thing_id: UUID) -> Deletable:
    """The demo patient can only be deleted whole."""
    kind = _kind(kind_name)
    own = kind.model.objects.filter(**{kind.lookup("clinic"): clinician(request).clinic})
    if kind.path:
        own = own.filter(**{kind.lookup("is_demo"): False})
    return get_object_or_404(own, pk=thing_id)


def thing_to_move(request: HttpRequest, kind_name: str, thing_id: UUID) -> Sample | TapCount:
    thing = thing_to_delete(request, kind_name, thing_id)
    if not isinstance(thing, Sample | TapCount):
        raise Http404
    return thing


def deleted_thing(request: HttpRequest, kind_name: str, thing_id: UUID) -> Deletable:
    kind = _kind(kind_name)
    own = kind.model.everything.filter(**{kind.lookup("clinic"): clinician(request).clinic})
    return get_object_or_404(own, pk=thing_id, deleted_at__gt=timezone.now() - KEPT_FOR)


def _kind(name: str) -> Kind:
    if name not in KINDS:
        raise Http404
    return KINDS[name]
