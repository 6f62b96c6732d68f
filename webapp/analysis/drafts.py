from pathlib import Path

from django.core.files import File

from ml.formats import analysis_json
from ml.measures import measure
from ml.types import Analysis
from webapp.analysis import jobs
from webapp.analysis.models import Draft
from webapp.recordings.models import Sample


def store(
    claim: jobs.Claim,
    sample: Sample,
    analysis: Analysis,
    playback: Path | None = None,
    peaks: bytes = b"",
) -> bool:
    """Finish the job with this analysis. If the claim has been lost, leave nothing behind."""
    measures = measure(analysis)
    without_word_repetitions = measure(analysis, count_word_repetitions=False)
    draft = Draft(
        sample=sample,
        document=analysis_json.to_dict(analysis),
        peaks=peaks,
        syllables=measures.syllables,
        percent_ss=measures.percent_ss,
        percent_ss_without_word_repetitions=without_word_repetitions.percent_ss,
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
