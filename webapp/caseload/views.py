"""The pages that show patients and sessions with their samples and results."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from webapp.accounts.access import member
from webapp.caseload.forms import SessionFilter
from webapp.caseload.queries import filtered
from webapp.charts.progress import progress_of
from webapp.core.paging import page_of, page_of_many
from webapp.patients import access, forms, queries
from webapp.patients.models import PatientSession
from webapp.recordings.models import Sample
from webapp.records.corrections import changes_to
from webapp.review.by_task import by_task


def session_list(request: HttpRequest) -> HttpResponse:
    sessions = access.sessions(request).filter(patient__is_provisional=False)
    return render(request, "caseload/sessions.html", _session_table(request, sessions))


def patient_list(request: HttpRequest) -> HttpResponse:
    form = forms.SearchForm(request.GET)
    patients = access.patients(request)
    found = queries.search(patients, form.cleaned_data["q"]) if form.is_valid() else patients.none()
    return render(request, "caseload/list.html", {"form": form, "page": page_of(found, request)})


def patient(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient = access.patient_or_referred(request, patient_id)
    if patient.is_provisional:
        return redirect(patient.referrals.get())
    context = _session_table(request, access.sessions(request).filter(patient=patient))
    if (user := member(request)).is_clinical:
        context |= {
            "progress": progress_of(patient, user, request.GET.get("task", "")),
            "changes": changes_to(patient, user),
            "duplicates": queries.likely_duplicates(patient, user),
        }
    return render(request, "caseload/patient.html", {"patient": patient, **context})


def session(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session, user = access.session(request, session_id), member(request)
    context: dict[str, object] = {"session": session, "patient": session.patient}
    if user.is_clinical:
        context["tasks"] = by_task(session, user)
        context["tap_counts"] = session.tap_counts.select_related("counted_by")
        context["voided"] = Sample.everything.filter(session=session, voided_at__isnull=False)
    return render(request, "caseload/session.html", context)


def _session_table(request: HttpRequest, sessions: QuerySet[PatientSession]) -> dict[str, object]:
    chosen = SessionFilter(request.GET, user=member(request))
    return {"filter": chosen, "page": page_of_many(filtered(sessions, chosen), request)}
