"""The bidirectional LSTM tagger, over embeddings of each word and of its letters."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from ml.types import Label

LABELS = tuple(Label)
UNKNOWN = 0

# The paper's hidden size and dropout.
_HIDDEN = 50
_DROPOUT = 0.5
_ALPHABET = "abcdefghijklmnopqrstuvwxyz'-"
# A stutter shows at a word's start, so its first letters are embedded, each in its own place.
_LETTERS = 8
_LETTER_SIZE = 8


class Blstm(nn.Module):
    def __init__(self, vocabulary: Sequence[str], word_size: int) -> None:
        super().__init__()
        self.numbers = {word: number for number, word in enumerate(vocabulary, UNKNOWN + 1)}
        self.words = nn.Embedding(len(vocabulary) + 1, word_size)
        self.letters = nn.Embedding(len(_ALPHABET) + 1, _LETTER_SIZE)
        size = word_size + _LETTERS * _LETTER_SIZE
        self.lstm = nn.LSTM(size, _HIDDEN, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(_DROPOUT)
        self.output = nn.Linear(2 * _HIDDEN, len(LABELS))

    def encode(self, tokens: Sequence[str]) -> Tensor:
        """A row for each token: the word's number, then its letters'."""
        return torch.tensor(
            [
                [
                    self.numbers.get(token, UNKNOWN),
                    *(_ALPHABET.find(letter) + 1 for letter in token[:_LETTERS].ljust(_LETTERS)),
                ]
                for token in tokens
            ]
        )

    def forward(self, batch: Tensor) -> Tensor:
        """Scores for utterances of one length, encoded and stacked."""
        embedded = [self.words(batch[..., 0]), self.letters(batch[..., 1:]).flatten(2)]
        states, _ = self.lstm(torch.cat(embedded, -1))
        scores: Tensor = self.output(self.dropout(states))
        return scores

    @torch.inference_mode()
    def marginals(self, tokens: Sequence[str]) -> list[dict[Label, float]]:
        rows = self(self.encode(tokens)[None])[0].softmax(-1).tolist()
        return [dict(zip(LABELS, row, strict=True)) for row in rows]

    def tag(self, tokens: Sequence[str]) -> list[Label]:
        return [max(row, key=row.__getitem__) for row in self.marginals(tokens)]

    def save(self, path: Path) -> None:
        weights = {name: tensor.half() for name, tensor in self.state_dict().items()}
        save_file(weights, path, metadata={"vocabulary": json.dumps(list(self.numbers))})

    @classmethod
    def load(cls, path: Path) -> "Blstm":
        try:
            with safe_open(path, "pt") as file:
                vocabulary = json.loads(file.metadata()["vocabulary"])
                weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        except SafetensorError as error:
            raise ValueError(error) from error
        model = cls(vocabulary, weights["words.weight"].shape[1])
        model.load_state_dict(weights)
        return model.eval()
