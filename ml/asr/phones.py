"""A small CTC model of phones on the encoder's states. It times words and checks them."""

from collections.abc import Iterable

import torch.nn.functional as F
from torch import Tensor, nn

from ml.asr.whisper import WIDTH
from ml.models.layers import Standardise, TimeBlock
from ml.text.lexicon import VOWELS, pronounce

CONSONANTS = "B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH"
# Ends a fragment, so that the model tells "b-" from the start of "ball".
CUT_OFF = "-"
SYMBOLS = {
    name: number
    for number, name in enumerate(["blank", CUT_OFF, *sorted(VOWELS), *CONSONANTS.split()])
}
CHANNELS = 128


def symbols_of(word: str) -> list[int]:
    return [SYMBOLS[phone] for phone in pronounce(word)] or [SYMBOLS["AH"]]


def fragment_symbols(word: str) -> list[int]:
    """Any broken-off attempt at the word, however far it got."""
    return [symbols_of(word)[0], SYMBOLS[CUT_OFF]]


def verbatim_symbols(words: Iterable[str]) -> list[int]:
    """A fragment takes its sound from the word that it leads to."""
    symbols: list[int] = []
    target = None
    for word in reversed(list(words)):
        if word.endswith("-"):
            symbols[:0] = fragment_symbols(target or word)
        else:
            symbols[:0], target = symbols_of(word), word
    return symbols


class PhoneModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project = Standardise(2 * WIDTH, CHANNELS)
        self.blocks = nn.ModuleList(TimeBlock(CHANNELS, dilation) for dilation in (1, 2, 4))
        self.score = nn.Linear(CHANNELS, len(SYMBOLS))

    @staticmethod
    def inputs(states: Tensor) -> Tensor:
        return states[:, 1:].flatten(1)

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        """Log probabilities of shape (batch, frames, symbols)."""
        x = F.gelu(self.project(inputs))
        for block in self.blocks:
            x = block(x, mask)
        return self.score(x).log_softmax(-1)
