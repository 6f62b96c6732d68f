"""Frozen pretrained text encoders of the BERT family, which give a state for each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor

from ml.asr.int8 import Int8Linear
from ml.models.downloads import fetch_model
from ml.types import Progress

# With these two limits a passage fits the encoders' 512 positions.
LONGEST_PASSAGE = 120
PIECES_PER_WORD = 4
PASSAGES_PER_BATCH = 16
HEADS = 12

_USUAL_SPEECH = (
    "well i usually take the train to work but last week it didn't come so my brother drove me "
    "there and we were talking about what he wants to do when he has finished his studies"
)


@dataclass(frozen=True, slots=True)
class Pretrained:
    repository: str
    prefix: str
    # Their states are laid side by side. No layer past the last of them is loaded.
    layers: tuple[int, ...]
    first_position: int
    epsilon: float

    def fetch(self, progress: Progress | None = None) -> Path:
        return fetch_model(self.repository, ["tokenizer.json", "model.safetensors"], progress)


MEANING = Pretrained("sentence-transformers/all-MiniLM-L6-v2", "", (6,), 0, 1e-12)
MEANING_WIDTH = 384
# The middle layers hold most of the syntax.
GRAMMAR = Pretrained("FacebookAI/roberta-base", "roberta.", (6, 9), 2, 1e-5)
GRAMMAR_WIDTH = 768


class TextEncoder:
    def __init__(self, model: Pretrained) -> None:
        self.model = model
        folder = model.fetch()
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.opening, self.closing = self.tokenizer.encode("").ids
        self.weights = safe_open(folder / "model.safetensors", "pt")
        self.linears: dict[str, tuple[Tensor, Int8Linear]] = {}
        self([_USUAL_SPEECH.split()])

    @torch.no_grad()
    def __call__(self, passages: Sequence[Sequence[str]]) -> list[Tensor]:
        """For each passage, (words, width × layers). None may be empty or over the longest."""
        order = sorted(range(len(passages)), key=lambda at: len(passages[at]))
        states: dict[int, Tensor] = {}
        for start in range(0, len(order), PASSAGES_PER_BATCH):
            batch = order[start : start + PASSAGES_PER_BATCH]
            states.update(zip(batch, self._encode([passages[at] for at in batch]), strict=True))
        return [states[at] for at in range(len(passages))]

    def read(self, words: Sequence[str]) -> Tensor:
        """The states of a text of any length."""
        starts = range(0, len(words), LONGEST_PASSAGE)
        return torch.cat(self([words[start : start + LONGEST_PASSAGE] for start in starts]))

    def passage_means(self, words: Sequence[str]) -> np.ndarray:
        """A text is cut into passages of equal length, and each gives its words' mean state."""
        edges = np.linspace(0, len(words), -(-len(words) // LONGEST_PASSAGE) + 1, dtype=int)
        states = self([words[start:end] for start, end in pairwise(edges)])
        return torch.stack([each.float().mean(0) for each in states]).numpy()

    def _encode(self, passages: list[Sequence[str]]) -> list[Tensor]:
        pieces = [[self._pieces(word) for word in passage] for passage in passages]
        rows = [
            torch.tensor([self.opening, *(piece for word in words for piece in word), self.closing])
            for words in pieces
        ]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
        x, kept = self._embed(ids.clamp(min=0)), []
        for layer in range(max(self.model.layers)):
            x = self._layer(f"encoder.layer.{layer}", x, (ids >= 0)[:, None, None])
            if layer + 1 in self.model.layers:
                kept.append(x)
        return [
            torch.segment_reduce(
                states[1 : len(row) - 1], "mean", lengths=torch.tensor([*map(len, words)])
            ).half()
            for states, row, words in zip(torch.cat(kept, -1), rows, pieces, strict=True)
        ]

    def _pieces(self, word: str) -> list[int]:
        written = word.capitalize() if word.partition("'")[0] == "i" else word
        return self.tokenizer.encode(f" {written}", add_special_tokens=False).ids[:PIECES_PER_WORD]

    def _tensor(self, name: str) -> Tensor:
        return self.weights.get_tensor(self.model.prefix + name)

    def _embed(self, ids: Tensor) -> Tensor:
        positions = torch.arange(ids.shape[1]) + self.model.first_position
        x = (
            self._tensor("embeddings.word_embeddings.weight")[ids]
            + self._tensor("embeddings.position_embeddings.weight")[positions]
            + self._tensor("embeddings.token_type_embeddings.weight")[0]
        )
        return self._norm("embeddings", x)

    def _layer(self, name: str, x: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (
            self._linear(f"{name}.attention.self.{part}", x)
            .unflatten(-1, (HEADS, -1))
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        seen = F.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2).flatten(2)
        x = x + self._linear(f"{name}.attention.output.dense", seen)
        x = self._norm(f"{name}.attention.output", x)
        inner = F.gelu(self._linear(f"{name}.intermediate.dense", x))
        return self._norm(f"{name}.output", x + self._linear(f"{name}.output.dense", inner))

    def _linear(self, name: str, x: Tensor) -> Tensor:
        if name not in self.linears:
            # A few channels are always huge, and would leave the rest few of the 8 bits. The
            # first passage shows which, and part of their size is moved into the weights.
            sizes = x.abs().amax((0, 1))
            scale = sizes.clamp(min=sizes.median()) ** 0.7
            weight, bias = self._weight_and_bias(name)
            self.linears[name] = scale, Int8Linear(weight * scale, bias)
        scale, linear = self.linears[name]
        return linear(x / scale)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        weight, bias = self._weight_and_bias(f"{name}.LayerNorm")
        return F.layer_norm(x, weight.shape, weight, bias, self.model.epsilon)

    def _weight_and_bias(self, name: str) -> tuple[Tensor, Tensor]:
        return self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")
