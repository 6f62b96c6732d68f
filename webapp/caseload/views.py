"""The pages that show patients and sessions with their samples and results."""

from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from webapp.accounts.access import member
from webapp.caseload.forms import SessionFilter
from webapp.caseload.queries import filtered
from webapp.core.forms import submitted
from webapp.core.paging import ROWS_PER_PAGE, page_of_many
from webapp.core.submissions.edits import editing
from webapp.patients import access, queries
from webapp.patients.models import CareStatus, PatientSession
from webapp.recordings.models import Sample
from webapp.records.corrections import changes_to
from webapp.review.by_task import by_task
from webapp.therapy import case_note
from webapp.therapy.access import locked
from webapp.therapy.overview import is_preschool, overview_of
from webapp.therapy.visit_form import VisitForm
from webapp.therapy.visits import visit_at

SESSION_PAGE = "caseload/session.html"
# On a patient's page, whose charts and table have every session.
SESSIONS_SHOWN = 10


def session_list(request: HttpRequest) -> HttpResponse:
    sessions = access.sessions(request).filter(patient__is_provisional=False)
    return render(request, "caseload/sessions.html", _session_table(request, sessions))


def patient(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient = access.patient_or_referred(request, patient_id)
    if patient.is_provisional:
        return redirect(patient.referrals.get())
    context = _session_table(
        request, access.sessions(request).filter(patient=patient), SESSIONS_SHOWN
    )
    if (user := member(request)).is_clinical:
        overview = overview_of(patient, user, request.GET.get("task", ""))
        opens_on_referral = patient.is_waiting or not overview.parts
        context |= {
            "overview": overview,
            "to_report": patient.status == CareStatus.DISCHARGED and patient.sessions.count() > 1,
            "referral": patient.referrals.first() if opens_on_referral else None,
            "changes": changes_to(patient, user),
            "duplicates": queries.likely_duplicates(patient, user),
        }
    return render(request, "caseload/patient.html", {"patient": patient, **context})


@editing
def session(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session, user = access.session(request, session_id), member(request)
    if not user.is_clinical:
        return render(request, SESSION_PAGE, {"session": session, "patient": session.patient})
    patient = locked(request, session.patient)
    locked(request, session).patient = patient
    visit = None if patient.is_demo or patient.is_provisional else visit_at(session)
    form = VisitForm(submitted(request), visit=visit, user=user) if visit else None
    if form and form.is_valid():
        form.save(by=user)
        messages.success(request, "The session is saved.")
        return redirect(form.next_page)
    context = {
        "session": session,
        "patient": patient,
        "visit": visit,
        "form": form,
        # The visit then comes before its samples.
        "is_therapy": form and (form.errors or form.has_ratings_lately or form.goal_inputs),
        "is_preschool": is_preschool(patient),
        "note": case_note.of_visit(session, user, visit),
        "tasks": by_task(session, user),
        "tap_counts": session.tap_counts.select_related("counted_by"),
        "voided": Sample.everything.filter(session=session, voided_at__isnull=False),
    }
    return render(request, SESSION_PAGE, context)


def _session_table(
    request: HttpRequest, sessions: QuerySet[PatientSession], size: int = ROWS_PER_PAGE
) -> dict[str, object]:
    chosen = SessionFilter(request.GET, user=member(request))
    return {"filter": chosen, "page": page_of_many(filtered(sessions, chosen), request, size)}
