"""One attempt at a copy of a video that browsers play."""

from pathlib import Path

from ml.types import InputError
from webapp.analysis.options import options_for
from webapp.core.files import local_path
from webapp.jobs.lifecycle import Claim
from webapp.video import copies
from webapp.video.models import VideoJob
from workers.messages import Run
from workers.video_request import CopyVideo


def attempt(claim: Claim, scratch: Path, run: Run) -> None:
    job = VideoJob.objects.get(pk=claim.job_id)
    sample, target = job.sample, scratch / "copy"
    if not sample.original:
        raise InputError("The original has been removed.")
    options = options_for(sample.session.patient.clinic)
    with local_path(sample.original, scratch) as path:
        copy_type = run(CopyVideo(options, path, target, job.must_encode))
    copies.store(claim, job, target, copy_type)
