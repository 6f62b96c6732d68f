"""Every member sees their own clinic's patients and sessions, and nobody sees another's."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from webapp.accounts.access import member
from webapp.patients.models import Patient, PatientSession


def patients(request: HttpRequest) -> QuerySet[Patient]:
    return Patient.objects.filter(clinic=member(request).clinic, is_provisional=False)


def patient_or_referred(request: HttpRequest, patient_id: UUID) -> Patient:
    """Also someone whose referral has not been accepted."""
    return get_object_or_404(Patient.objects, clinic=member(request).clinic, pk=patient_id)


def patient(request: HttpRequest, patient_id: UUID) -> Patient:
    return get_object_or_404(patients(request), pk=patient_id)


def patient_to_change(request: HttpRequest, patient_id: UUID) -> Patient:
    """The demo patient is fixed, so that real and synthetic speech never share a history."""
    return get_object_or_404(patients(request), pk=patient_id, is_demo=False)


def details_to_change(request: HttpRequest, patient_id: UUID) -> Patient:
    found = patient_or_referred(request, patient_id)
    if found.is_demo:
        raise Http404
    return found


def sessions(request: HttpRequest) -> QuerySet[PatientSession]:
    own = PatientSession.objects.filter(patient__clinic=member(request).clinic)
    return own.select_related("patient", "clinician")


def session(request: HttpRequest, session_id: UUID) -> PatientSession:
    return get_object_or_404(sessions(request), pk=session_id)


def session_to_change(request: HttpRequest, session_id: UUID) -> PatientSession:
    return get_object_or_404(sessions(request), pk=session_id, patient__is_demo=False)
