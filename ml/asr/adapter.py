"""A low-rank adapter (LoRA) that makes Whisper's decoder write what was said, stutters and all."""

import torch
from torch import Tensor, nn

from ml.asr.whisper import LAYERS, WIDTH

RANK = 8
# The adapted layers of each decoder block, with their input and output widths.
SHAPES = {
    "project": (WIDTH, 3 * WIDTH),
    "merge": (WIDTH, WIDTH),
    "ask": (WIDTH, WIDTH),
    "answer": (WIDTH, WIDTH),
    "widen": (WIDTH, 4 * WIDTH),
    "narrow": (4 * WIDTH, WIDTH),
}


class LowRank(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.randn(inputs, RANK) / (3 * inputs) ** 0.5)
        self.up = nn.Parameter(torch.zeros(RANK, outputs))

    def forward(self, x: Tensor, gate: Tensor) -> Tensor:
        return (x @ self.down * gate) @ self.up


class Adapter(nn.ModuleList):
    """New, it changes nothing."""

    def __init__(self) -> None:
        super().__init__(
            nn.ModuleDict({name: LowRank(*shape) for name, shape in SHAPES.items()})
            for _ in range(LAYERS)
        )
