"""The text encoders' states for many passages, kept on disk."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

import numpy as np
import torch
from torch import Tensor

from ml.grading.language.encoder import GRAMMAR, Pretrained, TextEncoder
from ml.training.cache import Cache

PASSAGES_PER_FILE = 1000

encoder_of = cache(TextEncoder)


def word_states(
    passages: Sequence[Sequence[str]], model: Pretrained, store: Cache
) -> Iterator[Tensor]:
    def encode(some: Sequence[Sequence[str]]) -> np.ndarray:
        return torch.cat(encoder_of(model)(some)).numpy()

    for start in range(0, len(passages), PASSAGES_PER_FILE):
        some = passages[start : start + PASSAGES_PER_FILE]
        sources = [repr(model).encode(), *(" ".join(words).encode() for words in some)]
        states = store.array("words", sources, partial(encode, some))
        yield from torch.from_numpy(states).split([len(words) for words in some])


def passage_means(store: Cache, words: Sequence[str]) -> np.ndarray:
    sources = [repr(GRAMMAR).encode(), " ".join(words).encode()]
    return store.array("passages", sources, lambda: encoder_of(GRAMMAR).passage_means(words))
