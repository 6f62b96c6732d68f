from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from webapp.accounts.access import member
from webapp.audit.rules import about
from webapp.core.forms import submitted
from webapp.core.paging import page_of, page_of_many
from webapp.history.progress import changes_to, progress_of
from webapp.history.sessions import by_task
from webapp.patients import access, forms, queries, services
from webapp.patients.models import Patient, PatientSession
from webapp.recordings.models import Sample


def session_list(request: HttpRequest) -> HttpResponse:
    sessions = access.sessions(request).filter(patient__is_provisional=False)
    return render(request, "patients/history.html", _session_table(request, sessions))


def patient_list(request: HttpRequest) -> HttpResponse:
    form = forms.SearchForm(request.GET)
    patients = access.patients(request)
    found = queries.search(patients, form.cleaned_data["q"]) if form.is_valid() else patients.none()
    return render(request, "patients/list.html", {"form": form, "page": page_of(found, request)})


def patient(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient = access.patient_or_referred(request, patient_id)
    if patient.is_provisional:
        return redirect(patient.referrals.get())
    context = _session_table(request, access.sessions(request).filter(patient=patient))
    if (user := member(request)).is_clinical:
        context |= {
            "progress": progress_of(patient, user, request.GET.get("task", "")),
            "changes": changes_to(patient),
            "duplicates": queries.likely_duplicates(patient),
        }
    return render(request, "patients/patient.html", {"patient": patient, **context})


def add_patient(request: HttpRequest) -> HttpResponse:
    return _patient_form(request, Patient(clinic=member(request).clinic), is_new=True)


def edit_patient(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    return _patient_form(request, access.details_to_change(request, patient_id), is_new=False)


def session(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session, user = access.session(request, session_id), member(request)
    context: dict[str, object] = {"session": session, "patient": session.patient}
    if user.is_clinical:
        context["tasks"] = by_task(session, user)
        context["tap_counts"] = session.tap_counts.select_related("counted_by")
        context["voided"] = Sample.everything.filter(session=session, voided_at__isnull=False)
    return render(request, "patients/session.html", context)


def add_session(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    user = member(request)
    session = PatientSession(
        patient=access.patient_to_change(request, patient_id),
        date=timezone.localdate(),
        clinician=user if user.is_clinical else None,
    )
    return _session_form(request, session, is_new=True)


def edit_session(request: HttpRequest, session_id: UUID) -> HttpResponse:
    return _session_form(request, access.session_to_change(request, session_id), is_new=False)


def _session_table(request: HttpRequest, sessions: QuerySet[PatientSession]) -> dict[str, object]:
    chosen = forms.SessionFilter(request.GET, user=member(request))
    return {"filter": chosen, "page": page_of_many(queries.filtered(sessions, chosen), request)}


def _patient_form(request: HttpRequest, patient: Patient, *, is_new: bool) -> HttpResponse:
    form = forms.PatientForm(submitted(request), instance=patient)
    if form.is_valid():
        about(request, services.save_patient(patient))
        return redirect(patient)
    context = {"form": form, "patient": patient, "is_new": is_new}
    return render(request, "patients/patient_form.html", context)


def _session_form(request: HttpRequest, session: PatientSession, *, is_new: bool) -> HttpResponse:
    user = member(request)
    form = forms.SessionForm(submitted(request), instance=session, user=user)
    if form.is_valid():
        form.save()
        return redirect("add_sample" if is_new and user.is_clinical else "session", session.pk)
    context = {"form": form, "session": session, "patient": session.patient, "is_new": is_new}
    return render(request, "patients/session_form.html", context)
