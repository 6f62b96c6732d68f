"""Each speaker's speech in the public corpora, with word times, to train and score on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from ml.audio.speech import find_speech
from ml.audio.windows import cut, frame_levels, levelled
from ml.training import corpora
from ml.training.cache import Cache
from ml.training.corpora import ALWAYS_TRAINED, Corpus, Row
from ml.training.forced_alignment import align
from ml.training.synthesiser import choose_stutters, plant
from ml.types import Span

STEP_MS = 10
SHORTEST_WORD_MS = 150
LONGEST_WORD_MS = 550
# Of the level of loud speech.
SILENT_BELOW = 0.04
PLANTED_PER_SYLLABLE = (0.05, 0.2)


class Group(StrEnum):
    READER = "reader"
    CHILD = "child"
    ADULT = "adult learner"
    STUTTERING = "adult who stutters"


@dataclass(frozen=True, slots=True, eq=False)
class Speech:
    """The first three fields are what `find_voices` takes; `voices` is the right answer."""

    samples: np.ndarray
    spans: tuple[Span, ...]
    together: tuple[tuple[int, int], ...] = ()
    voices: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    group: Group
    rows: Sequence[Row]
    cache: Cache

    @property
    def is_scored(self) -> bool:
        return self.rows[0].fold != ALWAYS_TRAINED

    @cached_property
    def utterances(self) -> list[Speech]:
        timed = (self._timed(row) for row in self.rows)
        return [speech for speech in timed if speech.spans]

    def stuttered(self, rng: np.random.Generator) -> list[Speech]:
        """Every row with planted stutters."""
        utterances = []
        for row in self.rows:
            samples = row.samples
            words = align(samples, row.words, self.cache)
            plan = choose_stutters(words, rng.uniform(*PLANTED_PER_SYLLABLE), rng)
            made = plant(samples, words, plan, rng)
            tokens = [(*event.extra, event.word) for event in made.events if event.word is not None]
            spans = tuple(word.span for word in made.words if word.span)
            together = tuple((min(each), max(each)) for each in tokens)
            utterances.append(Speech(levelled(made.samples), spans, together))
        return utterances

    def _timed(self, row: Row) -> Speech:
        samples = row.samples
        if self.group is Group.READER:
            spans = [word.span for word in align(samples, row.words, self.cache)]
            return Speech(levelled(samples), tuple(spans))
        samples = levelled(samples)
        times = self.cache.array("word-like", [samples.tobytes()], lambda: word_like_times(samples))
        return Speech(samples, tuple(Span(int(start), int(end)) for start, end in times))


def word_like_times(samples: np.ndarray) -> np.ndarray:
    """Starts and ends of pieces of speech about as long as words, cut where the sound dips."""
    silent = SILENT_BELOW * np.percentile(frame_levels(samples, STEP_MS), 95)
    shortest, longest = SHORTEST_WORD_MS // STEP_MS, LONGEST_WORD_MS // STEP_MS
    times = []
    for span in find_speech(samples):
        levels = frame_levels(cut(samples, span), STEP_MS)
        edges = [0]
        while len(levels) - edges[-1] > longest:
            first, last = edges[-1] + shortest, min(edges[-1] + longest, len(levels) - shortest)
            edges.append(first + int(levels[first:last].argmin()))
        for first, last in pairwise([*edges, len(levels)]):
            sounding = first + np.flatnonzero(levels[first:last] > silent)
            if len(sounding) >= shortest // 2:
                times.append(span.start_ms + STEP_MS * np.array([sounding[0], sounding[-1] + 1]))
    return np.array(times)


def readers(data: Path, cache: Cache) -> list[Person]:
    return [
        Person(row.speaker, Group.READER, [row], cache) for row in corpora.fluent_readings(data)
    ]


def learners(data: Path, cache: Cache) -> list[Person]:
    """With all their sentences, the halting ones too, whose text is not needed."""
    folder = data / Corpus.LEARNERS
    files = defaultdict(list)
    for row in corpora.read_rows(folder / "utterances.csv"):
        files[f"learner {row['speaker']}"].append(folder / row["file"])
    people = []
    for person in fluent_learners(data, cache):
        rows = [replace(person.rows[0], path=path, words=()) for path in files[person.name]]
        people.append(replace(person, rows=rows))
    return people


def fluent_learners(data: Path, cache: Cache) -> list[Person]:
    """With only the sentences that training aligns, in which stutters can be planted."""
    people = []
    for rows in corpora.by_speaker(corpora.fluent_learners(data)):
        group = Group.CHILD if rows[0].is_child else Group.ADULT
        people.append(Person(rows[0].speaker, group, rows[::2], cache))
    return people


def podcast_speakers(data: Path, cache: Cache) -> list[Person]:
    """One for each speaker in each episode, since another day brings another microphone."""
    episodes: dict[tuple[str, str], list[Row]] = {}
    for row in corpora.stuttering_clips(data):
        episodes.setdefault((row.speaker, row.path.stem.rpartition("_")[0]), []).append(row)
    return [Person(name, Group.STUTTERING, rows, cache) for (name, _), rows in episodes.items()]
