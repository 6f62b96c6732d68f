"""Learners' sentences with their raters' marks."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ml.audio.decode import decode
from ml.grading.types import Part
from ml.text.spoken import spoken_words
from ml.training.corpora import Corpus
from ml.types import InputError

# Raters give 10 to a right word, 7 to 9 to one with a heavy accent, and less if sounds are wrong.
MISPRONOUNCED_BELOW = 7


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    path: Path
    speaker: str
    fold: str
    words: tuple[str, ...]
    # In the order of `Part`.
    marks: np.ndarray
    # The mean of the raters' totals, which is less coarse than their median rounded down.
    mean_total: float
    word_marks: np.ndarray

    @property
    def samples(self) -> np.ndarray:
        return decode(self.path).samples

    @property
    def mispronounced(self) -> np.ndarray:
        return self.word_marks < MISPRONOUNCED_BELOW


def read_readings(data: Path) -> list[Reading]:
    """Each speaker's first, then each one's second, so that any first part has every speaker."""
    table = data / Corpus.LEARNERS / "utterances.csv"
    if not table.is_file():
        raise InputError(f"The grader needs the learners' corpus, and there is no {table}.")
    turns: dict[str, int] = {}
    ranked = []
    with table.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            turns[row["speaker"]] = turns.get(row["speaker"], 0) + 1
            reading = Reading(
                table.parent / row["file"],
                f"learner {row['speaker']}",
                row["fold"],
                tuple(spoken_words(row["text"])),
                np.array([row[part] for part in Part], float),
                np.array(row["rater_totals"].split(), float).mean(),
                np.array(row["word_accuracy"].split(), float),
            )
            ranked.append((turns[row["speaker"]], reading))
    return [reading for _, reading in sorted(ranked, key=lambda pair: pair[0])]
