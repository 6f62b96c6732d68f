"""Gaussian process regression, whose variance says how far a grade can be trusted.

scikit-learn's tunes itself on rows that it takes to be independent, but one speaker's rows are
not. Here the settings and the noise come from leaving out one whole group at a time, which has
a closed form. The noise may vary with the grade, as raters' agreement does.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.linalg import cholesky, eigh, solve_triangular

# Length scales, as multiples of the usual distance between two rows. The longest is near linear.
LENGTHS = (1.0, 3.0)
# The noise's variance, as a share of the signal's.
NOISE_SHARES = tuple(np.logspace(-3.5, 0.5, 13))
# The error is measured at this many places along the scale, each from its neighbourhood.
KNOTS = 9
KNOT_WIDTH_SDS = 0.35


@dataclass(frozen=True, eq=False)
class GaussianProcess:
    """A squared-exponential kernel. Scale the columns first: each counts by its variance."""

    rows: np.ndarray
    weights: np.ndarray
    offsets: np.ndarray
    # The length scale, then the noise share.
    settings: np.ndarray
    # For each target: predicted values, and what turns the kernel's variance there into its own.
    knots: np.ndarray
    variances: np.ndarray

    @classmethod
    def fit(
        cls,
        features: np.ndarray,
        targets: np.ndarray,
        groups: Sequence[Hashable] | None = None,
        lengths: Sequence[float] = LENGTHS,
        judged_by: np.ndarray | None = None,
    ) -> "GaussianProcess":
        """`targets` has a column for each thing to predict. `judged_by`, of the same shape, is
        what the intervals must cover, where the targets are a smoother form of it."""
        rows = features.astype(np.float16)  # as they are stored
        offsets = targets.mean(0)
        centred = targets - offsets
        names = np.arange(len(rows)) if groups is None else np.asarray(groups)
        members = [np.flatnonzero(names == name) for name in np.unique(names)]
        distances = _squared_distances(rows, rows)
        trials = []
        for length in np.multiply(lengths, np.sqrt(distances.mean())):
            spectrum, basis = eigh(_kernel(distances, length), driver="evd")
            for noise in NOISE_SHARES:
                weights, errors, spreads = _left_out(basis, spectrum + noise, centred, members)
                trials.append((np.mean(errors**2), (length, noise), weights, errors, spreads))
        _, settings, weights, errors, spreads = min(trials, key=lambda trial: trial[0])
        predicted = targets - errors
        if judged_by is not None:
            bias = (judged_by - predicted).mean(0)
            offsets, predicted = offsets + bias, predicted + bias
            errors = judged_by - predicted
        knots, variances = _error_curves(predicted, errors**2 / spreads[:, None])
        return cls(rows, weights, offsets, np.array(settings), knots, variances)

    def predict(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Means and standard deviations, by row and target."""
        length, noise = self.settings
        likeness = _kernel(_squared_distances(features, self.rows), length)
        means = likeness @ self.weights + self.offsets
        explained = solve_triangular(self._factor, likeness.T, lower=True, check_finite=False)
        spreads = np.maximum(1 - (explained**2).sum(0), 0) + noise
        scales = [
            np.interp(*each) for each in zip(means.T, self.knots, self.variances, strict=True)
        ]
        return means, np.sqrt(spreads[:, None] * np.transpose(scales))

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        save_file({f.name: np.ascontiguousarray(getattr(self, f.name)) for f in fields(self)}, path)

    @classmethod
    def load(cls, path: Path) -> "GaussianProcess":
        return cls(**load_file(path))

    @cached_property
    def _factor(self) -> np.ndarray:
        length, noise = self.settings
        covariance = _kernel(_squared_distances(self.rows, self.rows), length)
        return cholesky(covariance + noise * np.eye(len(covariance)), lower=True)


def _squared_distances(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    these, those = these.astype(float), those.astype(float)
    return np.maximum((these**2).sum(1)[:, None] + (those**2).sum(1) - 2 * these @ those.T, 0)


def _kernel(squared_distances: np.ndarray, length: float) -> np.ndarray:
    return np.exp(-squared_distances / (2 * length**2))


def _left_out(
    basis: np.ndarray, spectrum: np.ndarray, targets: np.ndarray, members: Sequence[np.ndarray]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The weights, and each row's error and variance when its group is left out."""
    weights = basis @ (basis.T @ targets / spectrum[:, None])
    errors, spreads = np.empty_like(targets, float), np.empty(len(targets))
    for group in members:
        covariance = np.linalg.inv((basis[group] / spectrum) @ basis[group].T)
        errors[group], spreads[group] = covariance @ weights[group], covariance.diagonal()
    return weights, errors, spreads


def _error_curves(predicted: np.ndarray, ratios: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each target, a smooth mean of `ratios` along its predictions."""
    low, high = np.quantile(predicted, [0.02, 0.98], axis=0)
    knots = np.linspace(low, high, KNOTS)
    apart = (predicted[:, None] - knots) / (KNOT_WIDTH_SDS * predicted.std(0) + 1e-9)
    nearness = np.exp(-(apart**2) / 2)
    return knots.T, ((nearness * ratios[:, None]).sum(0) / nearness.sum(0)).T
