"""A piece of speech to learn from or be scored on, with whatever is known of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import torch
from torch import Tensor

from ml.acoustic.tracks import Track
from ml.audio.windows import GRID_MS, SAMPLES_PER_MS, cut, levelled, split_stretch
from ml.training.cache import Cache
from ml.training.corpora import Corpus
from ml.types import Event, Span, Word


class Style(StrEnum):
    PLAIN = "plain"
    JOINED = "joined"
    PLANTED = "planted"
    LIFELIKE = "lifelike"


@dataclass(frozen=True, slots=True)
class Bag:
    """A stretch in which these tracks occur somewhere, and the other labelled ones nowhere."""

    span: Span
    tracks: frozenset[Track]


@dataclass(frozen=True, slots=True)
class Mark:
    """Exactly where a track is on."""

    track: Track
    span: Span


@dataclass(frozen=True, eq=False)
class Example:
    """It has `bags` where events are known only roughly, and else exact `marks` and `events`."""

    corpus: Corpus
    style: Style
    speaker: str
    fold: str
    samples: np.ndarray
    words: tuple[Word, ...]
    bags: tuple[Bag, ...] = ()
    marks: tuple[Mark, ...] = ()
    events: tuple[Event, ...] = ()
    degraded: bool = False

    @property
    def duration_ms(self) -> int:
        return len(self.samples) // SAMPLES_PER_MS // GRID_MS * GRID_MS

    def windows(self, cache: Cache) -> Iterator[tuple[Span, Tensor]]:
        """Each window with its encoder states, cut as an analysis would cut it."""
        samples = levelled(self.samples)
        for window in split_stretch(samples, Span(0, self.duration_ms)):
            yield window, cache.encode(cut(samples, window))

    def states(self, cache: Cache) -> Tensor:
        return torch.cat([states for _, states in self.windows(cache)])

    def transcribed_windows(self, cache: Cache) -> Iterator[tuple[Tensor, list[Word]]]:
        """Encoder states with their words. Words with no times can't be shared among windows."""
        windows = list(self.windows(cache))
        if len(windows) == 1:
            yield windows[0][1], list(self.words)
        elif all(word.span for word in self.words):
            for window, states in windows:
                yield states, [word for word in self.words if _lies_in(word, window)]


def _lies_in(word: Word, window: Span) -> bool:
    return word.span is not None and 2 * word.span.overlap_ms(window) > word.span.duration_ms
