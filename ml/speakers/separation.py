"""Finds who says each word: starts from too many voices, and joins all that could be one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array

from ml.speakers.encoder import voiceprints, word_states
from ml.speakers.turns import best_voices, change_costs, turn_lengths
from ml.types import Span

MOST_VOICES = 4
# More than there can be, so that one who says little starts with a voice of their own.
FIRST_VOICES = 6
# The first guess takes the square of this in time, so a long recording is sampled.
MOST_PHRASES_CLUSTERED = 1500
PHRASE_PAUSE_MS = 150
LONGEST_PHRASE_MS = 1600
REASSIGNMENTS = 2

# A longer word is a held sound, which tells no more of the voice.
LONGEST_WORD_MS = 500
# A stutter does not sound like its speaker's other words, so it has little say in what a voice is.
STUTTER_WEIGHT = 0.3
# Nor have this many words of each turn: a filler, a laugh or a squeal makes no voice by itself.
UNTRUSTED_WORDS_A_TURN = 1.5
# The distance to a voice is halved if it has only this much trusted speech: some seconds, and a
# share of the whole, since in a long recording one speaker's odd moments add up.
DOUBT_SECONDS = 2.0
DOUBT_SHARE = 0.02
# A wider gap between two voices' words, in standard deviations, makes them no surer.
CLEAR_GAP = 6
# The angle and the gap grow together, so their product is damped.
DISTANCE_POWER = 2 / 3
# Voices nearer than this are one. It leans high: a wrong split drops stutters from the count.
LEAST_DISTANCE = 1.15
# Two voices that both stutter are far more often one person than two, so they seem this much
# nearer. A voice stutters if it does so this many times, and on this share of its words.
BOTH_STUTTER = 0.5
FEWEST_STUTTERS = 2
LEAST_STUTTERED_SHARE = 0.02


@dataclass(frozen=True, slots=True, eq=False)
class _Words:
    prints: np.ndarray
    seconds: np.ndarray
    # How much each counts towards the sound of its voice.
    weights: np.ndarray
    is_stuttered: np.ndarray
    phrases: np.ndarray
    costs: np.ndarray


def find_voices(
    samples: np.ndarray,
    spans: Sequence[Span],
    together: Sequence[tuple[int, int]] = (),
    *,
    people: int | None = None,
    stuttered: Sequence[int] = (),
) -> list[int]:
    """The voice of each word, numbered from 0 by how many words the voice says.

    `samples` are mono at 16 kHz, and `spans` are the words in order. `together` holds the first
    and last word of each disfluency, which stay with one voice. Give those of a single word too,
    such as prolongations and fillers, so that they are not taken for another person.

    `stuttered` lists the words with a block, a held sound or a repeated sound.

    `people` is how many are known to speak. That many voices are kept however alike they are, so
    never guess it: 2 splits a lone speaker.
    """
    if not spans:
        return []
    prints = voiceprints(word_states(samples, spans))
    return separate(prints, spans, together, people=people, stuttered=stuttered)


def separate(
    prints: np.ndarray,
    spans: Sequence[Span],
    together: Sequence[tuple[int, int]] = (),
    *,
    people: int | None = None,
    stuttered: Sequence[int] = (),
) -> list[int]:
    seconds = np.clip([span.duration_ms for span in spans], 1, LONGEST_WORD_MS) / 1000
    weights = seconds.copy()
    for first, last in together:
        weights[first : last + 1] = STUTTER_WEIGHT * seconds[first : last + 1]
    is_stuttered = np.isin(np.arange(len(spans)), stuttered)
    words = _Words(
        prints, seconds, weights, is_stuttered, _phrases(spans), change_costs(spans, together)
    )
    voices = _reassigned(words, _first_guess(words))
    while voices.max() >= min(people or 1, MOST_VOICES):
        distance, smaller, nearest = _least_distinct(words, voices)
        if not people and distance >= LEAST_DISTANCE and voices.max() < MOST_VOICES:
            break
        voices = _reassigned(words, np.where(voices == smaller, nearest, voices))
    most_words_first = np.argsort(-np.bincount(voices), kind="stable")
    return np.argsort(most_words_first)[voices].tolist()


def _phrases(spans: Sequence[Span]) -> np.ndarray:
    """Numbers short runs of words that are probably one person's."""
    numbers, start_ms = [0], spans[0].start_ms
    for before, span in pairwise(spans):
        has_paused = span.start_ms - before.end_ms >= PHRASE_PAUSE_MS
        is_new = has_paused or span.end_ms - start_ms > LONGEST_PHRASE_MS
        numbers.append(numbers[-1] + is_new)
        start_ms = span.start_ms if is_new else start_ms
    return np.array(numbers)


