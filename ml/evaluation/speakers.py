"""Scores the separation of voices, on artificial conversations and on lone speakers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from ml.audio.windows import SAMPLES_PER_MS
from ml.evaluation.statistics import Figure, ratio, resampled
from ml.speakers.encoder import voiceprints, word_states
from ml.speakers.segmentation import local_speakers
from ml.speakers.separation import separate
from ml.training import conditions
from ml.training.cache import Cache
from ml.training.examples import seeded
from ml.training.speakers import speech
from ml.training.speakers.conversations import conversation, in_a_room, monologue
from ml.training.speakers.speech import Group, Person, Speech

# The first speaker's share of the words.
SHARES = (0.1, 0.9, 0.2, 0.8, 0.35, 0.65, 0.5)
THREE_SHARES = (0.5, 0.3, 0.2)
# Fewer make too short a conversation.
LEAST_CLIPS = 6
FAR_GAIN = 0.35


@dataclass(frozen=True, slots=True, eq=False)
class Outcome:
    speaker: str
    truth: np.ndarray
    found: np.ndarray
    # What is found when the number of people is given.
    told: np.ndarray
    # The first word of each planted stutter.
    stutters: list[int]

    @property
    def right(self) -> np.ndarray:
        """By word, once each voice found is matched to at most one person."""
        table = np.zeros((self.found.max() + 1, self.truth.max() + 1))
        np.add.at(table, (self.found, self.truth), 1)
        person = np.full(len(table), -1)
        voices, people = linear_sum_assignment(table, maximize=True)
        person[voices] = people
        return person[self.found] == self.truth

    @property
    def least_share(self) -> float:
        return np.bincount(self.truth).min() / len(self.truth)


def evaluate_speakers(data: Path, cache: Cache, seed: int) -> dict:
    """On speakers of the scored folds only, whom no weight or threshold was fitted to."""
    readers, learners, aligned, podcasts = (
        [person for person in people(data, cache) if person.is_scored]
        for people in (
            speech.readers,
            speech.learners,
            speech.fluent_learners,
            speech.podcast_speakers,
        )
    )
    children, adults = _of(learners, Group.CHILD), _of(learners, Group.ADULT)
    talkers = list({each.name: each for each in podcasts if len(each.rows) >= LEAST_CLIPS}.values())
    rng = seeded(seed, "speakers")
    adult_with_child = [*_talks(rng, children, adults), *_talks(rng, children, adults)]
    conversations = {
        "adult_with_child": adult_with_child,
        "adult_with_child_least_share_10": _sharing(adult_with_child, 0, 0.15),
        "adult_with_child_least_share_20": _sharing(adult_with_child, 0.15, 0.27),
        "adult_with_child_least_share_35_to_50": _sharing(adult_with_child, 0.27, 1),
        "adult_with_child_planted": _talks(rng, _of(aligned, Group.CHILD), adults, planted=True),
        "two_readers_planted": _talks(rng, readers[::2], readers[1::2], planted=True),
        "two_adult_learners": _talks(rng, adults[::2], adults[1::2]),
        "two_children": _talks(rng, children[::2], children[1::2]),
        "two_adults_who_stutter": _talks(rng, talkers[::2], talkers[1::2]),
        "child_with_two_adults": _talks(rng, children[::3], adults[::2], adults[1::2]),
    }
    alone = {
        "readers": _monologues(rng, readers),
        "children": _monologues(rng, children),
        "adult_learners": _monologues(rng, adults),
        "planted": _monologues(rng, readers + aligned, planted=True),
        "children_who_move_away": (_outcome(each, _moving(each, rng)) for each in children),
        "stuttering_clips_joined": _monologues(rng, [p for p in podcasts if len(p.rows) > 2]),
        "stuttering_clips": (
            _outcome(each, replace(clip, voices=(0,) * len(clip.spans)))
            for each in podcasts
            for clip in each.utterances
        ),
    }
    return {
        "conversations": {name: _scores(list(each)) for name, each in conversations.items()},
        "alone": {name: _scores(list(each)) for name, each in alone.items()},
    }


def _of(people: list[Person], group: Group) -> list[Person]:
    return [person for person in people if person.group is group]


def _sharing(outcomes: list[Outcome], above: float, most: float) -> list[Outcome]:
    return [outcome for outcome in outcomes if above < outcome.least_share <= most]


def _outcome(person: Person, made: Speech) -> Outcome:
    voices = partial(
        separate,
        voiceprints(word_states(made.samples, made.spans)),
        made.spans,
        made.together,
        local=local_speakers(made.samples, made.spans),
    )
    found, told = voices(), voices(people=max(made.voices) + 1)
    stutters = [first for first, _ in made.together]
    return Outcome(person.name, np.array(made.voices), np.array(found), np.array(told), stutters)


def _said(person: Person, rng: np.random.Generator, planted: bool = False) -> Speech:
    utterances = person.stuttered(rng) if planted else person.utterances
    return monologue([utterances[index] for index in rng.permutation(len(utterances))], rng)


def _talks(
    rng: np.random.Generator, firsts: list[Person], *others: list[Person], planted: bool = False
) -> Iterator[Outcome]:
    """Each of `firsts`, who alone may have planted stutters, with one of each other list."""
    if not all(others):
        return
    for number, index in enumerate(rng.permutation(len(firsts))):
        partners = [_said(people[number % len(people)], rng) for people in others]
        share = SHARES[number % len(SHARES)]
        shares = [share, 1 - share] if len(others) == 1 else rng.permutation(THREE_SHARES).tolist()
        made = conversation([_said(firsts[index], rng, planted), *partners], shares, rng)
        yield _outcome(firsts[index], in_a_room(made, rng))


def _monologues(
    rng: np.random.Generator, people: Sequence[Person], planted: bool = False
) -> Iterator[Outcome]:
    """Every third is put in a room; the rest are as recorded, where small differences show most."""
    for number, person in enumerate(people):
        made = _said(person, rng, planted)
        yield _outcome(person, made if number % 3 else in_a_room(made, rng))


def _moving(person: Person, rng: np.random.Generator) -> Speech:
    """Near the microphone for the first half, and quieter and echoing for the second."""
    made = _said(person, rng)
    near, far = np.split(made.samples, [made.spans[len(made.spans) // 2].start_ms * SAMPLES_PER_MS])
    samples = np.concatenate([near, FAR_GAIN * conditions.echo(far, rng)])
    return replace(made, samples=conditions.noise(samples, rng, 30).astype(np.float32))


def _scores(outcomes: list[Outcome]) -> dict:
    def share(marks: Iterable[np.ndarray]) -> Figure:
        rows = zip(outcomes, marks, strict=True)
        return resampled(((each.speaker, (mark.sum(), mark.size)) for each, mark in rows), ratio)

    extra_voices = [each.found.max() - each.truth.max() for each in outcomes]
    return {
        "recordings": len(outcomes),
        "words": sum(len(each.truth) for each in outcomes),
        "too_many_voices": sum(int(extra > 0) for extra in extra_voices),
        "too_few_voices": sum(int(extra < 0) for extra in extra_voices),
        "words_right": share(each.right for each in outcomes),
        "words_right_if_told": share(replace(each, found=each.told).right for each in outcomes),
        "stutters_right": share(each.right[each.stutters] for each in outcomes),
    }
