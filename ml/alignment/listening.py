"""One pass over the recording, which keeps the phone model's scores for the alignment."""

from collections.abc import Sequence

import numpy as np

from ml.asr.encoder import FRAME_MS, FRAME_SAMPLES
from ml.asr.graph import BLANK
from ml.asr.phones import SYMBOLS
from ml.asr.recogniser import HeardWord, Recogniser, Window
from ml.asr.transcription import Guess
from ml.engine import Engine
from ml.hearing import Hearing, hear
from ml.types import Progress

# The log probability of a phone where there is no speech.
SILENT = -20.0


def listen(
    samples: np.ndarray, engine: Engine, progress: Progress | None
) -> tuple[Hearing, np.ndarray]:
    """What was heard, and log probabilities by frame and symbol."""
    recogniser = _Keeper(engine.recogniser, len(samples) // FRAME_SAMPLES)
    return hear(samples, recogniser, engine.heads, progress=progress), recogniser.log_probs


class _Keeper(Recogniser):
    def __init__(self, loaded: Recogniser, frames: int) -> None:
        self.phones, self.encoder, self.decoder = loaded.phones, loaded.encoder, loaded.decoder
        self.log_probs = np.full((frames, len(SYMBOLS)), SILENT, np.float32)
        self.log_probs[:, BLANK] = 0

    def check(
        self,
        window: Window,
        guesses: Sequence[Guess],
        log_probs: np.ndarray,
        passage: Sequence[str] | None,
    ) -> list[HeardWord]:
        first = window.span.start_ms // FRAME_MS
        self.log_probs[first : first + len(log_probs)] = log_probs
        return super().check(window, guesses, log_probs, passage)
