"""Shares words among known voices, changing voice most readily at a pause."""

from collections.abc import Sequence

import numpy as np

from ml.types import Span

# Costs are in seconds of speech times the gain in cosine that a change must bring.
CHANGE_AT_A_PAUSE = 0.02
CHANGE_IN_RUNNING_SPEECH = 0.1
# The cost falls from the one to the other with this time constant.
PAUSE_MS = 80


def change_costs(spans: Sequence[Span], together: Sequence[tuple[int, int]]) -> np.ndarray:
    """The cost of a change of voice after each word but the last."""
    starts, ends = np.array([(span.start_ms, span.end_ms) for span in spans]).T
    closeness = np.exp(-np.maximum(starts[1:] - ends[:-1], 0) / PAUSE_MS)
    costs = CHANGE_AT_A_PAUSE + (CHANGE_IN_RUNNING_SPEECH - CHANGE_AT_A_PAUSE) * closeness
    for first, last in together:
        costs[first:last] = np.inf
    return costs


def best_voices(scores: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """The voice of each word that gives the highest sum of scores less costs (Viterbi)."""
    # Lists are several times quicker than arrays this small.
    rows, penalties = scores.tolist(), costs.tolist()
    totals = [rows[0]]
    for row, cost in zip(rows[1:], penalties, strict=True):
        changed = max(totals[-1]) - cost
        totals.append([max(kept, changed) + new for kept, new in zip(totals[-1], row, strict=True)])
    voices = [totals[-1].index(max(totals[-1]))]
    for total, cost in zip(totals[-2::-1], penalties[::-1], strict=True):
        stays = total[voices[-1]] >= max(total) - cost
        voices.append(voices[-1] if stays else total.index(max(total)))
    return np.array(voices[::-1])


def turn_lengths(voices: np.ndarray) -> np.ndarray:
    """For each word, how many words its turn has."""
    turns = np.cumsum(np.diff(voices, prepend=voices[0]) != 0)
    return np.bincount(turns)[turns]
