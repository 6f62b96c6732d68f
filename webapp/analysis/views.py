from dataclasses import asdict
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from ml.audio.playback import PLAYBACK_TYPE
from webapp.accounts.access import clinician
from webapp.analysis import access, jobs, progress
from webapp.analysis.models import Status
from webapp.analysis.pages import results_page, sample_context
from webapp.core.ranges import ranged_response
from webapp.history.access import voided_sample
from webapp.recordings import access as recordings
from webapp.review.current import current
from webapp.review.standing import open_rating


def sample(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    try:
        sample = recordings.sample(request, sample_id)
    except Http404:
        return redirect("voided_sample", voided_sample(request, sample_id).pk)
    if open_rating(sample, clinician(request)):
        return redirect("second_rating", sample_id)
    if shown := current(sample):
        return results_page(request, sample, shown)
    if sample.job.status == Status.FAILED:
        return render(request, "analysis/failed.html", sample_context(sample))
    if sample.job.status == Status.CANCELLED:
        return render(request, "analysis/cancelled.html", sample_context(sample))
    context = sample_context(sample) | {"standing": progress.standing(sample.job)}
    return render(request, "analysis/waiting.html", context)


def status(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    job = recordings.sample(request, sample_id).job
    if job.has_ended:
        return JsonResponse({"ended": True})
    return JsonResponse({"ended": False, **asdict(progress.standing(job))})


@require_POST
def retry(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = recordings.sample(request, sample_id)
    jobs.retry(sample)
    return redirect(sample)


@require_POST
def cancel(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = recordings.sample(request, sample_id)
    jobs.cancel_analysis(sample)
    return redirect(sample)


def audio(request: HttpRequest, sample_id: UUID) -> HttpResponseBase:
    draft = access.draft_with_audio(request, sample_id)
    return ranged_response(request, draft.playback, PLAYBACK_TYPE)


def peaks(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    draft = access.draft_with_audio(request, sample_id)
    return HttpResponse(bytes(draft.peaks), content_type="application/octet-stream")


def video(request: HttpRequest, sample_id: UUID) -> HttpResponseBase:
    draft = access.draft_with_video(request, sample_id)
    return ranged_response(request, draft.sample.original, draft.video_type)
