"""Lets the head judge a silence of any length, by playing it with its middle cut out.

A block is told from a pause by its two edges, and the head can weigh them together only when they
are near each other.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ml.acoustic.tracks import TRACK_FRAME_MS
from ml.asr.recogniser import HeardWord
from ml.audio.windows import SAMPLES_PER_MS, cut
from ml.types import Span

# The head met no longer block in training.
LONG_SILENCE_MS = 2200
# Left on each side of the cut, which makes a block of the commonest length.
KEPT_MS = 440
CONTEXT_MS = 1200
# With more speech in it than this, a gap between words is talk that was not made out.
MOST_SPEECH = 0.35
# The frames on each side of the cut whose scores stand for the whole silence.
JUDGED_FRAMES = 8


def long_silences(words: Sequence[HeardWord], speech: Sequence[Span]) -> list[Span]:
    gaps = (Span(before.span.end_ms, after.span.start_ms) for before, after in pairwise(words))
    return [
        gap
        for gap in gaps
        if gap.duration_ms > LONG_SILENCE_MS
        and sum(map(gap.overlap_ms, speech)) <= MOST_SPEECH * gap.duration_ms
    ]


def shortened(samples: np.ndarray, silence: Span) -> tuple[np.ndarray, slice]:
    """The sound around the silence, and those of the head's frames that lie at the cut."""
    before = _on_frames(max(0, silence.start_ms - CONTEXT_MS), silence.start_ms + KEPT_MS)
    end_ms = min(len(samples) // SAMPLES_PER_MS, silence.end_ms + CONTEXT_MS)
    after = _on_frames(silence.end_ms - KEPT_MS, end_ms)
    middle = before.duration_ms // TRACK_FRAME_MS
    sound = np.concatenate([cut(samples, before), cut(samples, after)])
    return sound, slice(middle - JUDGED_FRAMES, middle + JUDGED_FRAMES)


def _on_frames(start_ms: int, end_ms: int) -> Span:
    return Span(start_ms - start_ms % TRACK_FRAME_MS, end_ms - end_ms % TRACK_FRAME_MS)
