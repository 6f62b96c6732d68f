"""Makes the same speech anew for each take, so that a head does not learn it by heart.

A take has its own joins, pace, planted stutters, voices and rooms.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ml.audio.windows import GRID_MS, SAMPLES_PER_MS
from ml.training import conditions
from ml.training.corpora import Corpus
from ml.training.example import Example, Style
from ml.training.examples import Source, join, planted
from ml.training.fitting import draw, speaker_weights
from ml.training.lifelike import READING_PACE, at_pace
from ml.training.sound_edits import coloured, sped_up, stretched
from ml.types import Span, Word

# One host has half of all clips, and some speakers have one each.
MOST_SPEAKER_WEIGHT = 2.5
CLIPS_JOINED = (1, 1, 1, 2, 3, 4, 5, 5, 5)
SENTENCES_JOINED = 3
SPEEDS = (0.9, 1.18)
# A voice that is sped up by more is high enough already.
CHILDLIKE_SPEED = 1.05
CLIP_PACES = (0.75, 1.0)
CLIP_DECIBELS = 3
# How much of the fluent speech a take holds, in each form.
FLUENT_SHARES = {Style.PLAIN: 0.35, Style.PLANTED: 0.15}


def make_take(sources: Sequence[Source], rng: np.random.Generator) -> Iterator[Example]:
    clips = [source for source in sources if source.example.bags]
    drawn = draw(clips, speaker_shares([clip.example for clip in clips]), rng)
    yield from (_varied_clips(group, rng) for group in _groups(drawn, rng))
    for style, share in FLUENT_SHARES.items():
        groups = list(_groups([source for source in sources if source.words], rng))
        for group in draw(groups, np.full(len(groups), share), rng):
            yield _varied_reading(group, style, rng)


def speaker_shares(examples: Sequence[Example]) -> np.ndarray:
    """How often to draw each example of real stutters."""
    return speaker_weights([example.speaker for example in examples]).clip(max=MOST_SPEAKER_WEIGHT)


def _groups(sources: Sequence[Source], rng: np.random.Generator) -> Iterator[list[Source]]:
    """Each of one speaker, and about a window long at most."""
    by_speaker = defaultdict(list)
    for place in rng.permutation(len(sources)):
        by_speaker[sources[place].example.speaker].append(sources[place])
    for own in by_speaker.values():
        is_clips = own[0].example.corpus is Corpus.STUTTERING
        sizes = rng.choice(CLIPS_JOINED if is_clips else [SENTENCES_JOINED], len(own))
        edges = pairwise([0, *np.cumsum(sizes)])
        yield from (own[start:stop] for start, stop in edges if start < len(own))


def _varied_clips(group: Sequence[Source], rng: np.random.Generator) -> Example:
    speed = rng.uniform(*SPEEDS) if rng.random() < 0.7 else 1.0
    pace = rng.uniform(*CLIP_PACES) if rng.random() < 0.2 else None
    clips = []
    for clip in (source.example for source in group):
        # So that its sounds fall differently on the frames.
        samples = sped_up(clip.samples[rng.integers(GRID_MS * SAMPLES_PER_MS) :], speed)
        if pace:
            samples = stretched(samples, int(pace * len(samples)), grain_ms=24)
        gain = 10 ** (rng.uniform(-CLIP_DECIBELS, CLIP_DECIBELS) / 20)
        changed = replace(clip, samples=samples * gain)
        bag = replace(clip.bags[0], span=Span(0, changed.duration_ms))
        clips.append(replace(changed, bags=(bag,)))
    return _in_any_room(join(clips), rng, is_child=speed > CHILDLIKE_SPEED)


def _varied_reading(group: Sequence[Source], style: Style, rng: np.random.Generator) -> Example:
    if rng.random() < 0.4:
        pace = rng.uniform(*READING_PACE)
        group = [_quickened(source, pace) for source in group]
    parts = [
        # A synthetic voice's fillers are marked as it is planted.
        planted(source.example, source.words, rng, stutters=style is Style.PLANTED)
        if style is Style.PLANTED or source.example.corpus is Corpus.VOICES
        else replace(source.example, words=tuple(Word(w.text, span=w.span) for w in source.words))
        for source in group
    ]
    return _in_any_room(replace(join(parts), style=style), rng, group[0].is_child)


def _quickened(source: Source, pace: float) -> Source:
    samples = source.example.samples
    example = replace(source.example, samples=stretched(samples, int(pace * len(samples)), 24))
    return replace(source, example=example, words=[at_pace(word, pace) for word in source.words])


def _in_any_room(example: Example, rng: np.random.Generator, is_child: bool) -> Example:
    chance = rng.random()
    if chance < 0.35:
        samples = coloured(example.samples, rng, 5)
    elif chance < 0.6:
        samples = conditions.some_room(example.samples, rng, is_child)
    elif chance < 0.75:
        samples = conditions.muffled(example.samples, rng)
    else:
        samples = conditions.at_random(example.samples, rng, is_child)
    return replace(example, samples=samples)
