"""The acoustic head: for each 40 ms of audio, how likely each kind of stutter is."""

from collections.abc import Iterable

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ml.acoustic.autocorrelation import sustained_ms
from ml.acoustic.tracks import Track
from ml.asr.encoder import KEPT_LAYERS
from ml.asr.whisper import WIDTH
from ml.audio.windows import frame_levels
from ml.models.folder import ModelFolder
from ml.models.layers import Standardise, TimeBlock, load_network

CHANNELS = 96
DILATIONS = (1, 2, 4, 8, 16)
# How many frames on each side one frame's score depends on.
REACH = sum(DILATIONS)
# The distances, in frames, at which likeness is taken.
LAGS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 16, 18, 20, 23, 26)
STATE_INPUTS = len(KEPT_LAYERS) * WIDTH
SIGNAL_INPUTS = 2 + 2 * len(LAGS)


def head_inputs(states: Tensor, samples: np.ndarray) -> Tensor:
    """The encoder's states, then loudness, held sound, and likeness to nearby frames."""
    pooled = states.float().unflatten(0, (-1, 2)).mean(1)
    level = np.log10(frame_levels(samples) + 1e-3)
    held = np.log1p(sustained_ms(samples)[::2] / 100)
    signals = torch.from_numpy(np.stack([level, held], axis=1)).float()
    return torch.cat([pooled.flatten(1), signals, _likeness(pooled[:, 0])], dim=1).half()


def _likeness(frames: Tensor) -> Tensor:
    """A repeated sound is like one a little earlier or later, whoever says it."""
    frames = F.normalize(frames - frames.mean(0), dim=1)
    columns = torch.zeros(len(frames), 2, len(LAGS))
    for column, lag in enumerate(LAGS):
        alike = (frames[lag:] * frames[:-lag]).sum(1)
        columns[lag:, 0, column] = columns[:-lag, 1, column] = alike
    return columns.flatten(1)


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.states = Standardise(STATE_INPUTS, CHANNELS, dropout=0.55)
        self.signals = Standardise(SIGNAL_INPUTS, CHANNELS, dropout=0.05)
        self.blocks = nn.ModuleList(TimeBlock(CHANNELS, each, 0.25) for each in DILATIONS)
        self.score = nn.Sequential(nn.LayerNorm(CHANNELS), nn.Linear(CHANNELS, len(Track)))

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        """Log odds of shape (batch, frames, tracks)."""
        x = self.states(inputs[..., :STATE_INPUTS]) + self.signals(inputs[..., STATE_INPUTS:])
        x = F.gelu(x)
        for block in self.blocks:
            x = block(x, mask)
        return self.score(x)


def load_heads(models: ModelFolder, folds: Iterable[str]) -> tuple[Head, ...]:
    return tuple(load_network(Head(), file) for fold in folds for file in models.heads(fold))