def _first_guess(words: _Words) -> np.ndarray:
    phrases = _unit(_sums(words.prints, words.weights, words.phrases))
    if len(phrases) == 1:
        return words.phrases
    sample = phrases[np.random.default_rng(0).permutation(len(phrases))[:MOST_PHRASES_CLUSTERED]]
    groups = fcluster(linkage(sample, "ward"), FIRST_VOICES, "maxclust") - 1
    centres = _unit(_sums(sample, np.ones(len(sample)), groups))
    return (phrases @ centres.T).argmax(1)[words.phrases]


def _reassigned(words: _Words, voices: np.ndarray) -> np.ndarray:
    """Each word moved to the voice that suits it. A voice that is left with none is dropped."""
    voices = _renumbered(voices)
    for _ in range(REASSIGNMENTS):
        sums = _sums(words.prints, words.weights, voices)
        cosines = words.prints @ _unit(sums).T
        # A word's own phrase is left out of its voice, or any small voice would confirm itself.
        parts = _renumbered(words.phrases * FIRST_VOICES + voices)
        rest = sums[voices] - _sums(words.prints, words.weights, parts)[parts]
        cosines[np.arange(len(voices)), voices] = (words.prints * _unit(rest)).sum(1)
        voices = _renumbered(best_voices(cosines * words.seconds[:, None], words.costs))
    return voices


def _least_distinct(words: _Words, voices: np.ndarray) -> tuple[float, int, int]:
    """The least distance between two voices, the smaller of them, and the voice most like it."""
    trusted = words.weights * np.maximum(1 - UNTRUSTED_WORDS_A_TURN / turn_lengths(voices), 1e-3)
    seconds = np.bincount(voices, trusted)
    means = _sums(words.prints, trusted, voices) / seconds[:, None]
    apart = np.full((len(means), len(means)), np.inf)
    for one, other in combinations(range(len(means)), 2):
        apart[one, other] = apart[other, one] = _distance(words, voices, means, [one, other])
    enough = np.maximum(FEWEST_STUTTERS, LEAST_STUTTERED_SHARE * np.bincount(voices))
    stutters = np.bincount(voices, words.is_stuttered) >= enough
    apart[np.ix_(stutters, stutters)] *= BOTH_STUTTER
    belief = seconds / (seconds + DOUBT_SECONDS + DOUBT_SHARE * words.weights.sum())
    distances = apart.min(1) * belief
    smaller = int(distances.argmin())
    return distances[smaller], smaller, int(apart[smaller].argmin())


def _distance(words: _Words, voices: np.ndarray, means: np.ndarray, pair: list[int]) -> float:
    """Two people's words differ on the whole, and few lie between; one person's shade over."""
    one, other = _unit(means[pair])
    line = means[pair[0]] - means[pair[1]]
    theirs = np.isin(voices, pair)
    offsets = (words.prints @ line - (means @ line)[voices])[theirs]
    spread = np.sqrt(np.average(offsets**2, weights=words.weights[theirs]))
    gap = min(line @ line / (spread + 1e-9), CLEAR_GAP)
    return (max(1 - one @ other, 0) * gap) ** DISTANCE_POWER


def _sums(vectors: np.ndarray, weights: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return csr_array((weights, (groups, np.arange(len(groups))))) @ vectors


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)


def _renumbered(groups: np.ndarray) -> np.ndarray:
    return np.unique(groups, return_inverse=True)[1]
