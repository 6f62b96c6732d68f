"""Who speaks when within ten seconds of sound, by pyannote's segmentation model.

This needs no PyTorch, so that it can work while PyTorch is being imported.
"""

import hashlib
import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ml.audio.windows import SAMPLES_PER_MS, cut
from ml.models.downloads import cached_folder, fetch_model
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

# What `head_start` found, by a digest of each window's sound.
_found_ahead: dict[bytes, np.ndarray] = {}


def fetch_segmentation(progress: Progress | None = None) -> Path:
    return fetch_model(REPOSITORY, [MODEL_FILE], progress) / MODEL_FILE


def windows_of(samples: np.ndarray) -> list[Span]:
    last_ms = max(0, len(samples) // SAMPLES_PER_MS - WINDOW_MS)
    return [Span(at, at + WINDOW_MS) for at in (*range(0, last_ms, STEP_MS), last_ms)]


def activity_of(sound: np.ndarray) -> np.ndarray:
    """By frame, the probability that each local speaker is speaking. Takes one core."""
    if _found_ahead and (found := _found_ahead.pop(_digest(sound), None)) is not None:
        return found
    sound = np.pad(sound, (0, max(0, SHORTEST_WINDOW_MS * SAMPLES_PER_MS - len(sound))))
    (log_probabilities,) = _session().run(None, {"input_values": sound[None, None].astype("f4")})
    return np.exp(log_probabilities[0]) @ SPEAKERS_OF_CLASS


@contextmanager
def head_start(samples: np.ndarray) -> Iterator[None]:
    """Works through the windows on a second core, while the caller is busy on the first."""
    _found_ahead.clear()
    if os.environ.get("OMP_NUM_THREADS") == "1" or not cached_folder(REPOSITORY, [MODEL_FILE]):
        yield
        return
    _session()  # here, since two threads that import at once can deadlock
    is_over = threading.Event()

    def work() -> None:
        for window in windows_of(samples):
            if is_over.is_set():
                return
            sound = cut(samples, window)
            _found_ahead[_digest(sound)] = activity_of(sound)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(work)
        try:
            yield
        finally:
            is_over.set()


def _digest(sound: np.ndarray) -> bytes:
    return hashlib.sha256(sound.tobytes()).digest()


@cache
def _session() -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(fetch_segmentation(), options, ["CPUExecutionProvider"])
