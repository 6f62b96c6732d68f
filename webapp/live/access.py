"""Recordings are for a clinic's own clinicians and admins. Only one's maker may add to it."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from webapp.accounts.access import clinician
from webapp.live.models import LiveRecording
from webapp.live.tapping import tapped_recording
from webapp.patients import access as patients
from webapp.patients.models import Patient
from webapp.recordings import access as recordings
from webapp.recordings.models import Sample
from webapp.review import access as review


def patient_to_record(request: HttpRequest, patient_id: UUID) -> Patient:
    clinician(request)
    return patients.patient_to_change(request, patient_id)


def recording(request: HttpRequest, recording_id: UUID) -> LiveRecording:
    return get_object_or_404(_recordings(request), pk=recording_id)


def own_recording(request: HttpRequest, recording_id: UUID) -> LiveRecording:
    return get_object_or_404(_recordings(request), pk=recording_id, clinician=clinician(request))


def tapped_sample(request: HttpRequest, sample_id: UUID) -> Sample:
    sample = review.review_in_hand(request, sample_id).sample
    if tapped_recording(sample) is None:
        raise Http404
    return sample


def _recordings(request: HttpRequest) -> QuerySet[LiveRecording]:
    seen = patients.visible_to(clinician(request), "patient")
    standing = (seen & Q(patient__deleted_at=None)) | Q(sample__in=recordings.samples(request))
    return LiveRecording.objects.filter(standing).select_related("patient")
