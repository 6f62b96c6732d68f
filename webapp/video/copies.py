"""Asking for a video's copy, and storing it."""

from contextlib import nullcontext
from pathlib import Path

from django.core.files import File
from django.db import transaction

from webapp.core import locks, pending_files
from webapp.jobs import lifecycle
from webapp.jobs.models import Status
from webapp.recordings.models import Sample
from webapp.video.models import VideoJob


def job_of(sample: Sample) -> VideoJob | None:
    return VideoJob.objects.filter(sample=sample).first()


@transaction.atomic
def ask(sample: Sample, *, must_encode: bool = False) -> bool:
    """False if such a copy is already there, or on its way."""
    locks.hold(f"video {sample.pk}")
    if (job := job_of(sample)) is None:
        lifecycle.start(VideoJob(sample=sample, must_encode=must_encode))
        return True
    if must_encode and not job.must_encode and job.has_ended:
        VideoJob.objects.filter(pk=job.pk).update(must_encode=True)
        return lifecycle.restart(job, [Status.DONE, Status.FAILED, Status.CANCELLED])
    return lifecycle.restart(job)


def store(claim: lifecycle.Claim, job: VideoJob, copy: Path, copy_type: str) -> None:
    """If the claim has been lost, leave nothing behind."""
    name = f"playback/{job.sample_id}/video-{claim.attempt}.{copy_type.removeprefix('video/')}"
    earlier = VideoJob(pk=job.pk, copy=job.copy.name).copy

    def save() -> None:
        VideoJob.objects.filter(pk=job.pk).update(copy=job.copy.name, copy_type=copy_type)

    with (
        pending_files.kept_if_named(earlier, owner=job.sample_id) if earlier else nullcontext(),
        copy.open("rb") as file,
        pending_files.storing(job.copy, name, File(file), owner=job.sample_id),
    ):
        lifecycle.finish(claim, save)
