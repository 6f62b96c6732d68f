"""Whisper's published weights, and the parts that its encoder and decoder share.

The network is written out here because no library runs it as Hearken needs: on audio of any
length without padding to 30 s, giving inner layers, and in batches of unequal windows.
"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch
import torch.nn.functional as F
from safetensors import safe_open
from torch import Tensor, nn

from ml.asr.int8 import Int8Linear
from ml.models.downloads import fetch_model
from ml.models.hardware import lanes_on, reuse_freed_memory, side_by_side
from ml.types import Progress

Layer = TypeVar("Layer")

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
CPU = torch.device("cpu")


class Weights:
    def __init__(self, folder: Path, device: torch.device = CPU) -> None:
        self.folder, self.device = folder, device
        reuse_freed_memory()

    @classmethod
    def fetch(cls, progress: Progress | None = None, device: torch.device = CPU) -> "Weights":
        return cls(fetch_model(REPOSITORY, FILES, progress), device)

    def read(self, name: str, dtype: torch.dtype = torch.float) -> Tensor:
        return self._mapped(name).to(self.device, dtype, copy=True)

    def _mapped(self, name: str) -> Tensor:
        # Opened for each tensor, so that the full-precision file does not stay in memory.
        with safe_open(self.folder / "model.safetensors", framework="pt") as file:
            return file.get_tensor(f"model.{name}")

    def settings(self, file: str) -> dict:
        return json.loads((self.folder / file).read_bytes())

    def linear(
        self,
        *names: str,
        quantised: bool = True,
        few_rows: bool = False,
        change: tuple[Tensor, Tensor] | None = None,
    ) -> nn.Module:
        """The named layers side by side, as one, plus the product of the two parts of `change`."""
        weight = torch.cat([self._mapped(f"{name}.weight") for name in names]).to(self.device)
        if change:
            weight.addmm_(*change)
        bias = torch.cat(
            [torch.zeros(WIDTH) if "k_proj" in n else self._mapped(f"{n}.bias") for n in names]
        )
        return linear_layer(weight, bias.to(self.device), quantised, few_rows)

    def layers(self, load: Callable[[int], Layer]) -> list[Layer]:
        return list(side_by_side(load, range(LAYERS), lanes_on(self.device)))

    def norm(self, name: str) -> partial[Tensor]:
        weight, bias = self.read(f"{name}.weight"), self.read(f"{name}.bias")
        return partial(F.layer_norm, normalized_shape=(WIDTH,), weight=weight, bias=bias)


class FrozenLinear(nn.Module):
    """Full precision: for a GPU, and so that gradients can pass through it to an adapter."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        self.weight, self.bias = weight, bias

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight, self.bias)


def linear_layer(weight: Tensor, bias: Tensor | None, quantised: bool, few_rows: bool) -> nn.Module:
    if quantised and weight.is_cpu:
        return Int8Linear(weight, bias, few_rows)
    return FrozenLinear(weight, bias)


def split_heads(x: Tensor) -> Tensor:
    return x.unflatten(-1, (HEADS, -1)).transpose(1, 2)


def join_heads(x: Tensor) -> Tensor:
    return x.transpose(1, 2).flatten(2)


def attend(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None = None, causal: bool = False
) -> Tensor:
    return join_heads(F.scaled_dot_product_attention(query, key, value, mask, is_causal=causal))
