from pathlib import Path

from django.core.files import File

from ml.counting.voices import needs_confirming
from ml.formats import analysis_json
from ml.measures import measure, pack
from ml.types import Analysis
from webapp.analysis.models import Draft, Job
from webapp.jobs import lifecycle
from webapp.recordings.models import Sample


def store(
    claim: lifecycle.Claim,
    sample: Sample,
    analysis: Analysis,
    playback: Path | None = None,
    peaks: bytes = b"",
    video_type: str = "",
) -> bool:
    """Finish the job with this analysis. If the claim has been lost, leave nothing behind."""
    draft = Draft(
        sample=sample,
        document=analysis_json.to_dict(analysis),
        peaks=peaks,
        video_type=video_type,
        sums=pack(measure(analysis)),
        voices_confirmed=not needs_confirming(analysis),
    )
    if playback:
        with playback.open("rb") as audio:
            name = f"playback/{sample.pk}/{claim.attempt}{playback.suffix}"
            draft.playback.save(name, File(audio), save=False)

    def save() -> None:
        draft.save()
        Job.objects.filter(pk=claim.job_id).update(draft=draft)

    try:
        return lifecycle.finish(claim, save)
    finally:
        # Asked of the database, since a commit can succeed as its connection breaks.
        if not Draft.objects.filter(pk=draft.pk).exists():
            draft.playback.delete(save=False)
