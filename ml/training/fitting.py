"""The training loop that the three networks share."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

Item = TypeVar("Item")


def speaker_weights(speakers: Sequence[str]) -> np.ndarray:
    """A speaker counts by the square root of their examples, so that no host drowns the rest."""
    counts = Counter(speakers)
    weights = np.array([counts[speaker] ** -0.5 for speaker in speakers])
    return weights / weights.mean()


def draw(items: Sequence[Item], times: np.ndarray, rng: np.random.Generator) -> list[Item]:
    """Each item about its number of times, which need not be whole."""
    counts = np.floor(times + rng.random(len(items))).astype(int)
    return [item for item, count in zip(items, counts, strict=True) for _ in range(count)]


def batches(
    items: Sequence[Item], length: Callable[[Item], int], size: int, rng: np.random.Generator
) -> Iterator[list[Item]]:
    """Items of like length together, about `size` frames at a time, in random order."""
    groups: list[list[Item]] = [[]]
    for item in sorted(items, key=lambda item: length(item) * rng.uniform(0.92, 1.08)):
        if groups[-1] and (len(groups[-1]) + 0.5) * length(item) > size:
            groups.append([])
        groups[-1].append(item)
    return (groups[index] for index in rng.permutation(len(groups)) if groups[index])


def padded(sequences: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """The sequences as one batch, and the mask of its real frames."""
    lengths = torch.tensor([len(sequence) for sequence in sequences])
    batch = pad_sequence(list(sequences), batch_first=True)
    return batch, torch.arange(batch.shape[1]) < lengths[:, None]


def fit(
    network: nn.Module,
    steps: Sequence[list[Item]],
    loss: Callable[[list[Item]], Tensor],
    rate: float,
    name: str,
    decay: float = 0.01,
) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=decay, fused=True)
    warm_up = 1 + len(steps) // 15
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm_up, 1 - step / max(1, len(steps)))
    )
    network.train()
    recent = None
    for batch in (bar := tqdm(steps, desc=name, mininterval=5)):
        value = loss(batch)
        optimiser.zero_grad()
        value.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        recent = value.item() if recent is None else 0.97 * recent + 0.03 * value.item()
        bar.set_postfix(loss=f"{recent:.3f}", refresh=False)
    network.eval()
