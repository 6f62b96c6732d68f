"""Trains the level's model. The processes learn from scores that never saw their own learner."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ml.grading.gaussian_process import GaussianProcess
from ml.grading.language.features import BUCKETS, VIEWS, Profile
from ml.grading.language.level import SIZES, Ladder, LevelModel, tf_idf
from ml.grading.language.parser import Parser
from ml.training.cache import Cache
from ml.training.grading.language.level_examples import Learner, learners

# A term that fewer learners use says more about one of them than about a level.
FEWEST_USERS = 3
# As a share of the interviews' variance in a view.
RIDGE = 0.3
# Other words tell beginners apart than tell the advanced apart, so each band has its own score.
BANDS = ((1, 4), (4, 6), (6, 9))
# The scores hold most of the evidence, so the plain measures count for less in the kernel.
MEASURE_WEIGHT = 0.3
LENGTH_SCALES = (3.0,)


class Trainer:
    """Holds what needs no grades, so that any subset of the learners is quick to fit."""

    def __init__(self, found: Sequence[Learner]) -> None:
        chance = random.Random(0)
        self.levels = np.array([each.level for each in found], float)
        self.whole = [Profile.of(each.nodes) for each in found]
        self.profiles = [
            *([Profile.of(e.nodes, e.stretch(size, chance)) for e in found] for size in SIZES[:-1]),
            self.whole,
        ]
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
        weights, scores = self.scores(rows)
        measures = np.array([[profiles[at].measures for at in rows] for profiles in self.profiles])
        columns = np.concatenate([scores, measures], -1)
        centres, spreads = columns.mean(1), columns.std(1) + 1e-6
        spreads[:, scores.shape[-1] :] /= MEASURE_WEIGHT
        processes = [
            GaussianProcess.fit((x - centre) / spread, self.levels[rows, None], None, LENGTH_SCALES)
            for x, centre, spread in zip(columns, centres, spreads, strict=True)
        ]
        return LevelModel(self.rarities, weights, Ladder(processes, centres, spreads))

    def scores(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each view's ridge weights, and by size and learner the scores without that learner."""
        weights, scores = [], []
        targets = self.levels[rows, None].clip(*np.transpose(BANDS))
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
    return Trainer(found).fit(np.arange(len(found)))
