"""Figures with intervals from resampling speakers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 1000
CALIBRATION_BINS = 10


class Figure(TypedDict):
    value: float | None
    interval: list[float] | None


def resampled(
    rows: Iterable[tuple[str, ArrayLike]], statistic: Callable[[np.ndarray], float]
) -> Figure:
    """`rows` are a speaker and some counts; `statistic` takes the summed counts. 95% interval."""
    by_speaker: dict[str, list[ArrayLike]] = defaultdict(list)
    for speaker, counts in rows:
        by_speaker[speaker].append(counts)
    if not by_speaker:
        return Figure(value=None, interval=None)
    sums = np.array([np.sum(np.array(counts, float), axis=0) for counts in by_speaker.values()])
    draws = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    with np.errstate(invalid="ignore", divide="ignore"):
        value = statistic(sums.sum(0))
        others = [statistic(sums[draw].sum(0)) for draw in draws]
    if not np.isfinite(value):
        return Figure(value=None, interval=None)
    interval = np.nanpercentile(others, [2.5, 97.5]).round(3).tolist() if len(sums) > 1 else None
    return Figure(value=round(float(value), 3), interval=interval)


def ratio(counts: np.ndarray) -> float:
    return counts[0] / counts[1]


def outcome(is_found: bool, is_true: bool) -> tuple[bool, bool, bool]:
    """A hit, a false alarm, a miss."""
    return is_found and is_true, is_found and not is_true, is_true and not is_found


def f1(counts: np.ndarray) -> float:
    """Of summed outcomes; of several rows of them, the mean over those that occur at all."""
    hits, false_alarms, misses = np.atleast_2d(counts).T
    total = 2 * hits + false_alarms + misses
    return float(np.mean(2 * hits[total > 0] / total[total > 0])) if total.any() else np.nan


def calibration_counts(pairs: Sequence[tuple[float, bool]]) -> np.ndarray:
    """By bin of confidence: how many events, and their confidence less their being right."""
    counts = np.zeros((CALIBRATION_BINS, 2))
    for confidence, is_right in pairs:
        place = min(int(confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)
        counts[place] += 1, confidence - is_right
    return counts


def calibration_error(counts: np.ndarray) -> float:
    return np.abs(counts[:, 1]).sum() / counts[:, 0].sum()
