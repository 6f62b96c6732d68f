"""A worker's temporary files, which hold a patient's voice and must not outlive it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from webapp.analysis.models import Job
from webapp.core import data_folder
from webapp.jobs.lifecycle import Claim
from webapp.jobs.models import UNFINISHED, Status, job_models
from webapp.live.models import LiveRecording

FOLDER_NAME = "attempts"
PASSES = "passes"
# Those of a recording that has been out of touch for longer are not worth their room.
PASSES_KEPT_FOR = timedelta(hours=1)


@contextmanager
def folder_for(claim: Claim) -> Iterator[Path]:
    folder = settings.SCRATCH_DIR / FOLDER_NAME / f"{claim.job_id}.{claim.attempt}"
    try:
        data_folder.create(folder.parent)
        yield data_folder.create(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def begin_passes(recording_id: UUID) -> Path:
    """The folder for the models' passes over a live recording. It outlasts a worker's death."""
    return data_folder.create(data_folder.create(settings.SCRATCH_DIR / PASSES) / str(recording_id))


def kept_passes(sample_id: UUID) -> Path | None:
    folder = settings.SCRATCH_DIR / PASSES / str(sample_id)
    return folder if folder.is_dir() else None


def remove_abandoned() -> None:
    _remove_attempts()
    _remove_passes()


def _remove_passes() -> None:
    folders = list((settings.SCRATCH_DIR / PASSES).glob("*"))
    if not folders:
        return
    # In this order, since a recording may be stopped between the two queries.
    recent = LiveRecording.unfinished().filter(job__queued_at__gt=timezone.now() - PASSES_KEPT_FOR)
    wanted = set(recent.values_list("pk", flat=True))
    waiting = Job.wanted().filter(status__in=UNFINISHED, sample__live_recording__isnull=False)
    wanted.update(waiting.values_list("sample", flat=True))
    for folder in folders:
        if folder.name not in map(str, wanted):
            shutil.rmtree(folder, ignore_errors=True)


def _remove_attempts() -> None:
    """What killed workers left. Other workers may share the folder, so running attempts stay."""
    folders = list((settings.SCRATCH_DIR / FOLDER_NAME).glob("*"))
    if not folders:
        return
    running = {
        f"{job_id}.{attempt}"
        for kind in job_models()
        for job_id, attempt in kind.objects.filter(status=Status.RUNNING).values_list(
            "pk", "attempt"
        )
    }
    for folder in folders:
        if folder.name not in running:
            shutil.rmtree(folder, ignore_errors=True)
