"""How well the scores of read sentences agree with the raters'."""

from collections.abc import Mapping, Sequence

import numpy as np

from ml.evaluation.grading.figures import agreement, correlation, mean, referral_curve
from ml.evaluation.grading.folds import Folds
from ml.evaluation.statistics import ratio, resampled
from ml.grading.evidence import Evidence
from ml.grading.joining import UNCERTAIN_TOTAL_SD, mean_scores
from ml.grading.types import Estimate, Part
from ml.training.grading.fit import fit_process
from ml.training.grading.readings import Reading

ABLATIONS = {
    "audio_and_fluency_features": ("delivery",),
    "and_agreement_with_the_text": ("delivery", "agreement"),
    "encoder_states": ("states",),
}
# As many as a test has.
SENTENCES_IN_A_TEST = 5


def scores(folds: Folds) -> dict[str, object]:
    material = folds.material
    new = {each: found for each, found in material.read.items() if material.is_new(each)}
    means, sds = folds.predict(new)
    totals = np.array([reading.marks[0] for reading in new])
    at_random = np.random.default_rng(0).random(len(new))
    return {
        "new_speakers": _by_part(folds, new),
        "all_speakers": _by_part(folds, material.read),
        "with_no_text": _by_part(folds, material.free, read_aloud=False),
        "whole_tests": _tests(list(new), means, sds),
        "referral": {
            "by_variance": referral_curve(means[:, 0], sds[:, 0], totals),
            "at_random": referral_curve(means[:, 0], at_random, totals),
        },
    }


def ablations(folds: Folds) -> dict[str, object]:
    material = folds.material
    new = [reading for reading in material.read if material.is_new(reading)]
    return {name: retrained(folds, material.read, kinds, new) for name, kinds in ABLATIONS.items()}


def retrained(
    folds: Folds, found: Mapping[Reading, Evidence], kinds: Sequence[str], scored: Sequence[Reading]
) -> dict[str, object]:
    """The correlations of a Gaussian process that is trained on just this evidence."""
    guesses: dict[Reading, np.ndarray] = {}
    for fold in folds.names:
        features = folds.scorer(fold).features
        process = fit_process(features, [p for p in found.items() if p[0].fold != fold], kinds)
        own = [reading for reading in scored if reading.fold == fold]
        means, _ = process.predict(features.of_pieces([found[each] for each in own], kinds))
        guesses |= dict(zip(own, means, strict=True))
    speakers = [reading.speaker for reading in guesses]
    guessed, true = np.array(list(guesses.values())), np.array([each.marks for each in guesses])
    return {
        part.value: correlation(speakers, guessed[:, n], true[:, n])
        for n, part in enumerate(Part)
        if part in (Part.TOTAL, Part.FLUENCY)
    }


def _by_part(
    folds: Folds, found: Mapping[Reading, Evidence], read_aloud: bool = True
) -> dict[str, object]:
    means, sds = folds.predict(found, read_aloud)
    speakers = [reading.speaker for reading in found]
    true = np.array([reading.marks for reading in found])
    parts = {
        part.value: agreement(speakers, means[:, n], sds[:, n], true[:, n])
        for n, part in enumerate(Part)
    }
    return {"sentences": len(found), "speakers": len(set(speakers)), **parts}


def _tests(readings: Sequence[Reading], means: np.ndarray, sds: np.ndarray) -> dict[str, object]:
    """Each speaker's sentences, five or more at a time, as one candidate's total."""
    speakers = np.array([reading.speaker for reading in readings])
    true = np.array([reading.marks[0] for reading in readings])
    names, rows, products = [], [], []
    for speaker in np.unique(speakers):
        own = np.flatnonzero(speakers == speaker)
        errors = (means[own, 0] - true[own]) / sds[own, 0]
        pairs = np.outer(errors, errors)[np.triu_indices(len(own), 1)]
        products.append((speaker, (pairs.sum(), len(pairs) * np.mean(errors**2))))
        for test in np.array_split(own, max(1, len(own) // SENTENCES_IN_A_TEST)):
            estimates = [
                dict(zip(Part, map(Estimate, means[n], sds[n]), strict=True)) for n in test
            ]
            total = mean_scores(estimates, [1] * len(test))[Part.TOTAL]
            names.append(speaker)
            rows.append((total.value, total.sd, true[test].mean()))
    guessed, spreads, marks = np.array(rows).T
    return {
        **agreement(names, guessed, spreads, marks),
        "shared_error": resampled(products, ratio),
        "referred_as_uncertain": mean(names, spreads > UNCERTAIN_TOTAL_SD),
        "single_sentences_referred": mean(speakers, sds[:, 0] > UNCERTAIN_TOTAL_SD),
    }
