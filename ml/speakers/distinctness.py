"""Judges whether two voices are two people, or one who moved or was recorded on another day."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from ml.speakers.activity import LOCAL_SPEAKERS
from ml.speakers.turns import turn_lengths

# Voices nearer than this are one. It leans high: a wrong split drops stutters from the count.
LEAST_DISTANCE = 1.15
# This many words of each turn are not trusted: a filler, a laugh or a squeal makes no voice.
UNTRUSTED_WORDS_A_TURN = 1.5
# The distance to a voice is halved if it has only this much trusted speech: some seconds, and a
# share of the whole, since in a long recording one speaker's odd moments add up.
DOUBT_SECONDS = 2.0
DOUBT_SHARE = 0.02
# A wider gap between two voices' words, in standard deviations, makes them no surer.
CLEAR_GAP = 6
# The angle and the gap grow together, so their product is damped.
DISTANCE_POWER = 2 / 3

# That doubt goes if the segmentation hears two people wherever the voices meet, and half of it
# if they meet for only this long.
HALF_HEARD_SECONDS = 2.0
# It doubles if it hears one, beyond this much, since it misses many a change of voice.
MISSED_SECONDS = 5.0
# It hears a move as another person too, so its say fades out between these cosines.
UNLIKE, ALIKE = 0.3, 0.5
# A voice is another's breaths and odd sounds if its turns average fewer words than this, and the
# segmentation parts the two in less than this share of their meetings.
SCRAP_WORDS = 2.4
LEAST_HEARD_APART = 0.2
# One voice that only follows another may be someone who moved, or a clip from another day.
NO_EXCHANGE = 0.9

# The share of a fluent speaker's words that are drafted as stuttered. A far voice is garbled into
# more, so it rises as the voice falls this far below the other.
FALSE_STUTTERS = (0.007, 0.07)
FAINTER_DB = (4, 11)
# Two voices that both stutter are far more often one person than two. Their distance shrinks with
# this power of the odds on it, down to this share.
BOTH_STUTTER_POWER = 0.5
BOTH_STUTTER = 0.35
# A far voice that comes and goes more often than this is no patient who moved, however garbled.
MOST_MOVES = 3


@dataclass(frozen=True, slots=True, eq=False)
class WordEvidence:
    """What is known of who said each word."""

    prints: np.ndarray
    seconds: np.ndarray
    # How much each counts towards the sound of its voice.
    weights: np.ndarray
    is_stuttered: np.ndarray
    levels_db: np.ndarray
    # From `local_speakers`.
    local: csr_array


def least_distinct(words: WordEvidence, voices: np.ndarray) -> tuple[float, int, int]:
    """The least distance between two voices, the smaller of them, and the voice most like it."""
    trusted = words.weights * np.maximum(1 - UNTRUSTED_WORDS_A_TURN / turn_lengths(voices), 1e-3)
    seconds = np.bincount(voices, trusted)
    means = sums_by(words.prints, trusted, voices) / seconds[:, None]
    cosines = unit(means) @ unit(means).T
    doubt = DOUBT_SECONDS + DOUBT_SHARE * words.weights.sum()
    apart, heard = np.full(cosines.shape, np.inf), np.zeros(cosines.shape)
    for one, other in combinations(range(len(means)), 2):
        pair, cosine = [one, other], cosines[one, other]
        apart[one, other] = apart[other, one] = (
            (max(1 - cosine, 0) * _gap(words, voices, means, pair)) ** DISTANCE_POWER
            * (NO_EXCHANGE if _changes(voices, pair) < 2 else 1)
            * _both_stuttering(words, voices, pair)
        )
        heard[one, other] = heard[other, one] = _heard_as_two(words, voices, pair, cosine)
    nearest, each = apart.argmin(1), np.arange(len(means))
    distances = apart.min(1) * seconds / (seconds + doubt * (1 - heard[each, nearest]))
    smaller = int(distances.argmin())
    return distances[smaller], smaller, int(nearest[smaller])


def seems_one_person(words: WordEvidence, voices: np.ndarray, pair: list[int]) -> bool:
    """Whether there is evidence for one, and not only too little for two. The smaller is first."""
    one, other = unit(sums_by(words.prints, words.weights, voices)[pair])
    parted, met = _heard_apart(words, voices, pair)
    theirs = voices == pair[0]
    turns = (1 / turn_lengths(voices))[theirs].sum()
    is_scraps = theirs.sum() < SCRAP_WORDS * turns and parted < LEAST_HEARD_APART * met
    return is_scraps or one @ other > ALIKE


def sums_by(vectors: np.ndarray, weights: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return csr_array((weights, (groups, np.arange(len(groups))))) @ vectors


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)


def _gap(words: WordEvidence, voices: np.ndarray, means: np.ndarray, pair: list[int]) -> float:
    """Few words lie between two people's; one person's shade over."""
    line = means[pair[0]] - means[pair[1]]
    theirs = np.isin(voices, pair)
    offsets = (words.prints @ line - (means @ line)[voices])[theirs]
    spread = np.sqrt(np.average(offsets**2, weights=words.weights[theirs]))
    return min(line @ line / (spread + 1e-9), CLEAR_GAP)


def _heard_as_two(words: WordEvidence, voices: np.ndarray, pair: list[int], cosine: float) -> float:
    """The segmentation's verdict, from -1 for one person to 1 for two."""
    parted, met = _heard_apart(words, voices, pair)
    as_two = np.interp(cosine, [UNLIKE, ALIKE], [1, 0]) * parted
    as_one = max(met - 2 * parted - MISSED_SECONDS, 0)
    return (as_two - as_one) / (met + HALF_HEARD_SECONDS)


