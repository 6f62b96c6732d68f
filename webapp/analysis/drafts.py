from pathlib import Path

from django.core.files import File

from ml.formats import analysis_json
from ml.measures import measure, pack
from ml.types import Analysis
from ml.voices import needs_confirming
from webapp.analysis import jobs
from webapp.analysis.models import Draft
from webapp.analysis.video import video_type
from webapp.recordings.models import Sample


def store(
    claim: jobs.Claim,
    sample: Sample,
    analysis: Analysis,
    playback: Path | None = None,
    peaks: bytes = b"",
) -> bool:
    """Finish the job with this analysis. If the claim has been lost, leave nothing behind."""
    draft = Draft(
        sample=sample,
        document=analysis_json.to_dict(analysis),
        peaks=peaks,
        video_type=video_type(Path(sample.original.path)) if playback else "",
        sums=pack(measure(analysis)),
        voices_confirmed=not needs_confirming(analysis),
    )
    if playback:
        with playback.open("rb") as audio:
            name = f"playback/{sample.pk}/{claim.attempt}{playback.suffix}"
            draft.playback.save(name, File(audio), save=False)
    stored = False
    try:
        stored = jobs.finish(claim, draft)
    finally:
        if not stored:
            draft.playback.delete(save=False)
    return stored
