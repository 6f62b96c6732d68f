"""Measures the error that a draft's interval must allow for, and how well that then holds."""

from collections.abc import Sequence

import numpy as np

from ml.counting.draft_error import widened
from ml.evaluation.whole_scores import WholeScore

TRIED_ERRORS = np.arange(0, 1000) / 10


def draft_interval_scores(scores: Sequence[WholeScore]) -> dict[str, object]:
    """Each speaker's interval is made from the others' errors alone."""
    speakers = np.array([each.recording.speaker for each in scores])
    needed = np.array([_least_error(each) for each in scores])
    left_out = [needed[speakers != speaker].max(initial=0) for speaker in speakers]
    return {
        "least_error": float(needed.max()),
        "speaker_left_out": _coverage(scores, left_out),
        "wilson": _coverage(scores, [0] * len(scores)),
    }


def _least_error(score: WholeScore) -> float:
    return next((error for error in TRIED_ERRORS if _holds(score, error)), TRIED_ERRORS[-1])


def _holds(score: WholeScore, error: float) -> bool:
    """The labelled %SS here counts only the words that are surely stuttered."""
    low, high = widened(score.percent_ss, score.interval, error)
    return low <= score.recording.percent_ss[0] <= high


def _coverage(scores: Sequence[WholeScore], errors: Sequence[float]) -> dict[str, object]:
    pairs = list(zip(scores, errors, strict=True))
    widths = [np.ptp(widened(each.percent_ss, each.interval, error)) for each, error in pairs]
    return {
        "held": f"{sum(_holds(*each) for each in pairs)} of {len(pairs)}",
        "mean_width": round(float(np.mean(widths)), 1),
        "median_width": round(float(np.median(widths)), 1),
    }
