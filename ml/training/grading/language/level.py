"""Trains the level's model. The processes learn from scores that never saw their own learner."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import Ridge

from ml.grading.gaussian_process import GaussianProcess
from ml.grading.language.features import BUCKETS, VIEWS, Profile, Reader
from ml.grading.language.level import SIZES, Ladder, LevelModel, Scorers, state_scores, tf_idf
from ml.grading.language.parser import Parser, words_of
from ml.training.cache import Cache
from ml.training.grading.language.level_examples import Learner, learners
from ml.training.grading.language.mishearing import Mishearer
from ml.training.grading.language.states import passage_means

# A term that fewer learners use says more about one of them than about a level.
FEWEST_USERS = 3
# As a share of the interviews' variance in a view.
RIDGE = 0.3
# For the encoder's standardised states, where each learner's passages weigh 1 together.
STATE_RIDGE = 300
INNER_FOLDS = 5
# To the encoder a misheard word looks like a learner's error. So each learner is also read once
# with so many words misheard at one of these rates.
MISHEARD_WORDS, MISHEARD_RATES = 240, (0.1, 0.4)
MISHEARD_SHARE = 0.3
# Other words tell beginners apart than tell the advanced apart, so each band has its own score.
BANDS = ((1, 4), (4, 6), (6, 9))
# The scores hold most of the evidence, so the plain measures count for less in the kernel.
MEASURE_WEIGHT = 0.3
LENGTH_SCALES = (3.0,)


class Trainer:
    """Holds what needs no grades, so that any subset of the learners is quick to fit."""

    def __init__(self, found: Sequence[Learner], read: Reader) -> None:
        chance = random.Random(0)
        self.levels = np.array([each.level for each in found], float)
        self.whole = [Profile.of(each.nodes, read) for each in found]
        self.profiles = [
            *(
                [Profile.of(e.nodes, read, e.stretch(size, chance)) for e in found]
                for size in SIZES[:-1]
            ),
            self.whole,
        ]
        mishear = Mishearer(word for each in found for word in words_of(each.nodes))
        self.misheard = []
        for each in found:
            words = words_of(each.nodes[each.stretch(MISHEARD_WORDS, chance)])
            heard = mishear(words, chance.uniform(*MISHEARD_RATES), chance)
            self.misheard.append(read(heard or words))
        self.rarities = np.array([_rarity(self.whole, view) for view in VIEWS])
        self.vectors = [
            tf_idf(self.whole, view, rarity)
            for view, rarity in zip(VIEWS, self.rarities, strict=True)
        ]
        # By size and view: each learner's stretch against each learner's interview.
        self.likeness = np.array(
            [
                [
                    (tf_idf(profiles, view, rarity) @ vectors.T).toarray()
                    for view, rarity, vectors in zip(
                        VIEWS, self.rarities, self.vectors, strict=True
                    )
                ]
                for profiles in self.profiles
            ]
        )

    def fit(self, rows: np.ndarray) -> LevelModel:
        scorers, scores = self.scorers(rows)
        measures = np.array([[profiles[at].measures for at in rows] for profiles in self.profiles])
        columns = np.concatenate([scores, measures], -1)
        centres, spreads = columns.mean(1), columns.std(1) + 1e-6
        spreads[:, scores.shape[-1] :] /= MEASURE_WEIGHT
        processes = [
            GaussianProcess.fit((x - centre) / spread, self.levels[rows, None], None, LENGTH_SCALES)
            for x, centre, spread in zip(columns, centres, spreads, strict=True)
        ]
        return LevelModel(scorers, Ladder(processes, centres, spreads))

    def scorers(self, rows: np.ndarray) -> tuple[Scorers, np.ndarray]:
        """With their scores, by size and learner, as they are without that learner."""
        weights, of_terms = self._by_terms(rows)
        of_states = np.empty((len(SIZES), len(rows), len(BANDS)))
        for fold in range(INNER_FOLDS):
            left_out = np.arange(len(rows)) % INNER_FOLDS == fold
            others = self._state_weights(rows[~left_out])
            of_states[:, left_out] = [
                state_scores([profiles[at] for at in rows[left_out]], others)
                for profiles in self.profiles
            ]
        scorers = Scorers(self.rarities, weights, self._state_weights(rows))
        return scorers, np.concatenate([of_terms, of_states], -1)

    def _targets(self, rows: np.ndarray) -> np.ndarray:
        return self.levels[rows, None].clip(*np.transpose(BANDS))

    def _state_weights(self, rows: np.ndarray) -> np.ndarray:
        """From passages and not whole interviews, so that a short test is scored well too."""
        groups = [*(self.whole[at].passages for at in rows), *(self.misheard[at] for at in rows)]
        counts = [*map(len, groups)]
        shares = np.repeat([1 - MISHEARD_SHARE, MISHEARD_SHARE], len(rows)) / counts
        states, targets = np.vstack(groups, dtype=float), self._targets(np.tile(rows, 2))
        spread = states.std(0)
        ridge = Ridge(STATE_RIDGE).fit(
            states / spread, targets.repeat(counts, 0), shares.repeat(counts)
        )
        return np.vstack([(ridge.coef_ / spread).T, ridge.intercept_])

    def _by_terms(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        weights, scores, targets = [], [], self._targets(rows)
        for view, vectors in enumerate(self.vectors):
            likeness = self.likeness[:, view][:, rows][:, :, rows].astype(float)
            variance = likeness[-1].diagonal().mean() - likeness[-1].mean()
            inverse = np.linalg.inv(likeness[-1] + RIDGE * variance * np.eye(len(rows)))
            # Frees the intercept from the penalty. The processes supply it again.
            inverse -= np.outer(inverse.sum(0), inverse.sum(0)) / inverse.sum()
            duals = inverse @ targets
            own_part = (likeness * inverse).sum(-1) / inverse.diagonal()
            weights.append(vectors[rows].T @ duals)
            scores.append(likeness @ duals - own_part[..., None] * duals)
        return np.array(weights), np.concatenate(scores, -1)


def _rarity(profiles: Sequence[Profile], view: str) -> np.ndarray:
    used = np.concatenate([profile.terms[view].indices for profile in profiles])
    users = np.bincount(used, minlength=BUCKETS)
    rarity = 1 + np.log((1 + len(profiles)) / (1 + users))
    return (rarity * (users >= FEWEST_USERS)).astype(np.float32)


def train_level(data: Path, parser: Parser, store: Cache) -> LevelModel:
    found = learners(data, parser, store)
    return Trainer(found, partial(passage_means, store)).fit(np.arange(len(found)))
