"""Cuts the speech in a recording into windows short enough to recognise without loss."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ml.audio.decode import SAMPLE_RATE
from ml.types import Span

SAMPLES_PER_MS = SAMPLE_RATE // 1000
# Whisper drops sentences and loops in long windows; in short ones it lacks context.
LONGEST_WINDOW_MS = 15_000
SHORTEST_CUT_MS = 5_000
# Kept on each side of speech, since a block or a held sound is often not heard as speech.
# The middle of a longer silence is left out, and `ml.acoustic.silences` judges it by its edges.
MARGIN_MS = 1_600
# Windows begin and end on the acoustic head's frames.
GRID_MS = 40
LOUD_LEVEL = 0.1
# A cut goes in the middle of the quietest stretch of this length.
QUIET_FRAMES = 5


def cut(samples: np.ndarray, span: Span) -> np.ndarray:
    return samples[span.start_ms * SAMPLES_PER_MS : span.end_ms * SAMPLES_PER_MS]


def frame_levels(samples: np.ndarray, frame_ms: int = GRID_MS) -> np.ndarray:
    """The root mean square of each whole frame."""
    size = frame_ms * SAMPLES_PER_MS
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    return np.sqrt(np.einsum("ij,ij->i", frames, frames) / size)


def levelled(samples: np.ndarray, gain: np.float32 | None = None) -> np.ndarray:
    """Brought to one loudness, so that a microphone's gain changes no result.

    A piece of a recording is given the `level_gain` of the whole.
    """
    return np.multiply(samples, level_gain(samples) if gain is None else gain, dtype=np.float32)


def level_gain(samples: np.ndarray) -> np.float32:
    levels = frame_levels(samples)
    if not len(levels):
        return np.float32(1)
    # The second and third matter only in a recording that is nearly all silence.
    loud = max(np.percentile(levels, 95), np.percentile(levels, 99.9) / 12, levels.max() / 100)
    return np.float32(LOUD_LEVEL / max(loud, 1e-6))


def find_windows(samples: np.ndarray, speech: Sequence[Span]) -> list[Span]:
    stretches = _stretches(speech, len(samples) // SAMPLES_PER_MS)
    return [window for stretch in stretches for window in split_stretch(samples, stretch)]


def _stretches(speech: Sequence[Span], duration_ms: int) -> list[Span]:
    """Speech with its margins, joined where they meet."""
    stretches: list[Span] = []
    for span in speech:
        start = max(0, span.start_ms - MARGIN_MS) // GRID_MS * GRID_MS
        end = min(duration_ms, span.end_ms + MARGIN_MS) // GRID_MS * GRID_MS
        if stretches and start <= stretches[-1].end_ms:
            start = stretches.pop().start_ms
        stretches.append(Span(start, end))
    return stretches


def split_stretch(samples: np.ndarray, stretch: Span) -> list[Span]:
    """Windows that fill the stretch, cut where it is quietest."""
    edges = [stretch.start_ms]
    while stretch.end_ms - edges[-1] > LONGEST_WINDOW_MS:
        latest = min(edges[-1] + LONGEST_WINDOW_MS, stretch.end_ms - SHORTEST_CUT_MS)
        choices = Span(edges[-1] + SHORTEST_CUT_MS, latest)
        levels = frame_levels(cut(samples, choices))
        quiet = np.convolve(levels, np.ones(QUIET_FRAMES), mode="valid")
        # Of places about as quiet, the later is better: it makes fewer windows.
        quiet = (quiet + 0.02 * quiet.mean()) * np.linspace(1.5, 1, len(quiet))
        edges.append(choices.start_ms + (int(quiet.argmin()) + QUIET_FRAMES // 2) * GRID_MS)
    return [Span(start, end) for start, end in pairwise([*edges, stretch.end_ms])]
