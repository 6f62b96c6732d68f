"""What clinicians do with one referral."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from ml.types import InputError
from webapp.accounts.access import clinician, member, qualified
from webapp.core.forms import submitted
from webapp.core.submissions.edits import editing
from webapp.patients.access import may_see
from webapp.review.by_task import by_task
from webapp.triage import access, casework, factors, forms, inviting, queue
from webapp.triage.models import Referral
from webapp.triage.views.links import share

NOTHING_SENT = "Nothing was sent to the family, since there was no message."
ANSWERS_SHOWN = (
    "concern",
    "impact",
    "sex",
    "onset",
    "was_sudden",
    "course",
    "family_history",
    "weaker_skills",
    "neurological_signs",
    "serious_distress",
)


def show_referral(request: HttpRequest, referral_id: UUID) -> HttpResponse:
    referral, user = access.referral(request, referral_id), member(request)
    (row,) = queue.rows([referral], user)
    context = {
        "referral": referral,
        "patient": referral.patient,
        "row": row,
        "links": referral.links.all(),
    }
    if user.is_clinical:
        sessions = dict.fromkeys(sample.session for sample in row.samples)
        context |= {
            "answers": [_answer(referral, name) for name in ANSWERS_SHOWN],
            "sessions": [(session, by_task(session, user)) for session in sessions],
            "entries": referral.entries.select_related("by"),
            "assignment": forms.AssignmentForm(referral=referral),
            "comment": forms.CommentForm(),
        }
    return render(request, "triage/referral.html", context)


def _answer(referral: Referral, name: str) -> tuple[object, str]:
    question = Referral._meta.get_field(name).verbose_name  # type: ignore[union-attr]
    return question, getattr(referral, f"get_{name}_display")()


@require_POST
def claim(request: HttpRequest, referral_id: UUID) -> HttpResponse:
    referral = access.referral_to_judge(request, referral_id)
    try:
        casework.claim(referral, by=clinician(request))
    except InputError as refusal:
        messages.error(request, str(refusal))
    return redirect(referral)


@editing
def assign(request: HttpRequest, referral_id: UUID) -> HttpResponse:
    referral, user = access.referral_to_judge(request, referral_id), clinician(request)
    form = forms.AssignmentForm(submitted(request), referral=referral)
    if not form.is_valid():
        context = {"form": form, "referral": referral, "title": "Assign", "submit": "Save"}
        return render(request, "triage/form.html", context)
    if "assignee" in form.changed_data:
        casework.assign(referral, form.cleaned_data["assignee"], by=user)
    if "priority" in form.changed_data:
        casework.prioritise(referral, form.cleaned_data["priority"], by=user)
    return redirect(referral if may_see(user, referral.patient) else "triage")


def comment(request: HttpRequest, referral_id: UUID) -> HttpResponse:
    referral = access.referral_to_judge(request, referral_id)
    form = forms.CommentForm(submitted(request))
    if form.is_valid():
        casework.comment(referral, form.cleaned_data["comment"], by=clinician(request))
        return redirect(f"{referral.get_absolute_url()}#history")
    context = {"form": form, "referral": referral, "title": "Comment", "submit": "Add comment"}
    return render(request, "triage/form.html", context)


def decide(request: HttpRequest, referral_id: UUID) -> HttpResponse:
    referral, user = access.referral_to_judge(request, referral_id), qualified(request)
    form = forms.DecisionForm(submitted(request), referral=referral, user=user)
    if form.is_valid():
        data = form.cleaned_data
        try:
            with transaction.atomic():
                referral = casework.decide(
                    referral,
                    data["decision"],
                    recall_on=data["recall_on"],
                    same_as=form.same_as,
                    reason=data["reason"],
                    signs_seen=data["signs_seen"],
                    by=user,
                )
                link = data["message"] and inviting.write_to(referral, data["message"], by=user)
        except InputError as refusal:
            # What was typed is kept, and the next press is for the signs that are now shown.
            referral.refresh_from_db()
            form.data = request.POST.dict() | {"signs_seen": factors.signs_to_weigh(referral)}
            form.add_error(None, str(refusal))
        else:
            decided = f"Decided: {referral.get_decision_display().lower()}."
            if referral.patient.is_waiting:
                decided += " They are on the waiting list."
            messages.success(request, decided if link else f"{decided} {NOTHING_SENT}")
            return share(request, link, form.address) if link else redirect(referral)
    (row,) = queue.rows([referral], user)
    return render(request, "triage/decide.html", {"form": form, "referral": referral, "row": row})


@require_POST
def reopen(request: HttpRequest, referral_id: UUID) -> HttpResponse:
    referral = access.referral_to_judge(request, referral_id)
    casework.reopen(referral, by=qualified(request))
    return redirect(referral)
