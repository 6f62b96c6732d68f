"""Whisper's published weights, and the parts that its encoder and decoder share.

The network is written out here because no library runs it as Hearken needs: on audio of any
length without padding to 30 s, giving inner layers, and in batches of unequal windows.
"""

import json
from functools import partial
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors import safe_open
from torch import Tensor, nn

from ml.asr.int8 import Int8Linear
from ml.downloads import fetch_model
from ml.types import Progress

REPOSITORY = "openai/whisper-small"
FILES = (
    "model.safetensors",
    "tokenizer.json",
    "preprocessor_config.json",
    "generation_config.json",
)
WIDTH = 768
HEADS = 12
LAYERS = 12


class Weights:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def fetch(cls, progress: Progress | None = None) -> "Weights":
        return cls(fetch_model(REPOSITORY, FILES, progress))

    def __getitem__(self, name: str) -> Tensor:
        # Opened for each tensor, so that the full-precision file does not stay in memory.
        with safe_open(self.folder / "model.safetensors", framework="pt") as file:
            return file.get_tensor(f"model.{name}").clone()

    def settings(self, file: str) -> dict:
        return json.loads((self.folder / file).read_bytes())

    def linear(self, *names: str, quantised: bool = True) -> nn.Module:
        """The named layers side by side, as one."""
        weight = torch.cat([self[f"{name}.weight"] for name in names])
        bias = torch.cat(
            [torch.zeros(WIDTH) if "k_proj" in name else self[f"{name}.bias"] for name in names]
        )
        return Int8Linear(weight, bias) if quantised else FrozenLinear(weight, bias)

    def norm(self, name: str) -> partial[Tensor]:
        weight, bias = self[f"{name}.weight"], self[f"{name}.bias"]
        return partial(F.layer_norm, normalized_shape=(WIDTH,), weight=weight, bias=bias)


class FrozenLinear(nn.Module):
    """Full precision, so that gradients can pass through it to an adapter."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        self.weight, self.bias = weight, bias

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight, self.bias)


def split_heads(x: Tensor) -> Tensor:
    return x.unflatten(-1, (HEADS, -1)).transpose(1, 2)


def attend(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None = None, causal: bool = False
) -> Tensor:
    mixed = F.scaled_dot_product_attention(query, key, value, mask, is_causal=causal)
    return mixed.transpose(1, 2).flatten(2)
