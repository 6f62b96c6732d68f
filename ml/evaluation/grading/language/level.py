"""The level's agreement with the examiners', out of fold."""

import random
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import norm

from ml.evaluation.statistics import resampled
from ml.grading.gaussian_process import GaussianProcess
from ml.grading.language.features import VIEWS, Profile, Reader, fluency
from ml.grading.language.level import LevelModel
from ml.grading.language.parser import Parser
from ml.grading.language.scale import UNCERTAIN_SD, WORDS_PER_MINUTE, cefr
from ml.grading.language.tree_kernel import kernel, subtrees
from ml.grading.language.words import meant_words, said_once
from ml.training.cache import Cache
from ml.training.corpora import FOLDS
from ml.training.grading.language.level import LENGTH_SCALES, Trainer
from ml.training.grading.language.level_examples import Learner, learners, parsed
from ml.training.grading.language.mishearing import WORD_ERROR_RATES, Mishearer
from ml.training.grading.language.parser import joined, read_treebank
from ml.training.grading.language.states import passage_means

MINUTES = (1, 3, 5)
SHARES_REFERRED = (0, 0.1, 0.2, 0.3, 0.4, 0.5)
MISHEARD_LEARNERS = 120
NATIVE_SENTENCES = 60
WEAK, STRONG = 3, 8


def evaluate_level(data: Path, parser: Parser, store: Cache) -> dict:
    found = learners(data, parser, store)
    read = partial(passage_means, store)
    trainer = Trainer(found, read)
    chance, levels = random.Random(1), trainer.levels
    folds = np.array([each.fold for each in found])
    models = {fold: trainer.fit(np.flatnonzero(folds != fold)) for fold in FOLDS}
    samples = {
        f"{minutes} min": [
            Profile.of(each.nodes, read, each.stretch(minutes * WORDS_PER_MINUTE, chance))
            for each in found
        ]
        for minutes in MINUTES
    } | {"interview": trainer.whole}
    results = {name: _predict(models, found, profiles) for name, profiles in samples.items()}
    return {
        "learners": len(found),
        "sizes": {name: _figures(levels, *each) for name, each in results.items()},
        "referral": {name: _referral(levels, *each) for name, each in results.items()},
        "features": _by_features(found, trainer, folds, _like_natives(data, found)),
        "padding": _padding(found, models, read),
        "misheard": _misheard(found, models, parser, store),
    }


def _predict(
    models: Mapping[str, LevelModel], found: Sequence[Learner], profiles: Sequence[Profile]
) -> np.ndarray:
    """The means, and the standard deviations."""
    results = np.zeros((2, len(found)))
    for fold, model in models.items():
        if rows := [at for at, each in enumerate(found) if each.fold == fold]:
            results[:, rows] = model.predict([profiles[at] for at in rows])
    return results


def _correlation(sums: np.ndarray) -> float:
    x, y, xx, yy, xy = sums[1:] / sums[0]
    return (xy - x * y) / np.sqrt((xx - x * x) * (yy - y * y))


def _rounded(value: float | np.floating) -> float:
    return round(float(value), 3)


def _pearson(first: np.ndarray, second: np.ndarray) -> float:
    return _rounded(np.corrcoef(first, second)[0, 1])


def _figures(levels: np.ndarray, means: np.ndarray, sds: np.ndarray) -> dict:
    pairs = list(zip(levels, means, strict=True))
    rows = [(str(at), (1, x, y, x * x, y * y, x * y)) for at, (x, y) in enumerate(pairs)]
    return {
        "correlation": resampled(rows, _correlation),
        "rmse": _rounded(np.sqrt(np.mean((means - levels) ** 2))),
        "mean_sd": _rounded(sds.mean()),
        "inside_90": _rounded(np.mean(np.abs(means - levels) <= norm.ppf(0.95) * sds)),
        "same_cefr": _rounded(np.mean([cefr(x) == cefr(y) for x, y in pairs])),
        "uncertain": _rounded(np.mean(sds > UNCERTAIN_SD)),
        "mean_of_weak": _rounded(means[levels <= WEAK].mean()),
        "mean_of_strong": _rounded(means[levels >= STRONG].mean()),
    }


