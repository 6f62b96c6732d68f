"""The training loop of the small networks on text."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn

WEIGHT_DECAY = 0.05

Batch = TypeVar("Batch")


def descend(
    network: nn.Module, batches: Sequence[Batch], loss: Callable[[Batch], Tensor], rate: float
) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, len(batches), pct_start=0.1)
    network.train()
    for batch in batches:
        optimiser.zero_grad()
        loss(batch).backward()
        optimiser.step()
        schedule.step()
    network.eval()
