"""One pass of Whisper's encoder, whose states serve the decoder, the phones and the head."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from ml.asr.attention import AudioAttention
from ml.asr.whisper import LAYERS, WIDTH, Weights, join_heads, split_heads

FRAME_MS = 20
FRAME_SAMPLES = 320
# Middle layers keep more of the sound; the last is what the decoder reads.
KEPT_LAYERS = (6, 9, 12)


class EncoderLayer:
    def __init__(self, weights: Weights, name: str) -> None:
        self.attention_norm = weights.norm(f"{name}.self_attn_layer_norm")
        self.project = weights.linear(*(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        self.merge = weights.linear(f"{name}.self_attn.out_proj")
        self.feed_norm = weights.norm(f"{name}.final_layer_norm")
        self.widen = weights.linear(f"{name}.fc1")
        self.narrow = weights.linear(f"{name}.fc2")

    def __call__(self, x: Tensor) -> Tensor:
        query, key, value = map(split_heads, self.project(self.attention_norm(x)).chunk(3, -1))
        x = x + self.merge(join_heads(AudioAttention(key, value)(query)))
        return x + self.narrow(F.gelu(self.widen(self.feed_norm(x))))


class Encoder:
    def __init__(self, weights: Weights) -> None:
        self.mel_filters = torch.tensor(weights.settings("preprocessor_config.json")["mel_filters"])
        self.convolutions = [
            (weights.read(f"encoder.conv{n}.weight"), weights.read(f"encoder.conv{n}.bias"))
            for n in (1, 2)
        ]
        self.positions = weights.read("encoder.embed_positions.weight")
        self.layers = weights.layers(lambda n: EncoderLayer(weights, f"encoder.layers.{n}"))
        self.final_norm = weights.norm("encoder.layer_norm")

    @torch.no_grad()
    def __call__(self, samples: np.ndarray) -> Tensor:
        """States of shape (frames, kept layers, width), in half precision to save memory."""
        frames = len(samples) // FRAME_SAMPLES
        x = self.log_mel(torch.from_numpy(samples[: frames * FRAME_SAMPLES]))[None]
        x = x.to(self.positions.device)
        for stride, (weight, bias) in enumerate(self.convolutions, start=1):
            x = F.gelu(F.conv1d(x, weight, bias, stride=stride, padding=1))
        x = x.transpose(1, 2) + self.positions[:frames]
        kept = []
        for number, layer in enumerate(self.layers, start=1):
            x = layer(x)
            if number in KEPT_LAYERS:
                kept.append(self.final_norm(x) if number == LAYERS else F.layer_norm(x, (WIDTH,)))
        return torch.stack(kept, dim=2)[0].half()

    def log_mel(self, samples: Tensor) -> Tensor:
        spectrum = torch.stft(samples, 400, 160, window=torch.hann_window(400), return_complex=True)
        mel = (self.mel_filters @ spectrum[:, :-1].abs() ** 2).clamp(min=1e-10).log10()
        return (torch.maximum(mel, mel.max() - 8) + 4) / 4
