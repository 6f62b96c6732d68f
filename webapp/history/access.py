"""Histories hold results, so all of this is for a clinic's own clinicians and admins."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from webapp.accounts.access import clinician
from webapp.patients import access as patients
from webapp.patients.models import Patient


def patient(request: HttpRequest, patient_id: UUID) -> Patient:
    clinician(request)
    return patients.patient(request, patient_id)


def real_patients(request: HttpRequest) -> QuerySet[Patient]:
    clinician(request)
    return patients.patients(request).filter(is_demo=False)


def real_patient(request: HttpRequest, patient_id: UUID) -> Patient:
    return get_object_or_404(real_patients(request), pk=patient_id)
