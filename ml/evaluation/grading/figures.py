"""The statistics of grading, each with an interval from resampling speakers."""

from collections.abc import Iterable, Sequence

import numpy as np

from ml.evaluation.statistics import Figure, ratio, resampled
from ml.grading.types import SDS_IN_90

SHARES_REFERRED = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)


def correlation(speakers: Sequence[str], guessed: np.ndarray, true: np.ndarray) -> Figure:
    sums = np.column_stack([np.ones(len(true)), guessed, true, guessed**2, true**2, guessed * true])
    return resampled(zip(speakers, sums, strict=True), _pearson)


def mean(speakers: Iterable[str], values: Iterable[float]) -> Figure:
    return resampled(((s, (v, 1)) for s, v in zip(speakers, values, strict=True)), ratio)


def agreement(
    speakers: Sequence[str], guessed: np.ndarray, sds: np.ndarray, true: np.ndarray
) -> dict[str, Figure]:
    return {
        "correlation": correlation(speakers, guessed, true),
        "squared_error": mean(speakers, (guessed - true) ** 2),
        "inside_90%_interval": mean(speakers, abs(guessed - true) <= SDS_IN_90 * sds),
    }


def referral_curve(guessed: np.ndarray, doubts: np.ndarray, true: np.ndarray) -> list[list[float]]:
    """The correlation once a person has put right each share, the most doubtful first."""
    order = np.argsort(-doubts, kind="stable")
    curve = []
    for share in SHARES_REFERRED:
        referred = order[: round(share * len(order))]
        settled = guessed.copy()
        settled[referred] = true[referred]
        curve.append([share, round(float(np.corrcoef(settled, true)[0, 1]), 3)])
    return curve


def _pearson(sums: np.ndarray) -> float:
    _, x, y, xx, yy, xy = sums / sums[0]
    return (xy - x * y) / np.sqrt((xx - x * x) * (yy - y * y))
