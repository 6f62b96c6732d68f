"""Grammar feedback: a small network on a frozen encoder's states picks an edit for each word."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ml.grading.language.edits import ADVICE, EDITS, LABELS, ErrorKind
from ml.grading.language.encoder import GRAMMAR, GRAMMAR_WIDTH, TextEncoder
from ml.grading.language.scale import GrammarNote
from ml.grading.language.words import message
from ml.models.layers import Standardise, TimeBlock, load_network
from ml.types import UNINTELLIGIBLE

THRESHOLDS_FILE = "grammar.json"
WINDOW_WORDS = 80
# Read on each side of a window, and not judged there.
MARGIN_WORDS = 12
# A note rests on this many words on each side.
CONTEXT_WORDS = 2
# The share of its kind's probability that one edit needs before it is offered.
SURE_OF_EDIT = 0.8
CHANNELS = 128

# A withheld name is still a noun to the words around it.
_ANY_NAME = "Alex"


class EditTagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.read = Standardise(GRAMMAR_WIDTH * len(GRAMMAR.layers), CHANNELS, dropout=0.25)
        self.block = TimeBlock(CHANNELS, 1)
        self.out = nn.Linear(CHANNELS, LABELS)

    def forward(self, states: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.out(self.block(F.gelu(self.read(states)), mask))


@dataclass(frozen=True, slots=True)
class Suspicion:
    """The likeliest kind of error at a word. `mended` would stand in the word's place."""

    word: int
    kind: ErrorKind
    confidence: float
    mended: str | None


def tagger_file(folder: Path, fold: str) -> Path:
    return folder / f"grammar-{fold}.safetensors"


def windows(words: Sequence[str]) -> Iterator[tuple[list[str], slice]]:
    """Passages for the encoder, each with the part of it that is judged."""
    named = [_ANY_NAME if word == UNINTELLIGIBLE else word for word in words]
    for start in range(0, len(words), WINDOW_WORDS):
        before = min(start, MARGIN_WORDS)
        passage = named[start - before : start + WINDOW_WORDS + MARGIN_WORDS]
        yield passage, slice(before, before + WINDOW_WORDS)


def suspicions(words: Sequence[str], chances: Tensor, floor: float) -> Iterator[Suspicion]:
    """`chances` are by word and label. Kinds less likely than `floor` are passed over."""
    for at in (chances[:, : len(EDITS)].sum(1) >= floor).nonzero()[:, 0].tolist():
        if UNINTELLIGIBLE in words[max(0, at - 1) : at + 2]:
            continue
        following = "".join(words[at + 1 : at + 2])
        options: dict[ErrorKind, list[tuple[float, str]]] = {}
        for edit, chance in zip(EDITS, chances[at].tolist(), strict=False):
            if (mended := edit.apply(words[at], following)) is not None:
                options.setdefault(edit.kind, []).append((chance, mended))
        totals = {kind: sum(chance for chance, _ in each) for kind, each in options.items()}
        kind = max(totals, key=totals.__getitem__)
        if totals[kind] >= floor:
            best, mended = max(options[kind])
            is_sure = best >= SURE_OF_EDIT * totals[kind]
            yield Suspicion(at, kind, totals[kind], mended if is_sure else None)


class GrammarChecker:
    """Averages the folds' taggers, which between them have learnt from every interview."""

    def __init__(
        self, taggers: Sequence[EditTagger], thresholds: Mapping[str, float], encoder: TextEncoder
    ) -> None:
        self.taggers, self.thresholds = taggers, thresholds
        self.encoder = encoder

    @classmethod
    def load(cls, folder: Path, encoder: TextEncoder) -> "GrammarChecker":
        files = sorted(folder.glob(tagger_file(folder, "*").name))
        taggers = [load_network(EditTagger(), file) for file in files]
        return cls(taggers, json.loads((folder / THRESHOLDS_FILE).read_bytes()), encoder)

    def check(self, verbatim: Sequence[str]) -> list[GrammarNote]:
        if not self.thresholds or not (meant := message(verbatim)):
            return []
        places, words = zip(*meant, strict=True)
        chances = torch.cat([self._chances(passage)[part] for passage, part in windows(words)])
        return [
            _note(each, words, places)
            for each in suspicions(words, chances, min(self.thresholds.values()))
            if each.confidence >= self.thresholds.get(each.kind, float("inf"))
        ]

    @torch.no_grad()
    def _chances(self, passage: list[str]) -> Tensor:
        states = self.encoder([passage])[0][None]
        return torch.cat([tagger(states).softmax(-1) for tagger in self.taggers]).mean(0)


def _note(found: Suspicion, words: Sequence[str], places: Sequence[int]) -> GrammarNote:
    at = found.word
    first, last = max(0, at - CONTEXT_WORDS), min(len(words) - 1, at + CONTEXT_WORDS)
    phrase = [*words[first:at], *(found.mended or "").split(), *words[at + 1 : last + 1]]
    written = (word.capitalize() if word.partition("'")[0] == "i" else word for word in phrase)
    return GrammarNote(
        places[at],
        found.kind.value,
        ADVICE[found.kind].format(word=words[at]),
        None if found.mended is None else " ".join(written),
        found.confidence,
        range(places[first], places[last] + 1),
    )
