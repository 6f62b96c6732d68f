from dataclasses import asdict
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from ml.audio.playback import PEAK_MAX, PEAKS_PER_SECOND, PLAYBACK_TYPE
from webapp.analysis import access, jobs, progress
from webapp.analysis.models import Status
from webapp.analysis.results import result_of
from webapp.analysis.transcript import lines_of
from webapp.core.ranges import ranged_response
from webapp.recordings import access as recordings


def sample(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = recordings.sample(request, sample_id)
    job, session = sample.job, sample.session
    context: dict[str, object] = {
        "sample": sample,
        "job": job,
        "session": session,
        "patient": session.patient,
    }
    if job.status == Status.FAILED:
        return render(request, "analysis/failed.html", context)
    if job.draft is None:
        context["standing"] = progress.standing(job)
        return render(request, "analysis/waiting.html", context)
    context |= {
        "draft": job.draft,
        "result": result_of(job.draft.analysis, session),
        "lines": lines_of(job.draft.analysis),
        "peaks_per_second": PEAKS_PER_SECOND,
        "peak_max": PEAK_MAX,
    }
    return render(request, "analysis/results.html", context)


def status(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    job = recordings.sample(request, sample_id).job
    if job.status in (Status.DONE, Status.FAILED):
        return JsonResponse({"ended": True})
    return JsonResponse({"ended": False, **asdict(progress.standing(job))})


@require_POST
def retry(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = recordings.sample(request, sample_id)
    jobs.retry(sample)
    return redirect(sample)


def audio(request: HttpRequest, sample_id: UUID) -> HttpResponseBase:
    draft = access.draft_with_audio(request, sample_id)
    return ranged_response(request, draft.playback, PLAYBACK_TYPE)


def peaks(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    draft = access.draft_with_audio(request, sample_id)
    return HttpResponse(bytes(draft.peaks), content_type="application/octet-stream")
