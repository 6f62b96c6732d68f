"""Trains the BLSTM, with embeddings that are learnt or that start from a GloVe file."""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from pathlib import Path

import torch
from torch import Tensor

from ml.tagging.blstm import LABELS, UNKNOWN, Blstm
from ml.training.text.examples import Example
from ml.types import InputError

# The paper ran 30 epochs at 0.001. Fewer and faster ones suit a small machine.
EPOCHS = 10
LEARNING_RATE = 0.01
BATCH = 64
WORD_SIZE = 32
# Rarer words are unknown in training too, so that the network learns to read their letters.
FEWEST_USES = 3
# GloVe's files list the commonest words first.
GLOVE_WORDS = 20_000
# How many vectors there are, and their size.
WORD2VEC_HEADER = re.compile(r"\d+ \d+")


def fit_blstm(examples: Sequence[Example], seed: int, glove: Path | None = None) -> Blstm:
    torch.manual_seed(seed)
    chance = random.Random(seed)
    model = _untrained(Counter(token for each in examples for token in each.tokens), glove)
    # A batch holds utterances of one length, so nothing is padded.
    by_length: dict[int, list[tuple[Tensor, Tensor]]] = defaultdict(list)
    for example in examples:
        targets = torch.tensor([LABELS.index(label) for label in example.labels])
        by_length[len(targets)].append((model.encode(example.tokens), targets))

    optimiser = torch.optim.Adam(model.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, EPOCHS)
    mean_length = sum(len(example.tokens) for example in examples) / len(examples)
    with torch.enable_grad():
        for _ in range(EPOCHS):
            for batch in _batches(by_length, chance):
                inputs, targets = (torch.stack(part) for part in zip(*batch, strict=True))
                scores = model(inputs).flatten(0, 1)
                loss = torch.nn.functional.cross_entropy(scores, targets.flatten(), reduction="sum")
                optimiser.zero_grad()
                (loss / (BATCH * mean_length)).backward()
                optimiser.step()
            schedule.step()
    return model.eval()


def read_glove(path: Path, wanted: Set[str]) -> dict[str, list[float]]:
    """The vectors of the commonest words and of `wanted`, from lines of a word and its numbers."""
    vectors: dict[str, list[float]] = {}
    size = 0
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            if number == 1 and WORD2VEC_HEADER.fullmatch(line.strip()):
                continue
            size = size or max(0, len(line.split()) - 1)
            word, *figures = line.rstrip().rsplit(" ", max(1, size))
            if not word or (number > GLOVE_WORDS and word not in wanted):
                continue
            try:
                vectors[word] = [
                    _finite(figure) for _, figure in zip(range(size), figures, strict=True)
                ]
            except ValueError as error:
                message = f"Line {number} of {path.name} is not a word and {size} numbers."
                raise InputError(message) from error
    if not size:
        raise InputError(f"{path.name} holds no word vectors.")
    return vectors


def _finite(figure: str) -> float:
    if not math.isfinite(value := float(figure)):
        raise ValueError(figure)
    return value


def _untrained(uses: Counter[str], glove: Path | None) -> Blstm:
    common = sorted(word for word, count in uses.items() if count >= FEWEST_USES)
    if glove is None:
        return Blstm(common, WORD_SIZE)
    vectors = read_glove(glove, uses.keys())
    table = torch.tensor(list(vectors.values()))
    model = Blstm([*vectors, *(word for word in common if word not in vectors)], table.shape[1])
    with torch.no_grad():
        model.words.weight.mul_(table.std())
        model.words.weight[UNKNOWN + 1 : UNKNOWN + 1 + len(table)] = table
    return model


def _batches(
    by_length: dict[int, list[tuple[Tensor, Tensor]]], chance: random.Random
) -> list[list[tuple[Tensor, Tensor]]]:
    batches = []
    for group in by_length.values():
        chance.shuffle(group)
        batches += [group[start : start + BATCH] for start in range(0, len(group), BATCH)]
    chance.shuffle(batches)
    return batches
