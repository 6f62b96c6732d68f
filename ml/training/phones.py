"""Trains the phone model, on the examples whose transcripts show every sound."""

from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from ml.acoustic.tracks import Track
from ml.asr.phones import PhoneModel, verbatim_symbols
from ml.training.cache import Cache
from ml.training.example import Example
from ml.training.fitting import batches, fit, padded

BATCH_FRAMES = 1500
LEARNING_RATE = 3e-3

Lesson = tuple[Tensor, Tensor]


def train_phones(
    examples: Sequence[Example],
    cache: Cache,
    rng: np.random.Generator,
    epochs: int,
    start: PhoneModel | None = None,
) -> PhoneModel:
    lessons: list[Lesson] = [
        (
            PhoneModel.inputs(states).clone(),
            torch.tensor(verbatim_symbols(word.text for word in words), dtype=torch.long),
        )
        for example in examples
        if not any(Track.SOUND_REPETITION in bag.tracks for bag in example.bags)
        for states, words in example.transcribed_windows(cache)
    ]
    model = start or PhoneModel()
    if start is None:
        model.project.fit([inputs for inputs, _ in lessons])

    def loss(batch: list[Lesson]) -> Tensor:
        inputs, mask = padded([inputs for inputs, _ in batch])
        symbols, is_symbol = padded([symbols for _, symbols in batch])
        log_probs = model(inputs, mask).transpose(0, 1)
        total = F.ctc_loss(
            log_probs, symbols, mask.sum(1), is_symbol.sum(1), reduction="sum", zero_infinity=True
        )
        return total / is_symbol.sum().clamp(min=1)

    steps = list(batches(lessons * epochs, lambda lesson: len(lesson[0]), BATCH_FRAMES, rng))
    fit(model, steps, loss, LEARNING_RATE, "phones", decay=0.05)
    return model
