"""Drafts made as a recording grows, and the counts that a simulated clinician's taps give."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ml.audio.decode import SAMPLE_RATE
from ml.editing.edits import Edit
from ml.editing.resolve import resolve
from ml.editing.transcript import Base, EditedTranscript
from ml.evaluation.clinician import (
    CountScore,
    Habit,
    in_the_room,
    score_counts,
    with_patient_chosen,
)
from ml.evaluation.whole_recordings import WholeRecording
from ml.listening import taps
from ml.pipeline import Analyser
from ml.types import Analysis

# The worker drafts more often. That gives the gain more chances to move, and costs hours here.
STEP_SAMPLES = 60 * SAMPLE_RATE

Drafts = Sequence[tuple[WholeRecording, Analysis]]


def grown_draft(analyser: Analyser, samples: np.ndarray) -> Analysis:
    engine = analyser.prepare()
    with tempfile.TemporaryDirectory() as folder:
        for end in range(STEP_SAMPLES, len(samples), STEP_SAMPLES):
            with analyser.keeping_passes(Path(folder), is_last=False):
                engine.draft(samples[:end])
        with analyser.keeping_passes(Path(folder), is_last=True):
            return engine.draft(samples)


def tap_scores(drafts: Drafts, habit: Habit, seed: int = 0) -> tuple[CountScore, CountScore]:
    """With the draft's own marks left in, and after "Count only the taps"."""
    counts = [(each, *_counts(each, draft, habit, seed)) for each, draft in drafts]
    return (
        score_counts([(recording, merged) for recording, merged, _ in counts]),
        score_counts([(recording, tapped) for recording, _, tapped in counts]),
    )


def _counts(
    recording: WholeRecording, draft: Analysis, habit: Habit, seed: int
) -> tuple[Analysis, Analysis]:
    """In the page's order: the taps are placed, and then the patient's voice is chosen."""
    base, presses = Base(draft), [stroke.press for stroke in in_the_room(recording, seed, habit)]
    patient = Base(with_patient_chosen(recording, draft)).patient
    confirmation = {"id": "0" * 20, "action": "choose_patient", "voice": patient}
    log: list[Edit] = [*taps.edits_for_taps(draft, presses), confirmation]
    transcript = EditedTranscript(base, log)
    resolved = resolve(transcript)
    log += taps.edits_to_follow_taps(taps.compare(transcript, resolved, log), patient)
    return resolved.analysis, resolve(EditedTranscript(base, log)).analysis