def _referral(levels: np.ndarray, means: np.ndarray, sds: np.ndarray) -> list[list[float]]:
    """The least certain are referred, and get the examiners' grade."""
    rank = np.argsort(np.argsort(-sds)) / len(sds)
    return [
        [share, _pearson(levels, np.where(rank < share, levels, means))]
        for share in SHARES_REFERRED
    ]


def _like_natives(data: Path, found: Sequence[Learner]) -> np.ndarray:
    """The tree kernel between each interview and some native sentences, as a feature."""
    sentences = random.Random(0).sample(read_treebank(data, "ewt"), NATIVE_SENTENCES)
    native = subtrees(joined(sentences))
    return np.log1p([[kernel(subtrees(each.nodes), native) / len(each.nodes)] for each in found])


def _by_features(
    found: Sequence[Learner], trainer: Trainer, folds: np.ndarray, trees: np.ndarray
) -> dict:
    """A process on each set of features, for whole interviews."""
    fluent = np.array([fluency(each.verbatim) for each in found])
    measures = np.array([profile.measures for profile in trainer.whole])
    length = np.log([[profile.words] for profile in trainer.whole])
    predicted: dict[str, np.ndarray] = {}
    for fold in FOLDS:
        known = folds != fold
        scorers, left_out = trainer.scorers(np.flatnonzero(known))
        scores = scorers(trainer.whole)
        scores[known] = left_out[-1]
        *views, states = np.hsplit(scores, len(VIEWS) + 1)
        tags = views[VIEWS.index("tags")]
        designs = {
            "fluency": [fluent, length],
            "part_of_speech": [tags],
            "both": [fluent, length, tags],
            "states": [states],
            "all_but_states": [*views, measures],
            "all": [scores, measures],
            "all_with_tree_kernel": [scores, measures, trees],
            "all_with_fluency": [fluent, length, scores, measures],
        }
        for name, parts in designs.items():
            x = np.hstack(parts)
            x = (x - x[known].mean(0)) / x[known].std(0)
            process = GaussianProcess.fit(
                x[known], trainer.levels[known, None], None, LENGTH_SCALES
            )
            means = predicted.setdefault(name, np.zeros(len(found)))
            means[~known] = process.predict(x[~known])[0][:, 0]
    return {name: _pearson(trainer.levels, means) for name, means in predicted.items()}


def _padding(found: Sequence[Learner], models: Mapping[str, LevelModel], read: Reader) -> dict:
    """The mean level of weak interviews, alone and run together in threes."""
    alone, together = [], []
    for fold, model in models.items():
        weak = [each.nodes for each in found if each.fold == fold and each.level == WEAK]
        for three in zip(weak[::3], weak[1::3], weak[2::3], strict=False):
            alone += [model.estimate(nodes, read).value for nodes in three]
            together.append(model.estimate(joined(three), read).value)
    return {"alone": _rounded(np.mean(alone)), "three_together": _rounded(np.mean(together))}


def _misheard(
    found: Sequence[Learner], models: Mapping[str, LevelModel], parser: Parser, store: Cache
) -> dict:
    """By word error rate, on three minutes' worth of some learners' words."""
    chance = random.Random(0)
    some = chance.sample(found, min(MISHEARD_LEARNERS, len(found)))
    levels = np.array([each.level for each in some])
    mishear = Mishearer(node.text for each in found for node in each.nodes)
    texts = [meant_words(each.verbatim)[-3 * WORDS_PER_MINUTE :] for each in some]
    figures = {}
    for rate in (0, *WORD_ERROR_RATES):
        heard = [meant_words(mishear(text, rate, chance)) if rate else text for text in texts]
        parses = parsed([*map(said_once, heard)], parser, store)
        profiles = [Profile.of(nodes, partial(passage_means, store)) for nodes in parses]
        means, sds = _predict(models, some, profiles)
        figures[str(rate)] = {
            "correlation": _pearson(levels, means),
            "bias": _rounded(np.mean(means - levels)),
            "inside_90": _figures(levels, means, sds)["inside_90"],
        }
    return figures
