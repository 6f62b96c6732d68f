"""Builds the examples from the public corpora, in each context that the models will meet."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ml.acoustic.tracks import Track
from ml.audio.windows import SAMPLES_PER_MS
from ml.text.spoken import spoken_words
from ml.training import conditions, corpora, voices
from ml.training.cache import Cache
from ml.training.corpora import ALWAYS_TRAINED, Corpus, Row
from ml.training.example import Bag, Example, Mark, Style
from ml.training.forced_alignment import AlignedWord, align
from ml.training.lifelike import plant_lifelike
from ml.training.synthesiser import Planted, choose_stutters, plant
from ml.types import Span, Word

CLIPS_JOINED = (3, 4, 5, 5)
# One host has half of all clips; joining every one of them would cost much and teach little.
MOST_JOINED_CLIPS = 520
DEGRADED_SHARE = 0.75
PLANTED_PER_SYLLABLE = (0.03, 0.15)
SENTENCES_JOINED = 3


@dataclass(frozen=True, slots=True, eq=False)
class Source:
    """A recording as its corpus has it."""

    example: Example
    # Only fluent speech is aligned.
    words: Sequence[AlignedWord] = ()
    is_child: bool = False


def seeded(seed: int, *names: object) -> np.random.Generator:
    """One generator for each thing made, so that none depends on what else is in the folder."""
    return np.random.default_rng([seed, zlib.crc32(repr(names).encode())])


def clip_examples(data: Path, seed: int) -> Iterator[Example]:
    """Each clip alone, and again among others of its speaker, mostly in some other condition."""
    for rows in corpora.by_speaker(corpora.stuttering_clips(data)):
        clips = [clip_example(row) for row in rows]
        yield from clips
        rng = seeded(seed, rows[0].speaker)
        waiting = [clips[index] for index in rng.permutation(len(clips))[:MOST_JOINED_CLIPS]]
        while waiting:
            count = rng.choice(CLIPS_JOINED)
            example, waiting = join(waiting[:count]), waiting[count:]
            yield _degraded(example, rng) if rng.random() < DEGRADED_SHARE else example


def clip_example(row: Row) -> Example:
    samples = row.samples
    tracks = frozenset(Track[label.upper()] for label in row.labels)
    bag = Bag(Span(0, len(samples) // SAMPLES_PER_MS), tracks)
    return Example(row.corpus, Style.PLAIN, row.speaker, row.fold, samples, _words(row), (bag,))


def fluent_examples(data: Path, cache: Cache, seed: int) -> Iterator[Example]:
    """Each reading as it is, and with planted stutters."""
    for row in corpora.fluent_readings(data):
        samples = row.samples
        words = align(samples, row.words, cache)
        timed = tuple(Word(word.text, span=word.span) for word in words)
        plain = Example(row.corpus, Style.PLAIN, row.speaker, row.fold, samples, timed)
        yield plain
        rng = seeded(seed, row.path.name)
        yield planted(plain, words, rng)
        if row.fold == ALWAYS_TRAINED:
            yield from (_degraded(planted(plain, words, rng), rng) for _ in range(2))
    for rows in corpora.by_speaker(corpora.fluent_learners(data)):
        yield from _learner_examples(rows, cache, seeded(seed, rows[0].speaker))


def _learner_examples(rows: list[Row], cache: Cache, rng: np.random.Generator) -> Iterator[Example]:
    plain = [
        Example(row.corpus, Style.PLAIN, row.speaker, row.fold, row.samples, _words(row))
        for row in rows
    ]
    stuttered = [
        planted(example, align(example.samples, row.words, cache), rng)
        for row, example in list(zip(rows, plain, strict=True))[::2]
    ]
    for first in range(0, len(plain), 3):
        yield replace(join(plain[first : first + 3]), style=Style.PLAIN)
    for first in range(0, len(stuttered), 2):
        example = replace(join(stuttered[first : first + 2]), style=Style.PLANTED)
        yield _degraded(example, rng, rows[0].is_child) if rng.random() < 0.3 else example


def voice_examples(data: Path, cache: Cache, seed: int) -> Iterator[Example]:
    for voice in voices.TRAINING_VOICES:
        rng = seeded(seed, voice)
        for reading in _voice_readings(data, cache, voice, rng):
            example = planted(reading.example, reading.words, rng)
            yield _degraded(example, rng) if rng.random() < DEGRADED_SHARE else example


def _voice_readings(
    data: Path, cache: Cache, voice: str, rng: np.random.Generator
) -> Iterator[Source]:
    for text in voices.hesitant_sentences(data, voices.TRAINING_VOICES[voice], rng):
        samples = voices.speak(text, voice, cache)
        plain = Example(Corpus.VOICES, Style.PLAIN, voice, ALWAYS_TRAINED, samples, ())
        yield Source(plain, align(samples, spoken_words(text), cache))


def sources(data: Path, cache: Cache, seed: int) -> Iterator[Source]:
    """Every public recording, once."""
    yield from (Source(clip_example(row)) for row in corpora.stuttering_clips(data))
    for row in (*corpora.fluent_readings(data), *corpora.fluent_learners(data)):
        plain = Example(row.corpus, Style.PLAIN, row.speaker, row.fold, row.samples, _words(row))
        yield Source(plain, align(plain.samples, row.words, cache), row.is_child)
    for voice in voices.TRAINING_VOICES:
        yield from _voice_readings(data, cache, voice, seeded(seed, voice))


def lifelike_examples(data: Path, cache: Cache, seed: int, take: int) -> Iterator[Example]:
    """The readers and learners in some room, with lifelike stutters that differ in each `take`."""
    groups = [[row] for row in corpora.fluent_readings(data)]
    for rows in corpora.by_speaker(corpora.fluent_learners(data)):
        groups.append(rows[::2][:SENTENCES_JOINED])
    return (_lifelike(rows, cache, seed, take) for rows in groups)


def _lifelike(rows: Sequence[Row], cache: Cache, seed: int, take: int) -> Example:
    rng, parts = seeded(seed, Style.LIFELIKE.value, rows[0].path.name, take), []
    for row in rows:
        plain = Example(row.corpus, Style.PLAIN, row.speaker, row.fold, row.samples, ())
        words = align(plain.samples, row.words, cache)
        parts.append(_with(plain, plant_lifelike(plain.samples, words, rng)))
    joined = join(parts)
    samples = conditions.some_room(joined.samples, rng, rows[0].is_child)
    return replace(joined, style=Style.LIFELIKE, samples=samples, degraded=True)


def join(examples: Sequence[Example]) -> Example:
    """One after another, with their labels moved to match."""
    samples: list[np.ndarray] = []
    joined = replace(examples[0], style=Style.JOINED, words=(), bags=(), marks=(), events=())
    for example in examples:
        start_ms, first = sum(map(len, samples)) // SAMPLES_PER_MS, len(joined.words)
        samples.append(example.samples[: example.duration_ms * SAMPLES_PER_MS])

        def moved(span: Span, by: int = start_ms) -> Span:
            return Span(span.start_ms + by, span.end_ms + by)

        words = (replace(word, span=word.span and moved(word.span)) for word in example.words)
        events = (
            replace(
                event,
                word=None if event.word is None else first + event.word,
                extra=tuple(first + index for index in event.extra),
                span=event.span and moved(event.span),
            )
            for event in example.events
        )
        joined = replace(
            joined,
            words=(*joined.words, *words),
            events=(*joined.events, *events),
            bags=(*joined.bags, *(Bag(moved(bag.span), bag.tracks) for bag in example.bags)),
            marks=(*joined.marks, *(Mark(mark.track, moved(mark.span)) for mark in example.marks)),
        )
    return replace(joined, samples=np.concatenate(samples))


def _words(row: Row) -> tuple[Word, ...]:
    return tuple(map(Word, spoken_words(" ".join(row.words))))


def planted(
    plain: Example, words: Sequence[AlignedWord], rng: np.random.Generator, stutters: bool = True
) -> Example:
    plan = choose_stutters(words, rng.uniform(*PLANTED_PER_SYLLABLE), rng) if stutters else {}
    return _with(plain, plant(plain.samples, words, plan, rng))


def _with(plain: Example, made: Planted) -> Example:
    return replace(
        plain,
        style=Style.PLANTED,
        samples=made.samples,
        words=made.words,
        events=made.events,
        marks=made.marks,
    )


def _degraded(example: Example, rng: np.random.Generator, is_child: bool = False) -> Example:
    samples = conditions.at_random(example.samples, rng, is_child)
    return replace(example, samples=samples, degraded=True)
