"""A low-rank adapter (LoRA) that makes Whisper's decoder write what was said, stutters and all."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ml.asr.whisper import LAYERS, WIDTH

RANK = 8


class AdaptedLinear(NamedTuple):
    # Its key in an adapter's file. Clinics keep sets that they trained, so these cannot change.
    stored_as: str
    whisper_layers: tuple[str, ...]
    inputs: int = WIDTH
    outputs: int = WIDTH


ADAPTED = {
    "query_key_value": AdaptedLinear(
        "project", tuple(f"self_attn.{part}_proj" for part in "qkv"), outputs=3 * WIDTH
    ),
    "self_attention": AdaptedLinear("merge", ("self_attn.out_proj",)),
    "query": AdaptedLinear("ask", ("encoder_attn.q_proj",)),
    "cross_attention": AdaptedLinear("answer", ("encoder_attn.out_proj",)),
    "feed_forward_in": AdaptedLinear("widen", ("fc1",), outputs=4 * WIDTH),
    "feed_forward_out": AdaptedLinear("narrow", ("fc2",), inputs=4 * WIDTH),
}


class LowRank(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.randn(inputs, RANK) / (3 * inputs) ** 0.5)
        self.up = nn.Parameter(torch.zeros(RANK, outputs))

    def forward(self, x: Tensor, gate: Tensor) -> Tensor:
        return (x @ self.down * gate) @ self.up

    def factors(self) -> tuple[Tensor, Tensor]:
        """Their product is what it adds to the layer's weights."""
        return self.up.detach().T, self.down.detach().T


class Adapter(nn.ModuleList):
    """New, it changes nothing."""

    def __init__(self) -> None:
        super().__init__(
            nn.ModuleDict({a.stored_as: LowRank(a.inputs, a.outputs) for a in ADAPTED.values()})
            for _ in range(LAYERS)
        )

    @torch.no_grad()
    def weaken(self, share: float) -> None:
        """Leaves it this share of its effect."""
        for part in self.modules():
            if isinstance(part, LowRank):
                part.up.mul_(share)
