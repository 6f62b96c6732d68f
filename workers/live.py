"""One attempt at a draft of a recording that is still being made."""

from pathlib import Path

from django.utils import timezone

from webapp.jobs.lifecycle import Claim
from webapp.live import following, receiving
from webapp.live.models import LiveRecording
from workers import scratch as scratch_folders
from workers.analysis_request import Analyse
from workers.clinic_models import options_in_use
from workers.messages import Run


def attempt(claim: Claim, scratch: Path, run: Run) -> None:
    began, recording = timezone.now(), LiveRecording.objects.get(job=claim.job_id)
    path, passage = scratch / "sound", recording.activity.passage
    with path.open("wb") as file:
        file.writelines(receiving.sound_of(recording))
    request = Analyse(
        options=options_in_use(recording.clinician.clinic),
        path=path,
        passage=passage.text if passage else None,
        patient=None,
        playback=None,
        passes=scratch_folders.begin_passes(recording.pk),
        is_growing=True,
    )
    following.store(claim, run(request).analysis, timezone.now() - began)
