from uuid import UUID

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from webapp.accounts.access import member
from webapp.audit.rules import about
from webapp.core.forms import submitted
from webapp.core.submissions.edits import editing
from webapp.patients import access, care, consent, forms, services
from webapp.patients.care_forms import NewCareForm
from webapp.patients.models import CareStatus, Patient, PatientSession


def add_patient(request: HttpRequest) -> HttpResponse:
    user = member(request)
    initial = {
        "status": CareStatus.ASSESSMENT if user.is_clinical else CareStatus.WAITING,
        "clinician": user if user.is_clinical else None,
    }
    new_care = NewCareForm(submitted(request), initial=initial, user=user)
    return _patient_form(request, Patient(clinic=user.clinic), new_care)


@editing
def edit_patient(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    return _patient_form(request, access.details_to_change(request, patient_id))


def add_session(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    user = member(request)
    session = PatientSession(
        patient=access.patient_to_change(request, patient_id),
        date=timezone.localdate(),
        clinician=user if user.is_clinical else None,
    )
    return _session_form(request, session, is_new=True)


@editing
def edit_session(request: HttpRequest, session_id: UUID) -> HttpResponse:
    return _session_form(request, access.session_to_change(request, session_id), is_new=False)


def _patient_form(
    request: HttpRequest, patient: Patient, new_care: NewCareForm | None = None
) -> HttpResponse:
    form = forms.PatientForm(submitted(request), instance=patient)
    if form.is_valid() and (new_care is None or new_care.is_valid()):
        with transaction.atomic():
            about(request, services.save_patient(patient))
            consent.note_changes(patient, form.consents, by=member(request))
            if new_care:
                new_care.apply_to(patient)
                care.share_if_hidden(patient, member(request))
        return redirect(patient)
    context = {"form": form, "patient": patient, "new_care": new_care, "is_new": bool(new_care)}
    return render(request, "patients/patient_form.html", context)


def _session_form(request: HttpRequest, session: PatientSession, *, is_new: bool) -> HttpResponse:
    user = member(request)
    form = forms.SessionForm(submitted(request), instance=session, user=user)
    if form.is_valid():
        form.save()
        return redirect("add_sample" if is_new and user.is_clinical else "session", session.pk)
    context = {"form": form, "session": session, "patient": session.patient, "is_new": is_new}
    return render(request, "patients/session_form.html", context)
