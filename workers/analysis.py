"""One attempt at a sample's analysis."""

from pathlib import Path

from ml.audio.playback import PLAYBACK_SUFFIX
from ml.types import InputError
from webapp.analysis import drafts
from webapp.core.files import local_path
from webapp.jobs.lifecycle import Claim
from webapp.live.tapping import place_taps
from webapp.recordings.models import Sample
from workers.analysis_request import Analyse
from workers.clinic_models import options_in_use
from workers.messages import Run
from workers.scratch import kept_passes

REMOVED = "The original has been removed, so it cannot be analysed."


def attempt(claim: Claim, scratch: Path, run: Run) -> None:
    sample = Sample.everything.get(job=claim.job_id)
    if not sample.original:
        raise InputError(REMOVED)
    playback = scratch / f"playback{PLAYBACK_SUFFIX}" if sample.is_recording else None
    with local_path(sample.original, scratch) as path:
        request = Analyse(
            options=options_in_use(sample.session.patient.clinic),
            path=path,
            passage=sample.passage_text or None,
            patient=sample.patient_code or None,
            people=sample.people,
            transcript=sample.transcript or None,
            verbatim=sample.verbatim,
            playback=playback,
            passes=kept_passes(sample.pk),
        )
        result = run(request)
    drafts.store(
        claim, sample, result.analysis, playback, result.peaks, result.video_type, place_taps
    )
