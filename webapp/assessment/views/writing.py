from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from webapp.accounts.access import clinician
from webapp.assessment import access, counts, drafting, forms, versions
from webapp.assessment.models import Assessment
from webapp.assessment.referral_history import history_of
from webapp.assessment.worksheet import worksheet_of
from webapp.core.forms import submitted
from webapp.core.submissions.edits import editing
from webapp.patients.models import PatientSession
from webapp.review import countersigning


@editing
def write(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session = access.session(request, session_id)
    assessment = to_edit(request, session)
    suggested = "" if assessment.has_sections else history_of(session.patient)
    initial = {"history": suggested} if suggested else {}
    form = forms.AssessmentForm(submitted(request), instance=assessment, initial=initial)
    if form.is_valid():
        assessment.has_sections = True
        form.save()
        if "stay" not in request.POST:
            return redirect("sign_assessment", session.pk)
        messages.success(request, "The draft is saved.")
        return redirect("write_assessment", session.pk)
    context = _context(request, session) | {
        "form": form,
        "is_from_referral": bool(suggested),
        "countersign_request": countersigning.latest(session),
    }
    return render(request, "assessment/write.html", context)


@editing
def worksheet(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session = access.session(request, session_id)
    form = forms.WorksheetForm(submitted(request), instance=to_edit(request, session))
    if form.is_valid():
        form.save()
        messages.success(request, "The worksheet is saved in the assessment’s draft.")
        return redirect("worksheet", session.pk)
    return render(request, "assessment/worksheet.html", _context(request, session) | {"form": form})


def to_edit(request: HttpRequest, session: PatientSession) -> Assessment:
    """Opening a page stores nothing."""
    return (drafting.held if request.method == "POST" else drafting.assessment_of)(session)


def _context(request: HttpRequest, session: PatientSession) -> dict[str, object]:
    return {
        "session": session,
        "patient": session.patient,
        "signed": versions.standing(session),
        "worksheet": worksheet_of(session, counts.results_of(session, clinician(request))),
    }
