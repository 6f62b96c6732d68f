"""Signing a sample's counts. A session's only sample signs its assessment in the same click."""

from dataclasses import replace
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from ml.counting.message import stuttered_syllables
from ml.report.content import Account
from ml.types import Analysis, InputError, Kind
from webapp.accounts.access import clinician
from webapp.accounts.models import User
from webapp.analysis.results import figures_of
from webapp.assessment import counts, drafting, forms
from webapp.assessment import signing as assessment_signing
from webapp.assessment.preview import preview_of_the_rest
from webapp.assessment.views.writing import to_edit
from webapp.audit.rules import described
from webapp.core.forms import submitted
from webapp.core.submissions import edits
from webapp.recordings.models import Sample
from webapp.review import access, countersigning, editing, listening, signing
from webapp.review.forms import SignOffForm, SupervisionForm
from webapp.review.models import SignOff
from webapp.review.results_page import sample_context
from webapp.review.status import latest_sign_off
from webapp.review.voices import question_of

ASSESSMENT_IS_NEXT = "Every sample is signed. The session’s assessment is signed on its own page."


class AssessmentPart:
    """The level and narrative, and the rest of what one click would sign."""

    STATE = "assessment_state"

    def __init__(self, request: HttpRequest, sample: Sample, *, amends: bool) -> None:
        session, data = sample.session, submitted(request)
        self.is_offered = (
            session.samples.count() == 1
            and not countersigning.latest(session)
            # A new version needs a reason, and only an amendment's page asks for one.
            and (amends or assessment_signing.next_version(session) == 1)
        )
        # What was typed is kept, even if a second sample has come since the page was opened.
        self.was_shown = self.is_offered if data is None else self.STATE in data
        if not self.was_shown:
            return
        assessment = to_edit(request, session)
        rest = drafting.report_of(session, assessment, [])
        self.state = assessment_signing.state_around_sample(session, rest)
        self.is_stale = self.is_offered and data is not None and data[self.STATE] != self.state
        self.rest, self.has_sections = preview_of_the_rest(rest), rest.account != Account()
        self.stored_findings = [assessment.level, assessment.narrative]
        self.form = forms.FindingsForm(data, instance=assessment)

    def is_valid(self) -> bool:
        return not self.was_shown or (self.form.is_valid() and not self.is_stale)


@edits.editing
def sign(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    review, user = access.review_in_hand(request, sample_id), clinician(request)
    sample, state, revision = review.sample, signing.state_of(review), editing.revision_of(review)
    analysis, earlier = revision.resolved.analysis, latest_sign_off(sample)
    data = submitted(request)
    problem = signing.CHANGED if data is not None and data.get("state") != state else ""
    if data is not None:
        data = data.copy()
        data["state"] = state
    coverage = listening.coverage(revision, user)
    supervision = SupervisionForm(data, subject=sample, user=user, state=state)
    part = AssessmentPart(request, sample, amends=earlier is not None)
    if part.was_shown and part.is_stale:
        problem = problem or assessment_signing.CHANGED
    if part.was_shown and (sent := supervision.students_values.get("findings")):
        supervision.has_changed_since |= sent != part.stored_findings
    form = SignOffForm(
        data,
        initial={"state": state, **_carried_over(earlier, user), **supervision.students_values},
        unmeasured=set(Kind) - analysis.measured_kinds,
        amends=earlier is not None,
        unchecked=coverage.unchecked_marks,
    )
    if data is not None and not problem and all(f.is_valid() for f in (form, supervision, part)):
        form.cleaned_data.pop("counts_unchecked", None)
        try:
            return _act(request, sample, part, data, form.cleaned_data | supervision.cleaned_data)
        except InputError as error:
            problem = str(error)
    counted, severity = signing.to_be_signed(review)
    context = sample_context(sample) | {
        "analysis": analysis,
        "form": form,
        "assessment": part,
        "supervision": supervision,
        "problem": problem,
        "earlier": earlier,
        "voices_confirmed": review.voices_confirmed,
        "question": question_of(analysis),
        "rules_changed": earlier and earlier.rules_version != counted.rules_version,
        "result": figures_of(counted, severity),
        "coverage": coverage,
        "how_checked": replace(coverage, unchecked_marks=0).describe("You have"),
        "untimed": _untimed_stutters(analysis),
    }
    return render(request, "review/sign.html", context)


@transaction.atomic
def _act(
    request: HttpRequest,
    sample: Sample,
    part: AssessmentPart,
    data: QueryDict,
    values: dict[str, Any],
) -> HttpResponse:
    user = clinician(request)
    written = part.form.save() if part.was_shown else None
    if user.is_student:
        findings = written and [written.level, written.narrative]
        signing.send_to_supervisor(sample, by=user, findings=findings, **values)
        described(request, what="a sample, by sending it to be countersigned")
        return redirect(sample)
    sign_off = signing.sign_off(sample, by=user, **values)
    if written and ("then_write" in data or not part.is_offered):
        return redirect("write_assessment", sample.session_id)
    if written:
        assessment_signing.sign_with_sample(sign_off, state=part.state)
        described(request, what="a sample and its assessment, by signing them")
    elif all(each.is_signed for each in counts.results_of(sample.session, user)):
        messages.info(request, ASSESSMENT_IS_NEXT)
    return redirect(sample)


def _carried_over(earlier: SignOff | None, signer: User) -> dict[str, Any]:
    """One clinician's word that they checked is not another's."""
    is_own = earlier and earlier.signed_by_id == signer.pk
    return {"checked": earlier.sums["measured_kinds"]} if earlier and is_own else {}


def _untimed_stutters(analysis: Analysis) -> int:
    stutters = stuttered_syllables(analysis).values() if analysis.duration_ms else ()
    return sum(not any(event.span for event in on_it) for on_it in stutters)
