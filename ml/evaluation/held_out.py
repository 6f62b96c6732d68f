"""Scores a set of models on a clinic's whole recordings, of speakers that it never met."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from ml.evaluation.statistics import f1
from ml.evaluation.whole_scores import drafted_stutters, pair
from ml.measures import measure
from ml.options import Options
from ml.pipeline import Analyser
from ml.training.labelled_folder import read_labelled_folder
from ml.types import Analysis, Stage


def score_folder(
    folder: Path, options: Options, report: Callable[[float], None]
) -> tuple[float, float]:
    """The F1 of stutters on the right word, and the mean error in %SS. Only patients are heard."""
    analyser, recordings = Analyser(options), read_labelled_folder(folder)

    def follow(done: int, stage: Stage, share: float) -> None:
        of_this = {Stage.TRANSCRIBING: share, Stage.TAGGING: 1.0}.get(stage, 0.0)
        report((done + of_this) / len(recordings))

    outcomes, errors = [], []
    for done, recording in enumerate(recordings):
        draft = analyser.analyse(recording.path, people=1, progress=partial(follow, done))
        outcomes.append(stutter_outcomes(draft, recording.analysis))
        drafted, labelled = (measure(each).percent_ss or 0 for each in (draft, recording.analysis))
        errors.append(abs(drafted - labelled))
    return float(np.nan_to_num(f1(np.sum(outcomes, axis=0)))), float(np.mean(errors))


def stutter_outcomes(draft: Analysis, labels: Analysis) -> tuple[int, int, int]:
    """Hits, false alarms and misses."""
    drafted, labelled = (list(drafted_stutters(each).values()) for each in (draft, labels))
    hits = len(pair(drafted, labelled))
    return hits, len(drafted) - hits, len(labelled) - hits
