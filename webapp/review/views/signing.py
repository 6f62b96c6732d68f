from dataclasses import replace
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ml.counting.message import stuttered_syllables
from ml.types import Analysis, InputError, Kind
from webapp.accounts.access import clinician
from webapp.accounts.models import User
from webapp.analysis.results import figures_of
from webapp.audit.rules import described
from webapp.core.forms import submitted
from webapp.review import access, editing, forms, listening, signing
from webapp.review.models import SignOff
from webapp.review.result import superseded
from webapp.review.results_page import results_page, sample_context
from webapp.review.status import latest_sign_off
from webapp.review.voices import question_of


def sign(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    review, user = access.review_in_hand(request, sample_id), clinician(request)
    sample, state, revision = review.sample, signing.state_of(review), editing.revision_of(review)
    analysis, earlier = revision.resolved.analysis, latest_sign_off(sample)
    data = submitted(request)
    is_stale = data is not None and data.get("state") != state
    if data is not None:
        data = data.copy()
        data["state"] = state
    coverage = listening.coverage(revision, user)
    supervision = forms.SupervisionForm(data, subject=sample, user=user, state=state)
    written = _carried_over(earlier, user) | supervision.students_values
    form = forms.SignOffForm(
        data,
        initial={"state": state, **written},
        unmeasured=set(Kind) - analysis.measured_kinds,
        amends=earlier is not None,
        unchecked=coverage.unchecked_marks,
    )
    impact = forms.impact_scores(data, written.get("impact_scores", []))
    problem = signing.CHANGED if is_stale else ""
    if not is_stale and form.is_valid() and impact.is_valid() and supervision.is_valid():
        form.cleaned_data.pop("counts_unchecked", None)
        values = form.cleaned_data | supervision.cleaned_data | {"impact_scores": impact.scores}
        try:
            act = signing.send_to_supervisor if user.is_student else signing.sign_off
            act(sample, by=user, **values)
        except InputError as error:
            problem = str(error)
        else:
            if user.is_student:
                described(request, what="a sample, by sending it to be countersigned")
            return redirect(sample)
    counted, severity = signing.to_be_signed(review)
    context = sample_context(sample) | {
        "analysis": analysis,
        "form": form,
        "impact": impact,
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


def version(request: HttpRequest, sample_id: UUID, version: int) -> HttpResponse:
    sign_off = access.sign_off(request, sample_id, version)
    if not sign_off.sample.sign_offs.filter(version__gt=version).exists():
        return redirect(sign_off.sample)
    return results_page(request, superseded(sign_off), is_superseded=True)


def discard_amendment(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    review = access.review_in_hand(request, sample_id)
    sample, signed = review.sample, latest_sign_off(review.sample)
    if signed is None or not review.has_changes:
        return redirect(sample)
    if request.method == "POST":
        seen = request.POST.get("seen", "")
        try:
            editing.discard_amendment(sample, seen=seen, by=clinician(request))
        except InputError as error:
            messages.error(request, str(error))
            return redirect("discard_amendment", sample_id)
        messages.success(request, "The amendment was discarded.")
        return redirect(sample)
    begun_at = signed.edit_count if signed.review_id == review.pk else 0
    editors = review.edits.filter(number__gt=begun_at).values("by", "by__name")
    context = sample_context(sample) | {
        "sign_off": signed,
        "seen": editing.position_of(review),
        "editors": editors.annotate(edits=Count("pk"), last=Max("at")).order_by("-last"),
    }
    return render(request, "review/discard.html", context)


def _carried_over(earlier: SignOff | None, signer: User) -> dict[str, Any]:
    if earlier is None:
        return {}
    # One clinician's word that they checked is not another's.
    checked = earlier.sums["measured_kinds"] if earlier.signed_by_id == signer.pk else []
    findings = {name: getattr(earlier, name) for name in ("level", "narrative", "impact_scores")}
    return findings | {"checked": checked}


def _untimed_stutters(analysis: Analysis) -> int:
    stutters = stuttered_syllables(analysis).values() if analysis.duration_ms else ()
    return sum(not any(event.span for event in on_it) for on_it in stutters)
