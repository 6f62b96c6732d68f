"""What the small networks on the encoder's states share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import torch
import torch.nn.functional as F
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

Network = TypeVar("Network", bound=nn.Module)


class Standardise(nn.Module):
    """A linear layer on inputs scaled to the training data's mean and spread."""

    mean: Tensor
    spread: Tensor

    def __init__(self, inputs: int, outputs: int, dropout: float = 0.15) -> None:
        super().__init__()
        self.linear, self.dropout = nn.Linear(inputs, outputs), dropout
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("spread", torch.ones(inputs))

    def fit(self, sequences: Sequence[Tensor]) -> None:
        frames = torch.cat([sequence[::10] for sequence in sequences]).float()
        self.mean, self.spread = frames.mean(0), frames.std(0).clamp(min=1e-2)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            # Scaling the weights is far less work than scaling every frame.
            weight = self.linear.weight / self.spread
            return F.linear(x.float(), weight, self.linear.bias - (weight * self.mean).sum(1))
        # Whole channels are dropped: it is far quicker, and neighbouring frames are alike.
        scale = F.dropout(1 / self.spread.expand(len(x), 1, -1), self.dropout)
        return self.linear(x.to(torch.float32, copy=True).sub_(self.mean).mul_(scale))


class TimeBlock(nn.Module):
    """A residual convolution over time, on (batch, frames, channels)."""

    def __init__(self, channels: int, dilation: int, dropout: float = 0.1) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(channels)
        self.mix = nn.Linear(3 * channels, channels)
        self.dilation, self.dropout = dilation, dropout

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        """`mask` is false on a batch's padding, which then acts as the edge of the audio does."""
        now = self.norm(x) if mask is None else self.norm(x) * mask[..., None]
        padded = F.pad(now, (0, 0, self.dilation, self.dilation))
        around = torch.cat([padded[:, : x.shape[1]], now, padded[:, 2 * self.dilation :]], -1)
        kept = F.dropout(torch.ones_like(x[:, :1]), self.dropout, self.training)
        return x + F.gelu(self.mix(around)) * kept


def save_network(network: nn.Module, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file({name: value.half() for name, value in network.state_dict().items()}, path)


def load_network(network: Network, path: Path) -> Network:
    network.load_state_dict(load_file(path))
    return network.eval()
