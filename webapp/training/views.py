from dataclasses import asdict, replace
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from ml.types import InputError
from webapp.accounts.access import admin
from webapp.audit.rules import described
from webapp.jobs import lifecycle, progress
from webapp.jobs.models import Status
from webapp.training import access, own_models, runs
from webapp.training.models import LEAST_GAIN, TrainingJob


@require_GET
def training(request: HttpRequest) -> HttpResponse:
    user = admin(request)
    clinic = user.clinic
    context: dict[str, object] = {"in_use": own_models.in_use(clinic), "least_gain": LEAST_GAIN}
    latest = clinic.trainings.first()
    if latest and not latest.has_ended:
        context["progress"] = _progress_of(latest)
    else:
        try:
            context["plan"] = runs.plan(clinic)
        except InputError as refusal:
            context["obstacle"] = str(refusal)
    context |= {
        "latest": latest,
        "has_servers_own": bool(settings.HEARKEN_MODELS),
        "usable": own_models.usable(clinic),
        "lost": own_models.to_train_again(user).first(),
    }
    return render(request, "training/training.html", context)


@require_POST
def start(request: HttpRequest) -> HttpResponse:
    try:
        runs.start(admin(request).clinic)
    except InputError as refusal:
        return _refused(request, str(refusal))
    return redirect("training")


@require_GET
def status(request: HttpRequest, training_id: UUID) -> HttpResponse:
    job = access.training(request, training_id)
    if job.has_ended:
        return JsonResponse({"ended": True})
    return JsonResponse({"ended": False, **asdict(_progress_of(job))})


@require_POST
def cancel(request: HttpRequest, training_id: UUID) -> HttpResponse:
    job = access.training(request, training_id)
    if job.has_ended:
        return _refused(request, "That training had already ended.")
    lifecycle.cancel(job)
    return redirect("training")


@require_POST
def use_own(request: HttpRequest, training_id: UUID) -> HttpResponse:
    job = access.training(request, training_id)
    try:
        own_models.choose(job.clinic, job)
    except InputError as refusal:
        return _refused(request, str(refusal))
    described(request, detail=job.new_version)
    messages.success(request, "New drafts will be made with the clinic’s own models.")
    return redirect("training")


@require_POST
def use_packaged(request: HttpRequest) -> HttpResponse:
    own_models.choose(admin(request).clinic, None)
    messages.success(request, "New drafts will be made with the packaged models.")
    return redirect("training")


def _refused(request: HttpRequest, why: str) -> HttpResponse:
    messages.error(request, why)
    return redirect("training")


def _progress_of(job: TrainingJob) -> progress.JobProgress:
    """Without the notes, which speak of a sample."""
    found = replace(progress.of_job(job), note="")
    is_resting = job.status == Status.RUNNING and job.stage == progress.PAUSED
    return replace(found, headline="Resting while a recording is analysed") if is_resting else found
