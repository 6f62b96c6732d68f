"""Tells speakers apart within ten seconds of sound, by pyannote's segmentation model."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array

from ml.audio.windows import SAMPLES_PER_MS, cut
from ml.models import passes
from ml.models.downloads import fetch_model
from ml.types import Progress, Span

REPOSITORY = "onnx-community/pyannote-segmentation-3.0"
MODEL_FILE = "onnx/model.onnx"

# What the model was trained on. Windows overlap by half, so that no change of voice is at an edge
# of every window that holds it.
WINDOW_MS = 10_000
STEP_MS = WINDOW_MS // 2
SHORTEST_WINDOW_MS = 1_000
FRAME_MS = 270 / SAMPLES_PER_MS
LOCAL_SPEAKERS = 3
# The model's classes: silence, each speaker alone, and each pair at once.
SPEAKERS_OF_CLASS = np.array(
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32
)
# A word in which the model hears less speech than this belongs that much less to anyone.
SURE_ACTIVITY = 0.5


def fetch_segmentation(progress: Progress | None = None) -> Path:
    return fetch_model(REPOSITORY, [MODEL_FILE], progress) / MODEL_FILE


def local_speakers(samples: np.ndarray, spans: Sequence[Span]) -> csr_array:
    """How far each word (a row) belongs to each speaker of each window (three columns a window).

    The model's labels mean nothing from one window to the next.
    """
    duration_ms = len(samples) // SAMPLES_PER_MS
    last_ms = max(0, duration_ms - WINDOW_MS)
    windows = [Span(at, at + WINDOW_MS) for at in (*range(0, last_ms, STEP_MS), last_ms)]
    middles = np.array([(span.start_ms + span.end_ms) // 2 for span in spans])
    rows: list[int] = []
    columns: list[int] = []
    shares: list[float] = []
    for number, window in enumerate(windows):
        inside = (window.start_ms <= middles) & (middles < min(window.end_ms, duration_ms))
        if not inside.any():
            continue
        activity = _activity_in(samples, window)
        for word in np.flatnonzero(inside).tolist():
            rows += [word] * LOCAL_SPEAKERS
            columns += range(number * LOCAL_SPEAKERS, (number + 1) * LOCAL_SPEAKERS)
            shares += _shares(activity, spans[word], window.start_ms).tolist()
    return csr_array((shares, (rows, columns)), (len(spans), len(windows) * LOCAL_SPEAKERS))


def speech_share(samples: np.ndarray, moments: Sequence[Span]) -> float:
    """How likely it is that anyone speaks at these moments, which lie within one window."""
    middle_ms = (moments[0].start_ms + moments[-1].end_ms) // 2
    start_ms = max(0, middle_ms - WINDOW_MS // 2)
    activity = _activity_in(samples, Span(start_ms, start_ms + WINDOW_MS))
    heard = np.concatenate([_frames(activity, moment, start_ms) for moment in moments])
    return float(heard.sum(1).clip(max=1).mean())


def _frames(activity: np.ndarray, span: Span, start_ms: int) -> np.ndarray:
    ends = (np.array([span.start_ms, span.end_ms]) - start_ms) // FRAME_MS
    first, last = ends.clip(0, len(activity) - 1).astype(int)
    return activity[first : last + 1]


def _shares(activity: np.ndarray, word: Span, start_ms: int) -> np.ndarray:
    heard = _frames(activity, word, start_ms).mean(0)
    return heard / max(heard.sum(), SURE_ACTIVITY)


def _activity_in(samples: np.ndarray, window: Span) -> np.ndarray:
    sound = cut(samples, window)
    return passes.once(lambda: _activity(sound), "segmentation", window, len(sound))


def _activity(sound: np.ndarray) -> np.ndarray:
    """By frame, the probability that each local speaker is speaking."""
    sound = np.pad(sound, (0, max(0, SHORTEST_WINDOW_MS * SAMPLES_PER_MS - len(sound))))
    (log_probabilities,) = _session().run(None, {"input_values": sound[None, None].astype("f4")})
    return np.exp(log_probabilities[0]) @ SPEAKERS_OF_CLASS


@cache
def _session() -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    return onnxruntime.InferenceSession(fetch_segmentation(), options, ["CPUExecutionProvider"])
