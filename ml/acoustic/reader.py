"""Runs the head along a recording, window by window, as if it had all of it at once."""

import hashlib
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ml.acoustic.head import REACH, Head
from ml.acoustic.tracks import TRACK_FRAME_MS, Track
from ml.models import hardware, passes
from ml.types import Span

# The log odds of every track where there is no speech to judge.
ABSENT = -12.0
# A long silence that scores lower is a pause. Its length alone would get it counted.
FAINTEST_LONG_BLOCK = -2.5


class TrackReader:
    """Several heads' scores are averaged."""

    def __init__(self, heads: Sequence[Head], duration_ms: int) -> None:
        self.heads = heads
        self.scores = np.full((duration_ms // TRACK_FRAME_MS, len(Track)), ABSENT, np.float32)
        self._tail: Tensor | None = None
        self._end_ms = 0

    def feed(self, span: Span, inputs: Tensor) -> None:
        settled = 0
        if self._tail is not None and span.start_ms == self._end_ms:
            inputs = torch.cat([self._tail, inputs])
            # The tail's second half had no sequel when it was scored, so it is scored again.
            settled = REACH
        scores = self._score(inputs)[settled:]
        end = span.end_ms // TRACK_FRAME_MS
        self.scores[end - len(scores) : end] = scores.numpy()
        self._tail, self._end_ms = inputs[-2 * REACH :], span.end_ms

    def fill_silence(self, silence: Span, inputs: Tensor, frames: slice) -> None:
        """Gives all of a silence the score for a block that these frames of `inputs` have."""
        first, last = silence.start_ms // TRACK_FRAME_MS, silence.end_ms // TRACK_FRAME_MS
        blocks = self.scores[first:last, Track.BLOCK]
        score = self._score(inputs)[frames, Track.BLOCK].mean().item()
        blocks[blocks <= score] = score if score >= FAINTEST_LONG_BLOCK else ABSENT

    def _score(self, inputs: Tensor) -> Tensor:
        digest = hashlib.sha256(inputs.numpy().tobytes()).digest()
        return passes.once(lambda: self._mean_score(inputs), "tracks", digest)

    @torch.no_grad()
    def _mean_score(self, inputs: Tensor) -> Tensor:
        batch = inputs[None].float()
        with torch.autocast("cpu", enabled=hardware.has_bfloat16()):
            scores = torch.stack([head(batch)[0] for head in self.heads])
        return scores.float().mean(0)
