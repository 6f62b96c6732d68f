"""Finds who says each word: starts from too many voices, and joins all that could be one."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array

from ml.audio.windows import cut, frame_levels
from ml.speakers.activity import LOCAL_SPEAKERS
from ml.speakers.distinctness import (
    LEAST_DISTANCE,
    WordEvidence,
    least_distinct,
    seems_one_person,
    sums_by,
    unit,
)
from ml.speakers.encoder import voiceprints, word_states
from ml.speakers.segmentation import local_speakers
from ml.speakers.turns import best_voices, change_costs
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

    `people` is how many are known to be there. No more voices are found, and one that says little
    is kept unless it sounds like the same person as another.
    """
    if not spans or people == 1:
        return [0] * len(spans)
    return separate(
        voiceprints(word_states(samples, spans)),
        spans,
        together,
        people=people,
        stuttered=stuttered,
        local=local_speakers(samples, spans),
        levels_db=word_levels_db(samples, spans),
    )


def separate(
    prints: np.ndarray,
    spans: Sequence[Span],
    together: Sequence[tuple[int, int]] = (),
    *,
    people: int | None = None,
    stuttered: Sequence[int] = (),
    local: csr_array | None = None,
    levels_db: np.ndarray | None = None,
) -> list[int]:
    seconds = np.clip([span.duration_ms for span in spans], 1, LONGEST_WORD_MS) / 1000
    weights = seconds.copy()
    for first, last in together:
        weights[first : last + 1] = STUTTER_WEIGHT * seconds[first : last + 1]
    words = WordEvidence(
        prints,
        seconds,
        weights,
        np.isin(np.arange(len(spans)), stuttered),
        np.zeros(len(spans)) if levels_db is None else levels_db,
        csr_array((len(spans), LOCAL_SPEAKERS)) if local is None else local,
    )
    phrases = _phrases(spans)
    reassigned = partial(_reassigned, words, phrases, change_costs(spans, together))
    voices = reassigned(_first_guess(words, phrases))
    while voices.max():
        distance, smaller, nearest = least_distinct(words, voices)
        if voices.max() < min(people or MOST_VOICES, MOST_VOICES) and (
            distance >= LEAST_DISTANCE
            or (people and not seems_one_person(words, voices, [smaller, nearest]))
        ):
            break
        voices = reassigned(np.where(voices == smaller, nearest, voices))
    most_words_first = np.argsort(-np.bincount(voices), kind="stable")
    return np.argsort(most_words_first)[voices].tolist()


def word_levels_db(samples: np.ndarray, spans: Sequence[Span]) -> np.ndarray:
    """Of each word's loudest moment."""
    peaks = [frame_levels(cut(samples, span)).max(initial=1e-6) for span in spans]
    return 20 * np.log10(peaks)


def _phrases(spans: Sequence[Span]) -> np.ndarray:
    """Numbers short runs of words that are probably one person's."""
    numbers, start_ms = [0], spans[0].start_ms
    for before, span in pairwise(spans):
        has_paused = span.start_ms - before.end_ms >= PHRASE_PAUSE_MS
        is_new = has_paused or span.end_ms - start_ms > LONGEST_PHRASE_MS
        numbers.append(numbers[-1] + is_new)
        start_ms = span.start_ms if is_new else start_ms
    return np.array(numbers)


def _first_guess(words: WordEvidence, phrases: np.ndarray) -> np.ndarray:
    prints = unit(sums_by(words.prints, words.weights, phrases))
    if len(prints) == 1:
        return phrases
    sample = prints[np.random.default_rng(0).permutation(len(prints))[:MOST_PHRASES_CLUSTERED]]
    groups = fcluster(linkage(sample, "ward"), FIRST_VOICES, "maxclust") - 1
    centres = unit(sums_by(sample, np.ones(len(sample)), groups))
    return (prints @ centres.T).argmax(1)[phrases]


def _reassigned(
    words: WordEvidence, phrases: np.ndarray, costs: np.ndarray, voices: np.ndarray
) -> np.ndarray:
    """Each word moved to the voice that suits it. A voice that is left with none is dropped."""
    voices = _renumbered(voices)
    for _ in range(REASSIGNMENTS):
        sums = sums_by(words.prints, words.weights, voices)
        cosines = words.prints @ unit(sums).T
        # A word's own phrase is left out of its voice, or any small voice would confirm itself.
        parts = _renumbered(phrases * FIRST_VOICES + voices)
        rest = sums[voices] - sums_by(words.prints, words.weights, parts)[parts]
        cosines[np.arange(len(voices)), voices] = (words.prints * unit(rest)).sum(1)
        voices = _renumbered(best_voices(cosines * words.seconds[:, None], costs))
    return voices


def _renumbered(groups: np.ndarray) -> np.ndarray:
    return np.unique(groups, return_inverse=True)[1]
