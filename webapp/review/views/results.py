"""A sample's page: its result, or what its analysis waits for."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from webapp.accounts.access import clinician
from webapp.jobs import progress
from webapp.jobs.models import Status
from webapp.recordings import access as recordings
from webapp.recordings.access import voided_sample
from webapp.review.result import result_of
from webapp.review.results_page import results_page, sample_context
from webapp.review.status import is_hidden_from


def sample(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    try:
        sample = recordings.sample(request, sample_id)
    except Http404:
        return redirect("voided_sample", voided_sample(request, sample_id).pk)
    if is_hidden_from(sample, clinician(request)):
        return redirect("second_rating", sample_id)
    if result := result_of(sample):
        return results_page(request, result)
    if sample.job.status == Status.FAILED:
        return render(request, "analysis/failed.html", sample_context(sample))
    if sample.job.status == Status.CANCELLED:
        return render(request, "analysis/cancelled.html", sample_context(sample))
    context = sample_context(sample) | {"progress": progress.of_job(sample.job)}
    return render(request, "analysis/waiting.html", context)
