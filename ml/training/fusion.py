"""Fits the fusion to candidates from heads that never met their speakers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import minimize
from scipy.special import expit, logit

from ml.acoustic.hearing import Hearing
from ml.acoustic.tracks import LABELLED_TRACKS, Track
from ml.fusion.candidate import Candidate
from ml.fusion.proposals import propose
from ml.fusion.weighing import Fusion, Scale
from ml.tagging import Tagger
from ml.text.lexicon import syllable_count
from ml.training.example import Example
from ml.training.matching import bag_of

# Where a track has few examples it stays near this: trust the head, and what was written.
UNTRAINED = Scale(
    {"head": 0.7, "written_bias": 2.0, "written_head": 0.2, "tagger": 1.0}, threshold=0.5
)
# With no real stutters to learn from. A fusion fitted to planted ones, which the head finds far
# more easily, asks too much of real ones. So the head and the words are simply trusted.
WITHOUT_REAL_STUTTERS = dict.fromkeys(
    LABELLED_TRACKS,
    Scale({"head": 0.55, "written_bias": 1.5, "written_head": 0.3, "tagger": 0.5}, threshold=0.35),
)
# Strong, or the weights learn how clips are cut, which does not hold in a whole recording.
PULL_TO_START = 15.0
# The F1 that one false event in 100 fluent syllables is judged to be worth. Four clips in five
# hold a stutter, so a threshold for their F1 alone would flag far too much of real speech.
FALSE_ALARM_COST = 0.15
THRESHOLDS = np.arange(0.2, 0.86, 0.02)
# Of thresholds this near to the best, the lowest is taken: the head is shyer in a long recording.
AS_GOOD = 0.005
FEWEST_FOR_THRESHOLD = 20


@dataclass(frozen=True, slots=True)
class Trial:
    """Something to be found, or not to be: a bag, or a candidate in fluent speech."""

    track: Track
    is_true: bool
    # The trial is flagged if any of these is counted.
    candidates: tuple[Candidate, ...]
    example: Example


def trials_of(example: Example, hearing: Hearing, tagger: Tagger) -> list[Trial]:
    """The example has bags, or else is fluent."""
    candidates = propose(hearing, tagger) if hearing.speech else []
    if example.bags:
        return [
            Trial(
                track,
                track in bag.tracks,
                tuple(
                    c for c in candidates if c.track is track and bag_of(c.event, example.bags) == n
                ),
                example,
            )
            for n, bag in enumerate(example.bags)
            for track in LABELLED_TRACKS
        ]
    return [Trial(candidate.track, False, (candidate,), example) for candidate in candidates]


def fit_fusion(trials: Sequence[Trial], examples: Sequence[Example]) -> Fusion:
    fluent_syllables = sum(
        syllable_count(word.text) for each in examples if not each.bags for word in each.words
    )
    fusion = {}
    for track in LABELLED_TRACKS:
        own = [trial for trial in trials if trial.track is track]
        scale = UNTRAINED
        if sum(trial.is_true for trial in own) >= FEWEST_FOR_THRESHOLD:
            weights = _fit_weights([trial for trial in own if trial.candidates], scale.weights)
            scale = Scale(weights, _best_threshold(own, Scale(weights, 0), fluent_syllables))
        fusion[track] = scale
    return fusion


def stricter(fusion: Fusion, log_odds: float) -> Fusion:
    return {
        track: Scale(scale.weights, round(float(expit(logit(scale.threshold) + log_odds)), 2))
        for track, scale in fusion.items()
    }


def _fit_weights(trials: Sequence[Trial], start: Mapping[str, float]) -> dict[str, float]:
    """Logistic regression in which a bag's label says only that one of its candidates is true."""
    if not trials:
        return dict(start)
    candidates = [candidate for trial in trials for candidate in trial.candidates]
    names = sorted({*start, *(name for each in candidates for name in each.evidence)})
    evidence = np.array([[each.evidence.get(name, 0.0) for name in names] for each in candidates])
    owner = np.repeat(np.arange(len(trials)), [len(trial.candidates) for trial in trials])
    is_true = np.array([trial.is_true for trial in trials])
    first = np.array([start.get(name, 0.0) for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = evidence @ weights
        # Minus the log probability that no candidate of the trial is true.
        surprise = np.bincount(owner, np.logaddexp(0, scores)) + 1e-9
        value = np.where(is_true, -np.log(-np.expm1(-surprise)), surprise)
        slope = np.where(is_true, -1 / np.expm1(surprise), 1)
        gradient = evidence.T @ (slope[owner] * expit(scores))
        away = weights - first
        return value.sum() + PULL_TO_START * away @ away / 2, gradient + PULL_TO_START * away

    fitted = minimize(loss, first, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 4) for name, weight in zip(names, fitted, strict=True)}


def _best_threshold(trials: Sequence[Trial], scale: Scale, fluent_syllables: int) -> float:
    best = np.array([max(map(scale.probability, each.candidates), default=0) for each in trials])
    flagged = best >= THRESHOLDS[:, None]
    is_true = np.array([trial.is_true for trial in trials])
    is_fluent = np.array([not trial.example.bags for trial in trials])
    found = flagged[:, ~is_fluent]
    f1 = 2 * (flagged & is_true).sum(1) / (found.sum(1) + is_true.sum())
    false_alarms = 100 * flagged[:, is_fluent].sum(1) / max(fluent_syllables, 1000)
    # Smoothed, since a few events more or less would otherwise move the threshold far.
    merit = gaussian_filter1d(f1 - FALSE_ALARM_COST * false_alarms, 2, mode="nearest")
    return round(float(THRESHOLDS[merit >= merit.max() - AS_GOOD].min()), 2)
