"""Gives a transcript the times of its recording. Its words and speakers stay as they were."""

from dataclasses import replace

import numpy as np

from ml.acoustic.hearing import hear
from ml.alignment.anchors import bullets_agree, find_anchors, stretches
from ml.alignment.events import with_heard_events, with_timed_events
from ml.alignment.fit import MISFIT, WRONG_BULLETS, fit_warnings, fits
from ml.alignment.forcing import Placing, force
from ml.asr.whisper import REPOSITORY
from ml.audio.quality import quality_warnings
from ml.audio.windows import SAMPLES_PER_MS, levelled
from ml.engine import LEAST_ENGLISH, OTHER_LANGUAGE, Engine
from ml.models.downloads import pinned_name
from ml.types import Analysis, Progress

__all__ = ["align_transcript"]


def align_transcript(
    transcript: Analysis, samples: np.ndarray, engine: Engine, progress: Progress | None = None
) -> Analysis:
    """A word that cannot be found has no time, and a warning says so."""
    duration_ms = len(samples) // SAMPLES_PER_MS
    hearing = hear(samples, engine.recogniser, engine.heads, progress=progress)
    anchors = find_anchors(transcript.words, hearing.words)
    models = {**transcript.models, "encoder": pinned_name(REPOSITORY)}
    analysis = replace(transcript, duration_ms=duration_ms, models=models)
    if not bullets_agree(analysis, anchors):
        warnings = (*analysis.warnings, WRONG_BULLETS)
        analysis = replace(analysis, utterance_spans={}, warnings=warnings)

    placings = {index: Placing(a.heard.span, a.heard.support) for index, a in anchors.items()}
    sound = levelled(samples)
    for stretch in stretches(analysis, anchors):
        placings |= force(analysis.words, stretch, hearing.phones, sound)
    if not (hearing.speech and fits(analysis, placings, anchors, len(hearing.words))):
        return replace(analysis, utterance_spans={}, warnings=(MISFIT, *transcript.warnings))

    words = tuple(
        replace(word, span=placings[index].span if index in placings else None)
        for index, word in enumerate(analysis.words)
    )
    warnings = (
        *analysis.warnings,
        *([OTHER_LANGUAGE] if hearing.english < LEAST_ENGLISH else []),
        *fit_warnings(words, placings, hearing.words),
        *quality_warnings(samples, hearing.speech),
    )
    analysis = with_timed_events(replace(analysis, words=words, warnings=warnings))
    return with_heard_events(analysis, placings, hearing, engine)
