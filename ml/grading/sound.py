"""Makes any recording sound like those that the grader learnt from."""

import io
from collections.abc import Sequence

import av
import numpy as np

from ml.audio.decode import SAMPLE_RATE
from ml.audio.windows import GRID_MS, SAMPLES_PER_MS
from ml.types import Span

# The learners' corpus is Opus at this rate, and the encoder's states can tell.
CORPUS_BIT_RATE = 32_000
# Kept on each side of speech. The wait before and after it says nothing of the speaker's English.
EDGE_MS = 320


def through_codec(samples: np.ndarray) -> np.ndarray:
    """Coded as the corpus was and decoded again, with its length and timing kept."""
    stored = io.BytesIO()
    with av.open(stored, "w", format="ogg") as container:
        track = container.add_stream("libopus", rate=SAMPLE_RATE, layout="mono")
        track.bit_rate = CORPUS_BIT_RATE
        frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
        frame.sample_rate = SAMPLE_RATE
        container.mux([*track.encode(frame), *track.encode(None)])
    stored.seek(0)
    resampler = av.AudioResampler("flt", rate=SAMPLE_RATE)
    with av.open(stored, "r", format="ogg") as container:
        blocks = [
            block.to_ndarray()[0]
            for coded in (*container.decode(audio=0), None)
            for block in resampler.resample(coded)
        ]
    heard = np.concatenate(blocks)[: len(samples)]
    return np.pad(heard, (0, len(samples) - len(heard)))


def with_edges(samples: np.ndarray, speech: Sequence[Span]) -> Span:
    """From a little before the first speech to a little after the last."""
    start = max(0, speech[0].start_ms - EDGE_MS)
    end = min(len(samples) // SAMPLES_PER_MS, speech[-1].end_ms + EDGE_MS)
    return Span(start // GRID_MS * GRID_MS, end // GRID_MS * GRID_MS)
