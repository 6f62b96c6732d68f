from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ml.types import InputError
from webapp.accounts.access import clinician
from webapp.assessment import access, counts, drafting, forms, signing
from webapp.assessment.preview import preview
from webapp.audit.rules import described
from webapp.core.forms import submitted
from webapp.review import countersigning
from webapp.review.forms import SupervisionForm


def sign(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session, user = access.session(request, session_id), clinician(request)
    results = counts.results_of(session, user)
    report = drafting.report_of(session, drafting.assessment_of(session), results)
    state, version = signing.state_of(session, report), signing.next_version(session)
    data = submitted(request)
    problem = signing.CHANGED if data is not None and data.get("state") != state else ""
    if data is not None:
        data = data.copy()
        data["state"] = state
    supervision = SupervisionForm(data, subject=session, user=user, state=state)
    initial = supervision.students_values | {"state": state}
    form = forms.SigningForm(data, initial=initial, amends=version > 1)
    hindrance = signing.hindrance(report, results)
    if user.is_student and hindrance == signing.UNSIGNED_SAMPLES:
        # The supervisor can countersign the samples and then this, at one sitting.
        hindrance = ""
    if not (problem or hindrance) and form.is_valid() and supervision.is_valid():
        try:
            if user.is_student:
                values = {"amendment_reason": form.cleaned_data.get("amendment_reason", "")}
                supervisor = supervision.cleaned_data["supervisor"]
                countersigning.ask(
                    session, by=user, supervisor=supervisor, state=state, values=values
                )
                described(request, what="an assessment, by sending it to be countersigned")
                return redirect("sign_assessment", session.pk)
            signing.sign(session, by=user, **form.cleaned_data, **supervision.cleaned_data)
            return redirect("session_exports", session.pk)
        except InputError as error:
            problem = str(error)
    context = {
        "session": session,
        "patient": session.patient,
        "preview": preview(report),
        "unsigned": [(counts.title_of(r, results), r.sample) for r in results if not r.is_signed],
        "hindrance": hindrance,
        "problem": problem,
        "version": version,
        "form": form,
        "supervision": supervision,
    }
    return render(request, "assessment/sign.html", context)
