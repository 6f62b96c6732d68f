"""The level of a parsed sample: linear scores of its terms and states, then a Gaussian process."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_matrix, vstack
from sklearn.preprocessing import normalize

from ml.grading.gaussian_process import GaussianProcess
from ml.grading.language.features import VIEWS, Profile, Reader
from ml.grading.language.parser import Node
from ml.grading.language.scale import HIGHEST_LEVEL, LOWEST_LEVEL, Level

FILE = "level.safetensors"
# One process is trained on stretches of each of these many words, so that each knows how little
# so few words show. The last is trained on whole interviews. Other lengths lie between two.
SIZES = (20, 80, 240, 440, 1000)
# No interview is much longer, so a longer sample is judged in parts.
LONGEST_SAMPLE = 2000


def tf_idf(profiles: Sequence[Profile], view: str, rarity: np.ndarray) -> csr_matrix:
    terms = vstack([profile.terms[view] for profile in profiles], "csr")
    terms.data = (1 + np.log(terms.data)) * rarity[terms.indices]
    terms.eliminate_zeros()
    return normalize(terms)


@dataclass(frozen=True, eq=False)
class Scorers:
    """Linear models of each view and of the encoder's states, for each part of the scale."""

    # By view and bucket.
    rarities: np.ndarray
    weights: np.ndarray
    # The last row is the intercept.
    state_weights: np.ndarray

    def __call__(self, profiles: Sequence[Profile]) -> np.ndarray:
        views = zip(VIEWS, self.rarities, self.weights, strict=True)
        of_terms = [tf_idf(profiles, view, rarity) @ each for view, rarity, each in views]
        return np.hstack([*of_terms, state_scores(profiles, self.state_weights)])


def state_scores(profiles: Sequence[Profile], weights: np.ndarray) -> np.ndarray:
    return np.array([profile.states for profile in profiles]) @ weights[:-1] + weights[-1]


@dataclass(frozen=True, eq=False)
class Ladder:
    """The processes, one for each size, with the centre and spread of their columns."""

    processes: list[GaussianProcess]
    centres: np.ndarray
    spreads: np.ndarray

    def predict(self, columns: np.ndarray, words: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        means, sds = np.zeros((2, len(columns)))
        for at, process in enumerate(self.processes):
            shares = np.interp(np.log(words), np.log(SIZES), np.eye(len(SIZES))[at])
            if len(rows := np.flatnonzero(shares)):
                mean, sd = process.predict((columns[rows] - self.centres[at]) / self.spreads[at])
                means[rows] += shares[rows] * mean[:, 0]
                sds[rows] += shares[rows] * sd[:, 0]
        return means.clip(LOWEST_LEVEL, HIGHEST_LEVEL), sds


@dataclass(frozen=True, eq=False)
class LevelModel:
    scorers: Scorers
    ladder: Ladder

    def estimate(self, nodes: Sequence[Node], read: Reader) -> Level:
        parts = -(-len(nodes) // LONGEST_SAMPLE)
        edges = np.linspace(0, len(nodes), parts + 1, dtype=int)
        profiles = [Profile.of(nodes, read, slice(*edges[at : at + 2])) for at in range(parts)]
        means, sds = self.predict(profiles)
        return Level(float(means.mean()), float(sds.mean()), len(nodes))

    def predict(self, profiles: Sequence[Profile]) -> tuple[np.ndarray, np.ndarray]:
        columns = np.hstack([self.scorers(profiles), [profile.measures for profile in profiles]])
        return self.ladder.predict(columns, [profile.words for profile in profiles])

    def save(self, folder: Path) -> None:
        arrays = {
            "rarities": self.scorers.rarities.astype(np.float16),
            "weights": self.scorers.weights.astype(np.float16),
            "state_weights": self.scorers.state_weights,
            "centres": self.ladder.centres,
            "spreads": self.ladder.spreads,
        }
        save_file({name: np.ascontiguousarray(x) for name, x in arrays.items()}, folder / FILE)
        for size, process in zip(SIZES, self.ladder.processes, strict=True):
            process.save(_process_file(folder, size))

    @classmethod
    def load(cls, folder: Path) -> "LevelModel":
        arrays = load_file(folder / FILE)
        processes = [GaussianProcess.load(_process_file(folder, size)) for size in SIZES]
        ladder = Ladder(processes, arrays["centres"], arrays["spreads"])
        weights = arrays["weights"].astype(np.float32)
        return cls(Scorers(arrays["rarities"], weights, arrays["state_weights"]), ladder)


def _process_file(folder: Path, size: int) -> Path:
    return folder / f"level-{size}.safetensors"
