"""Where a recording holds speech, by Silero's detector, whose weights are in its package."""

from functools import cache
from typing import Any

import numpy as np
import torch

from ml.audio.windows import SAMPLES_PER_MS
from ml.types import Span

# Below the detector's usual 0.5: strained and held sounds score low.
SPEECH_PROBABILITY = 0.35
SHORTEST_SPEECH_MS = 120


@cache
def _detector() -> Any:
    threads = torch.get_num_threads()
    import onnxruntime
    from silero_vad import load_silero_vad

    torch.set_num_threads(threads)  # importing it leaves torch with one thread
    onnxruntime.disable_telemetry_events()
    return load_silero_vad(sequence=True)


def find_speech(samples: np.ndarray) -> list[Span]:
    detector = _detector()
    from silero_vad.sequence_vad import get_speech_timestamps_sequence

    found = get_speech_timestamps_sequence(
        samples, detector, threshold=SPEECH_PROBABILITY, min_speech_duration_ms=SHORTEST_SPEECH_MS
    )
    return [Span(span["start"] // SAMPLES_PER_MS, span["end"] // SAMPLES_PER_MS) for span in found]
