from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from ml.counting.message import REPETITIONS
from ml.editing.edits import MAX_SYLLABLES, MAX_TYPED_CHARACTERS
from ml.formats.limits import MAX_REPEATS
from ml.listening.coverage import UNNOTICED_MS
from ml.types import InputError
from webapp.accounts.access import clinician
from webapp.analysis.kinds import BEHAVIOURS, KINDS
from webapp.analysis.models import Draft
from webapp.review import access, countersigning, editing, forms, listening, transcripts, wire
from webapp.review.models import Review
from webapp.review.results_page import sample_context
from webapp.review.status import latest_sign_off
from webapp.review.voices import question_of


def desk(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    review = access.review_in_hand(request, sample_id)
    context: dict[str, object] = {
        "exchange_url": reverse("review_edits", args=[sample_id, review.draft_id]),
        "sign_off": latest_sign_off(review.sample),
        "countersign_request": countersigning.latest(review.sample),
    }
    return desk_page(request, review, context)


def edits(request: HttpRequest, sample_id: UUID, draft_id: UUID) -> HttpResponse:
    return exchange(request, access.review_of_draft(request, sample_id, draft_id))


@require_POST
def choose_patient(request: HttpRequest, sample_id: UUID, draft_id: UUID) -> HttpResponse:
    review = access.review_of_draft(request, sample_id, draft_id)
    form = forms.VoiceForm(request.POST)
    if form.is_valid():
        try:
            editing.choose_patient(review, *form.cleaned_data["voice"], by=clinician(request))
        except InputError as error:
            messages.error(request, str(error))
    return redirect(review.sample)


@require_POST
def use_draft(request: HttpRequest, sample_id: UUID, draft_id: UUID) -> HttpResponse:
    editing.work_on(access.review_of_draft(request, sample_id, draft_id))
    return redirect("review", sample_id)


@require_POST
def heard(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = access.sample_being_heard(request, sample_id)
    draft_id = sample.job.draft_id
    duration_ms = transcripts.base_of(draft_id).analysis.duration_ms if draft_id else None
    form = forms.HeardForm(request.POST, duration_ms=duration_ms or 0)
    if not form.is_valid():
        return JsonResponse({"errors": form.errors}, status=400)
    listening.record(sample, clinician(request), form.cleaned_data["spans"])
    return HttpResponse(status=204)


def desk_page(request: HttpRequest, review: Review, context: dict[str, object]) -> HttpResponse:
    revision = editing.revision_of(review)
    base = revision.transcript.base
    desk = {
        "user": clinician(request).pk,
        "draft": wire.draft_of(base),
        "heard": wire.stretches(listening.heard_by(review.sample, clinician(request))),
        "unnoticedMs": UNNOTICED_MS,
        "news": wire.news_of(revision, 0),
        "kinds": {
            kind: {"letter": style.letter, "name": style.name, "hasUnits": kind in REPETITIONS}
            for kind, style in KINDS.items()
        },
    }
    context |= sample_context(review.sample) | {
        "desk": desk,
        "draft": Draft.objects.defer("document", "peaks").get(pk=review.draft_id),
        "analysis": base.analysis,
        "question": question_of(base.analysis),
        "kinds": KINDS,
        "behaviours": BEHAVIOURS,
        "limits": {"units": MAX_REPEATS, "syllables": MAX_SYLLABLES, "text": MAX_TYPED_CHARACTERS},
    }
    return render(request, "review/desk.html", context)


def exchange(request: HttpRequest, review: Review) -> HttpResponse:
    """Take the page's edits, if it posts any, and answer with what it has not yet seen."""
    is_post = request.method == "POST"
    form = forms.ExchangeForm(request.POST if is_post else request.GET)
    if not form.is_valid():
        return JsonResponse({"errors": form.errors}, status=400)
    after = form.cleaned_data["after"] or 0
    if is_post:
        revision = editing.save_edits(review, form.cleaned_data["edits"], by=clinician(request))
    elif review.edit_count > after:
        revision = editing.revision_of(review)
    else:
        return JsonResponse({"log": []})
    return JsonResponse(wire.news_of(revision, after))
