"""Shares words among the speakers that the segmentation model tells apart in each window."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from scipy.sparse import csr_array

from ml.audio.windows import SAMPLES_PER_MS, cut
from ml.models import passes
from ml.models.hardware import MOST_LANES, side_by_side
from ml.speakers.activity import FRAME_MS, LOCAL_SPEAKERS, WINDOW_MS, activity_of, windows_of
from ml.types import Span

# A word in which the model hears less speech than this belongs that much less to anyone.
SURE_ACTIVITY = 0.5


def local_speakers(samples: np.ndarray, spans: Sequence[Span]) -> csr_array:
    """How far each word (a row) belongs to each speaker of each window (three columns a window).

    The model's labels mean nothing from one window to the next.
    """
    duration_ms = len(samples) // SAMPLES_PER_MS
    windows = windows_of(samples)
    middles = np.array([span.middle_ms for span in spans])
    inside = ((w.start_ms <= middles) & (middles < min(w.end_ms, duration_ms)) for w in windows)
    words_in = {n: np.flatnonzero(each).tolist() for n, each in enumerate(inside) if each.any()}
    activities = _activities(samples, [windows[number] for number in words_in])
    rows: list[int] = []
    columns: list[int] = []
    shares: list[float] = []
    for (number, words), activity in zip(words_in.items(), activities, strict=True):
        for word in words:
            rows += [word] * LOCAL_SPEAKERS
            columns += range(number * LOCAL_SPEAKERS, (number + 1) * LOCAL_SPEAKERS)
            shares += _shares(activity, spans[word], windows[number].start_ms).tolist()
    return csr_array((shares, (rows, columns)), (len(spans), len(windows) * LOCAL_SPEAKERS))


def speech_share(samples: np.ndarray, moments: Sequence[Span]) -> float:
    """How likely it is that anyone speaks at these moments, which lie within one window."""
    middle_ms = (moments[0].start_ms + moments[-1].end_ms) // 2
    start_ms = max(0, middle_ms - WINDOW_MS // 2)
    (activity,) = _activities(samples, [Span(start_ms, start_ms + WINDOW_MS)])
    heard = np.concatenate([_frames(activity, moment, start_ms) for moment in moments])
    return float(heard.sum(1).clip(max=1).mean())


def _frames(activity: np.ndarray, span: Span, start_ms: int) -> np.ndarray:
    ends = (np.array([span.start_ms, span.end_ms]) - start_ms) // FRAME_MS
    first, last = ends.clip(0, len(activity) - 1).astype(int)
    return activity[first : last + 1]


def _shares(activity: np.ndarray, word: Span, start_ms: int) -> np.ndarray:
    heard = _frames(activity, word, start_ms).mean(0)
    return heard / max(heard.sum(), SURE_ACTIVITY)


def _activities(samples: np.ndarray, windows: Sequence[Span]) -> Iterator[np.ndarray]:
    def work(new: Sequence[Span]) -> Iterator[np.ndarray]:
        lanes = min(MOST_LANES, torch.get_num_threads())
        return side_by_side(activity_of, [cut(samples, window) for window in new], lanes)

    # A window that runs past the end is another one once the recording has grown.
    end_ms = -(-len(samples) // SAMPLES_PER_MS)
    filled = [Span(window.start_ms, min(window.end_ms, end_ms)) for window in windows]
    return passes.over(filled, work, "segmentation")
