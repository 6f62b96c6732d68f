"""Trains the grammar taggers, and finds how sure each kind of note must be."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ml.grading.language.edits import EDITS, ErrorKind
from ml.grading.language.encoder import GRAMMAR
from ml.grading.language.grammar import (
    THRESHOLDS_FILE,
    EditTagger,
    Suspicion,
    suspicions,
    tagger_file,
    windows,
)
from ml.models.layers import load_network, save_network
from ml.training.cache import Cache
from ml.training.corpora import FOLDS
from ml.training.grading.language.descent import descend
from ml.training.grading.language.grammar_examples import (
    Labelled,
    planted_examples,
    tagged_examples,
)
from ml.training.grading.language.states import word_states

EPOCHS = 4
TURNS_PER_STEP = 24
LEARNING_RATE = 0.002
# Above the 0.70 that feedback must reach, since a threshold flatters the data it was chosen on.
PRECISION = 0.75
# Fewer notes than this say little of a kind's precision.
FEWEST_NOTES = 80
# A note that is likelier wrong than right is never shown, however well its kind does.
LEAST_CONFIDENCE = 0.5

_PADDING = -100


@dataclass(frozen=True, slots=True)
class Judged:
    """What a tagger suspects in a speaker it never met."""

    example: Labelled
    found: Suspicion

    @property
    def is_right(self) -> bool:
        label = self.example.labels[self.found.word]
        return label < len(EDITS) and EDITS[label].kind is self.found.kind


def states_of(examples: Sequence[Labelled], store: Cache) -> list[Tensor]:
    cut = [list(windows(example.words)) for example in examples]
    states = word_states([passage for each in cut for passage, _ in each], GRAMMAR, store)
    return [
        torch.cat([x[part] for (_, part), x in zip(each, islice(states, len(each)), strict=True)])
        for each in cut
    ]


def train_grammar(data: Path, out: Path, store: Cache) -> None:
    tagged, planted = tagged_examples(data), planted_examples(data)
    states = states_of(tagged, store)
    pairs = [*zip(tagged + planted, states + states_of(planted, store), strict=True)]
    for fold in FOLDS:
        tagger = _fit([pair for pair in pairs if pair[0].fold != fold])
        save_network(tagger, tagger_file(out, fold))
    save_thresholds(out_of_fold(tagged, states, out), out)


def save_thresholds(judged: Sequence[Judged], out: Path) -> None:
    """A kind is kept only if it passes without any one fold, so that each fold has tested it."""
    tested = [thresholds([each for each in judged if each.example.fold != fold]) for fold in FOLDS]
    chosen = {
        kind: least
        for kind, least in thresholds(judged).items()
        if all(kind in each for each in tested)
    }
    (out / THRESHOLDS_FILE).write_text(json.dumps(chosen, indent=1) + "\n", "utf-8")


def _fit(pairs: list[tuple[Labelled, Tensor]]) -> EditTagger:
    torch.manual_seed(0)
    tagger, chance = EditTagger(), random.Random(0)
    tagger.read.fit([states[1:] for _, states in pairs])
    batches = []
    for epoch in range(EPOCHS):
        # The last pass is over real errors alone, so that the probabilities are theirs.
        usable = [pair for pair in pairs if pair[0].fold or epoch < EPOCHS - 1]
        usable.sort(key=lambda pair: len(pair[1]) * chance.uniform(0.9, 1.1))
        some = [usable[at : at + TURNS_PER_STEP] for at in range(0, len(usable), TURNS_PER_STEP)]
        batches += chance.sample(some, len(some))

    def loss(batch: list[tuple[Labelled, Tensor]]) -> Tensor:
        labels = pad_sequence([torch.tensor(each.labels) for each, _ in batch], True, _PADDING)
        logits = tagger(pad_sequence([states for _, states in batch], True), labels != _PADDING)
        return F.cross_entropy(logits.transpose(1, 2), labels, reduction="sum") / len(batch)

    descend(tagger, batches, loss, LEARNING_RATE)
    return tagger


@torch.no_grad()
def out_of_fold(
    examples: Sequence[Labelled], states: Sequence[Tensor], folder: Path
) -> list[Judged]:
    taggers = {fold: load_network(EditTagger(), tagger_file(folder, fold)) for fold in FOLDS}
    return [
        Judged(example, found)
        for example, x in zip(examples, states, strict=True)
        for found in suspicions(
            example.words, taggers[example.fold](x[None])[0].softmax(-1), LEAST_CONFIDENCE
        )
    ]


def thresholds(judged: Sequence[Judged]) -> dict[str, float]:
    """The lowest confidence at which each kind is precise enough. Other kinds are left out."""
    chosen = {}
    for kind in ErrorKind:
        ranked = sorted(
            ((each.found.confidence, each.is_right) for each in judged if each.found.kind is kind),
            reverse=True,
        )
        counts = np.arange(1, len(ranked) + 1)
        precisions = np.cumsum([is_right for _, is_right in ranked]) / counts
        ends_ties = np.diff([confidence for confidence, _ in ranked], append=0) < 0
        enough = np.flatnonzero((precisions >= PRECISION) & (counts >= FEWEST_NOTES) & ends_ties)
        if len(enough):
            chosen[kind.value] = round(ranked[enough[-1]][0], 3)
    return chosen
