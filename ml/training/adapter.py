"""Trains the decoder's adapter on verbatim transcripts."""

import re
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ml.asr.adapter import Adapter
from ml.asr.decoder import Decoder
from ml.asr.whisper import Weights
from ml.training.cache import Cache
from ml.training.example import Example
from ml.training.fitting import batches, fit, padded

BATCH_FRAMES = 1300
LEARNING_RATE = 1e-3
# The clips' transcripts write a few fragments, with no hyphen. Fragments are the head's to find.
_FRAGMENT = re.compile(r".*-|[^aeiouy]{1,2}")

Lesson = tuple[Tensor, list[int]]


def train_adapter(
    adapter: Adapter, examples: Sequence[Example], cache: Cache, rng: np.random.Generator
) -> None:
    """One pass over the examples, changing `adapter`."""
    decoder = Decoder(Weights.fetch(), adapter, quantised=False)
    vocabulary = decoder.vocabulary
    lessons: list[Lesson] = [
        (
            states[:, -1:].clone(),
            vocabulary.encode([word.text for word in words if not _FRAGMENT.fullmatch(word.text)]),
        )
        for example in examples
        for states, words in example.transcribed_windows(cache)
    ]
    # A word is right in either letter case, which spares the adapter from unlearning capitals.
    spellings = [vocabulary.pieces.get(token, "").lower() for token in vocabulary.outputs.tolist()]
    spelling_of_output = torch.from_numpy(np.unique(spellings, return_inverse=True)[1])
    spelling_of_token = torch.zeros(len(decoder.embeddings), dtype=torch.long)
    spelling_of_token[vocabulary.outputs] = spelling_of_output

    def loss(batch: list[Lesson]) -> Tensor:
        memory = decoder.cross_attention_memory([states for states, _ in batch])
        given, _ = padded([torch.tensor(vocabulary.prefix + tokens) for _, tokens in batch])
        wanted, mask = padded([torch.tensor([*tokens, vocabulary.end]) for _, tokens in batch])
        hidden = decoder(given, memory)[:, len(vocabulary.prefix) - 1 :]
        scores = decoder.token_scores(hidden[mask])
        is_right = spelling_of_output == spelling_of_token[wanted[mask], None]
        return (scores.logsumexp(-1) - scores.masked_fill(~is_right, -1e4).logsumexp(-1)).mean()

    steps = list(batches(lessons, lambda lesson: len(lesson[0]), BATCH_FRAMES, rng))
    fit(adapter, steps, loss, LEARNING_RATE, "adapter")
