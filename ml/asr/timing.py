"""Turns the spikes of a CTC alignment into the times at which words begin and end."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ml.audio.windows import frame_levels
from ml.types import Span

STEP_MS = 10
# A spike comes a little after its sound begins, and well before it dies away.
LEAD_MS = 120
TRAIL_MS = 200


def word_spans(samples: np.ndarray, cores: Sequence[Span]) -> list[Span]:
    """Grows each word from its first and last spikes until it meets silence or its neighbour."""
    if not cores:
        return []
    levels = frame_levels(samples, STEP_MS)
    floor, loud = np.percentile(levels, [5, 95])
    sounding = levels > max(2.5 * floor, 0.03 * loud)
    borders = [0]
    for before, after in pairwise(cores):
        last = after.start_ms // STEP_MS
        first = max(before.end_ms // STEP_MS, last - LEAD_MS // STEP_MS)
        borders.append(first + int(levels[first : last + 1].argmin()))
    spans = []
    for core, (earliest, latest) in zip(cores, pairwise([*borders, len(levels)]), strict=True):
        start, end = core.start_ms // STEP_MS, min(core.end_ms // STEP_MS, latest)
        while start > max(earliest, (core.start_ms - LEAD_MS) // STEP_MS) and sounding[start - 1]:
            start -= 1
        while end < min(latest, (core.end_ms + TRAIL_MS) // STEP_MS) and sounding[end]:
            end += 1
        spans.append(Span(start * STEP_MS, end * STEP_MS))
    return spans
