from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.files import File

from ml.counting.breakdown import RULES_VERSION
from ml.counting.parts import only_part
from ml.counting.voices import as_conversation, needs_confirming
from ml.formats import analysis_json
from ml.measures import measure, pack
from ml.severity import SHORT_SAMPLE, size_warning
from ml.types import Analysis
from ml.video.picture import NEEDS_COPY
from webapp.analysis.models import Draft, Job
from webapp.core import pending_files
from webapp.jobs import lifecycle
from webapp.recordings.models import Sample, Task
from webapp.video import copies


def for_sample(sample: Sample, analysis: Analysis) -> Analysis:
    """What the models made of the whole file, as this sample's part and task have it."""
    if sample.is_part:
        analysis = only_part(analysis, sample.part_start_ms, sample.part_end_ms)
        others = (each for each in analysis.warnings if each.code != SHORT_SAMPLE)
        short = size_warning(measure(analysis))
        words = analysis.words
        analysis = replace(
            analysis,
            warnings=(*others, *filter(None, [short])),
            miscues=tuple(
                m for m in analysis.miscues if m.word is None or not words[m.word].left_out
            ),
        )
    if sample.is_recording and sample.task == Task.CONVERSATION and sample.people != 1:
        analysis = as_conversation(analysis)
    return analysis


def fields_of(sample: Sample, analysis: Analysis) -> dict[str, Any]:
    """The fields of a `Draft` that hold its analysis, and what lists need of that."""
    analysis = for_sample(sample, analysis)
    measures = measure(analysis)
    return {
        "document": analysis_json.to_dict(analysis, measures=measures),
        "sums": pack(measures),
        "voices_confirmed": not needs_confirming(analysis),
        "warning_codes": [warning.code for warning in analysis.warnings],
        "rules_version": RULES_VERSION,
    }


def store(
    claim: lifecycle.Claim,
    sample: Sample,
    analysis: Analysis,
    playback: Path | None = None,
    peaks: bytes = b"",
    video_type: str = "",
    first_edits: Callable[[Draft], Callable[[], None]] | None = None,
) -> bool:
    """Finish the job with this analysis. If the claim has been lost, leave nothing behind.

    `first_edits` is given the unsaved draft. What it returns runs in the transaction that saves it.
    """
    draft = Draft(sample=sample, peaks=peaks, video_type=video_type, **fields_of(sample, analysis))
    save_edits = first_edits(draft) if first_edits else None

    def save() -> None:
        draft.save()
        Job.objects.filter(pk=claim.job_id).update(draft=draft)
        if video_type == NEEDS_COPY:
            copies.ask(sample)
        if save_edits:
            save_edits()

    if not playback:
        return lifecycle.finish(claim, save)
    name = f"playback/{sample.pk}/{claim.attempt}{playback.suffix}"
    with (
        playback.open("rb") as audio,
        pending_files.storing(draft.playback, name, File(audio), owner=sample.pk),
    ):
        return lifecycle.finish(claim, save)
