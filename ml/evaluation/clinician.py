"""A simulated clinician, who hears exactly the labelled stutters and only presses keys, late.

It never mishears, and never looks at where a press landed. So it measures how well presses are
placed, and not how well people count.
"""

import random
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from statistics import mean

import numpy as np

from ml.counting.voices import with_voices
from ml.editing.edits import Edit
from ml.editing.resolve import resolve
from ml.editing.transcript import Base, EditedTranscript
from ml.evaluation.statistics import f1
from ml.evaluation.whole_recordings import WholeRecording
from ml.evaluation.whole_scores import (
    INTERVIEWER_GAP_MS,
    distances_from_labels,
    drafted_stutters,
    pair,
    score_whole,
)
from ml.listening.keys import Key, edits_for
from ml.listening.presses import Press
from ml.measures import measure
from ml.types import Analysis, InputError, Span

REACTION_MS = (300, 900)
# It holds the key through a stutter this long, and taps for a shorter one.
HELD_FROM_MS = 2000
# How long a tap keeps the key down, and how soon it can go down again.
TAP_MS = 80


class Habit(StrEnum):
    """Which moment of a stutter a tap answers."""

    END = "end"
    START = "start"


@dataclass(frozen=True, slots=True)
class Keystroke:
    key: Key
    press: Press
    # The stutter or the mark that it answers.
    cause: Span
    sees_marks: bool = False


def in_the_room(recording: WholeRecording, seed: int, habit: Habit = Habit.END) -> list[Keystroke]:
    """Presses for every stutter."""
    stutters = [word.span for word in recording.stutters]
    return _strokes(Key.MARK, stutters, random.Random(f"{seed} {recording.path.name}"), habit)


def at_the_desk(
    recording: WholeRecording,
    draft: Analysis,
    seed: int,
    habit: Habit = Habit.END,
    *,
    every_stutter: bool = False,
) -> list[Keystroke]:
    """Leaves the right marks, presses for the stutters that have none, and rejects the rest."""
    chance = random.Random(f"{seed} {recording.path.name}")
    shown, stutters = list(drafted_stutters(draft).values()), [w.span for w in recording.stutters]
    pairs = pair(shown, stutters)
    missed = [span for at, span in enumerate(stutters) if every_stutter or at not in pairs]
    doubtful = [word.span for word in recording.words if word.stuttered is None]
    held = [span for span in missed if span.duration_ms >= HELD_FROM_MS]
    wrong = [
        Span(span.end_ms, span.end_ms)
        for at, span in enumerate(shown)
        if at not in pairs.values() and not any(map(span.overlap_ms, doubtful))
        if not any(2 * span.overlap_ms(each) > span.duration_ms for each in held)
    ]
    strokes = _strokes(Key.MARK, missed, chance, habit) + _strokes(Key.REJECT, wrong, chance, habit)
    in_order = sorted(strokes, key=lambda stroke: stroke.press.up_ms or 0)
    return [replace(stroke, sees_marks=True) for stroke in in_order]


def _strokes(key: Key, causes: list[Span], chance: random.Random, habit: Habit) -> list[Keystroke]:
    strokes, free_ms = [], 0
    for cause in sorted(causes):
        is_held = cause.duration_ms >= HELD_FROM_MS
        answered = cause.start_ms if is_held or habit is Habit.START else cause.end_ms
        down = max(answered + chance.randint(*REACTION_MS), free_ms)
        up = cause.end_ms + chance.randint(*REACTION_MS) if is_held else down + TAP_MS
        strokes.append(Keystroke(key, Press(down, up), cause))
        free_ms = up + TAP_MS
    return strokes


def with_patient_chosen(recording: WholeRecording, draft: Analysis) -> Analysis:
    """The draft with the voice that says most of the labelled words as the patient's."""
    distances = distances_from_labels(recording, draft)
    said = Counter(draft.words[at].voice or 0 for at, away in distances.items() if away <= 0)
    voices = [word.voice or 0 for word in draft.words]
    return with_voices(draft, voices, max(said, key=said.__getitem__, default=0))


def patients_turns_ms(recording: WholeRecording, draft: Analysis) -> int:
    """Each labelled word with the silence before it, back to the last word that anyone said."""
    distances = distances_from_labels(recording, draft)
    theirs = (draft.words[at] for at, away in distances.items() if away > INTERVIEWER_GAP_MS)
    ends = [word.span.end_ms for word in theirs if word.span]
    total = reached = 0
    for word in recording.words:
        start = max((end for end in ends if reached < end <= word.span.start_ms), default=reached)
        reached = max(reached, word.span.end_ms)
        total += reached - start
    return total


def after_strokes(draft: Analysis, strokes: Sequence[Keystroke]) -> Analysis:
    """What the strokes make of a draft whose patient is confirmed, with no page or server."""
    base = Base(draft)
    log: list[Edit] = [{"id": "0" * 20, "action": "choose_patient", "voice": base.patient}]
    transcript = EditedTranscript(base, log)
    for number, stroke in enumerate(strokes, 1):
        press = stroke.press
        sent = {"action": stroke.key, "down_ms": press.down_ms, "up_ms": press.up_ms}
        sent["sees_marks"] = stroke.sees_marks
        with suppress(InputError):
            meant = edits_for(
                {"id": f"{number:020x}", **sent}, transcript, resolve(transcript), log
            )
            for edit in meant:
                transcript.admit(edit)
                log.append(edit)
    return resolve(transcript).analysis


@dataclass(frozen=True, slots=True)
class CountScore:
    f1: float
    # Mean errors in %SS: with the labels' syllables as the denominator, and with the count's own.
    error_given_syllables: float
    error: float

    def __str__(self) -> str:
        return (
            f"F1 {self.f1:.3f}, %SS error {self.error_given_syllables:.2f} given the labelled "
            f"syllables and {self.error:.2f} with the draft's"
        )


def score_counts(counts: Sequence[tuple[WholeRecording, Analysis]]) -> CountScore:
    scores = [score_whole(recording, _with_times(analysis)) for recording, analysis in counts]
    given = [
        replace(score, percent_ss=100 * measure(analysis).stuttered_syllables / recording.syllables)
        for score, (recording, analysis) in zip(scores, counts, strict=True)
    ]
    return CountScore(
        f1(np.sum([score.outcomes for score in scores], axis=0)),
        mean(score.percent_ss_error for score in given),
        mean(score.percent_ss_error for score in scores),
    )


def _with_times(analysis: Analysis) -> Analysis:
    """A mark whose edges are not set is scored where its word is."""
    events = tuple(
        event
        if event.span or event.word is None
        else replace(event, span=analysis.words[event.word].span)
        for event in analysis.events
    )
    return replace(analysis, events=events)
