"""Describes the voice in each word, from the states of Resemblyzer's network."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ml.audio.windows import SAMPLES_PER_MS
from ml.models.layers import load_network
from ml.options import PACKAGED_MODELS
from ml.types import Span

FOLDER = PACKAGED_MODELS / "voices"
ENCODER_FILE = "encoder.safetensors"
PROJECTION_FILE = "projection.safetensors"

# What the network was trained on.
FRAME_SAMPLES = 400
HOP_SAMPLES = 160
MEL_BANDS = 40
WIDTH = 256
LAYERS = 3
LONGEST_MS = 1600
# It reads power, not its logarithm, so every word is brought to one level: that of its training.
LEVEL = 0.05

VOICEPRINT_SIZE = 96
WORDS_AT_ONCE = 32


class VoiceEncoder(nn.Module):
    """The mean state of each layer, which tells more of a single word than the last state does."""

    mel_filters: Tensor

    def __init__(self) -> None:
        super().__init__()
        sizes = [MEL_BANDS] + [WIDTH] * (LAYERS - 1)
        self.layers = nn.ModuleList(nn.LSTM(size, WIDTH, batch_first=True) for size in sizes)
        self.register_buffer("mel_filters", torch.zeros(FRAME_SAMPLES // 2 + 1, MEL_BANDS))

    def forward(self, sounds: list[Tensor]) -> Tensor:
        padded = nn.utils.rnn.pad_sequence(sounds, batch_first=True)
        window = torch.hann_window(FRAME_SAMPLES)
        spectrum = torch.stft(
            padded,
            FRAME_SAMPLES,
            HOP_SAMPLES,
            window=window,
            pad_mode="constant",
            return_complex=True,
        )
        states = (spectrum.real**2 + spectrum.imag**2).mT @ self.mel_filters
        frames = torch.tensor([[len(sound) // HOP_SAMPLES] for sound in sounds])
        shares = (torch.arange(states.shape[1]) < frames) / frames
        means = []
        for layer in self.layers:
            states, _ = layer(states)
            means.append(torch.einsum("wf,wfs->ws", shares, states))
        return torch.cat(means, 1)


def new_projection() -> nn.Linear:
    return nn.Linear(LAYERS * WIDTH, VOICEPRINT_SIZE)


@cache
def _encoder() -> VoiceEncoder:
    return load_network(VoiceEncoder(), FOLDER / ENCODER_FILE)


@cache
def _projection() -> nn.Linear:
    return load_network(new_projection(), FOLDER / PROJECTION_FILE)


@torch.no_grad()
def word_states(samples: np.ndarray, spans: Sequence[Span]) -> np.ndarray:
    states = np.zeros((len(spans), LAYERS * WIDTH), np.float32)
    by_length = np.argsort([span.duration_ms for span in spans])
    for first in range(0, len(spans), WORDS_AT_ONCE):
        batch = by_length[first : first + WORDS_AT_ONCE]
        states[batch] = _encoder()([_sound(samples, spans[index]) for index in batch]).numpy()
    return states


@torch.no_grad()
def voiceprints(states: np.ndarray) -> np.ndarray:
    """Unit vectors that point the same way for words of one voice."""
    return F.normalize(_projection()(torch.from_numpy(states))).numpy()


def _sound(samples: np.ndarray, span: Span) -> Tensor:
    end_ms = min(span.end_ms, span.start_ms + LONGEST_MS)
    sound = samples[span.start_ms * SAMPLES_PER_MS : end_ms * SAMPLES_PER_MS]
    sound = np.pad(sound, (0, max(0, HOP_SAMPLES - len(sound))))
    return torch.from_numpy(sound * (LEVEL / (sound.std() + 1e-8))).float()
