from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from ml.audio.playback import PLAYBACK_TYPE
from ml.terms import worded
from ml.types import InputError, Kind
from webapp.accounts.access import clinician
from webapp.analysis import video
from webapp.analysis.kinds import KINDS
from webapp.core.ranges import ranged_response
from webapp.review import access, forms, ratings
from webapp.review.results_page import sample_context
from webapp.review.views.desk import desk_page, exchange


@require_POST
def ask(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = access.unblinded_sample(request, sample_id)
    form = forms.RaterForm(request.POST, sample=sample, asker=clinician(request))
    try:
        if (signed := sample.sign_offs.first()) is None or not form.is_valid():
            raise InputError("Choose a clinician who has not worked on this signed sample.")
        ratings.ask(signed, form.cleaned_data["rater"])
    except InputError as error:
        messages.error(request, str(error))
    return redirect(sample)


def desk(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    rating = access.own_rating(request, sample_id)
    if rating.finished_at:
        return redirect("agreement", sample_id, rating.pk)
    context = {"rating": rating, "exchange_url": reverse("second_rating_edits", args=[sample_id])}
    return desk_page(request, rating, context)


def edits(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    return exchange(request, access.own_rating(request, sample_id))


@require_POST
def finish(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    try:
        ratings.finish(access.own_rating(request, sample_id))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("second_rating", sample_id)


@require_POST
def withdraw(request: HttpRequest, sample_id: UUID, second_rating_id: UUID) -> HttpResponse:
    rating = access.rating(request, sample_id, second_rating_id)
    try:
        ratings.withdraw(rating, by=clinician(request))
    except InputError as error:
        messages.error(request, str(error))
    # Not to its result, or a rater who gave up could never start again blind.
    if rating.for_calibration:
        return redirect("calibration")
    return redirect("home" if rating.rater == request.user else rating.sample)


@require_GET
def recording(
    request: HttpRequest, sample_id: UUID, second_rating_id: UUID, part: str
) -> HttpResponseBase:
    """The sample's own addresses are closed to someone who calibrates outside their caseload."""
    sample = access.rating(request, sample_id, second_rating_id).sample
    with_sound = sample.drafts.exclude(playback="").defer("document", "peaks")
    draft = get_object_or_404(with_sound, pk=sample.job.draft_id)
    if part == "audio":
        return ranged_response(request, draft.playback, PLAYBACK_TYPE)
    if part == "peaks":
        return HttpResponse(bytes(draft.peaks), content_type="application/octet-stream")
    if part == "video":
        return video.response(request, sample, draft)
    if part == "video-state":
        return JsonResponse(video.state_of(sample, draft).as_data())
    raise Http404


def agreement(request: HttpRequest, sample_id: UUID, second_rating_id: UUID) -> HttpResponse:
    rating = access.finished_rating(request, sample_id, second_rating_id)
    found, sample = rating.agreement, rating.sample
    context = sample_context(sample) | {
        "rating": rating,
        "sign_off": rating.rates,
        "is_signed_again": sample.sign_offs.only("pk", "sample").first() != rating.rates,
        "has_sound": ratings.has_sound(sample),
        "agreement": found,
        "differences": [(d, _named(d.first), _named(d.second)) for d in found.differences],
    }
    return render(request, "review/agreement.html", context)


def _named(kinds: tuple[Kind, ...]) -> str:
    return ", ".join(KINDS[kind].name.lower() for kind in kinds).capitalize() or worded(
        "Not stuttered"
    )
