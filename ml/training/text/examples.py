"""A labelled utterance, and how a clinic's own samples become some."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from ml.counting.labels import with_labels
from ml.types import Analysis, Kind, Label, Speaker


@dataclass(frozen=True, slots=True)
class Example:
    tokens: tuple[str, ...]
    labels: tuple[Label, ...]
    # The tokens that were abandoned in a revision, where the source marks those.
    abandoned: frozenset[int] = frozenset()


def word_count(examples: Iterable[Example]) -> int:
    return sum(len(example.tokens) for example in examples)


def sample(examples: Sequence[Example], words: int, chance: random.Random) -> list[Example]:
    """Utterances drawn at random, until they hold about this many words."""
    drawn = []
    for example in chance.sample(examples, len(examples)):
        if words <= 0:
            break
        drawn.append(example)
        words -= len(example.tokens)
    return drawn


def from_analysis(analysis: Analysis) -> Iterator[Example]:
    # A prolongation that was heard, and not spelled, cannot be learnt from the words.
    events = [event for event in analysis.events if event.kind is not Kind.PROLONGATION]
    words = with_labels(analysis.words, events)
    for (_, speaker), run in groupby(words, lambda word: (word.utterance, word.speaker)):
        said = list(run)
        if speaker is Speaker.PATIENT:
            yield Example(tuple(w.text.lower() for w in said), tuple(w.label for w in said))