def _heard_apart(words: WordEvidence, voices: np.ndarray, pair: list[int]) -> tuple[float, float]:
    """For how many seconds the segmentation parts two voices, out of those in which they meet."""
    # By voice, window and local speaker.
    said = np.array([words.local.T @ (words.seconds * (voices == each)) for each in pair])
    said = said.reshape(2, -1, LOCAL_SPEAKERS)
    totals = said.sum(2, keepdims=True)
    shared = (said / (totals + 1e-9)).min(0).sum(1)
    # No window counts for more than a second, so that many meetings outweigh one long one.
    met = totals.min(0).ravel().clip(max=1)
    return met @ (1 - shared), met.sum()


def _changes(voices: np.ndarray, pair: list[int]) -> int:
    return int(np.count_nonzero(np.diff(voices[np.isin(voices, pair)])))


def _both_stuttering(words: WordEvidence, voices: np.ndarray, pair: list[int]) -> float:
    """A factor on two voices' distance, by the odds that neither of them is fluent."""
    one, other = (voices == each for each in pair)
    louder_db = np.median(words.levels_db[one]) - np.median(words.levels_db[other])
    log_odds = min(
        _stuttering_odds(words, one, other, -louder_db),
        _stuttering_odds(words, other, one, louder_db),
    )
    factor = max(np.exp(-BOTH_STUTTER_POWER * max(log_odds, 0)), BOTH_STUTTER)
    if _changes(voices, pair) <= MOST_MOVES:
        return factor
    return np.interp(abs(louder_db), FAINTER_DB, [factor, 1])


def _stuttering_odds(
    words: WordEvidence, theirs: np.ndarray, others: np.ndarray, fainter_db: float
) -> float:
    """The log odds that a voice stutters at the rate of both together, and is not just misheard."""
    false = np.interp(fainter_db, FAINTER_DB, FALSE_STUTTERS)
    shared = max(words.is_stuttered[theirs | others].mean(), false)
    stutters = words.is_stuttered[theirs].sum()
    return stutters * np.log(shared / false) - theirs.sum() * (shared - false)
