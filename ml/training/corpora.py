"""Reads the public corpora in a data folder. A corpus that is absent gives no rows."""

import csv
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np

from ml.audio.decode import decode

FOLDS = ("1", "2", "3", "4", "5")
# Speakers in this fold are always trained on and never scored.
ALWAYS_TRAINED = "train"
CLIP_LABELS = ("block", "prolongation", "sound_repetition", "word_repetition", "interjection")

CHILD_BELOW_YEARS = 13
# The experts' marks, of 10, from which a learner's reading counts as fluent and as its text.
LEARNER_FLUENCY = 8
LEARNER_ACCURACY = 7
# More would cost hours of encoding and add few voices.
UTTERANCES_PER_TRAINING_LEARNER = 8
UTTERANCES_PER_SCORED_LEARNER = 5

# The clips' transcripts have no apostrophes. These spellings are nearly always contractions.
CONTRACTIONS = {
    word.replace("'", ""): word
    for word in (
        "ain't", "aren't", "can't", "couldn't", "didn't", "doesn't", "don't", "hadn't", "hasn't",
        "haven't", "he'd", "he's", "here's", "i'd", "i'll", "i'm", "i've", "isn't", "it'll", "it's",
        "let's", "she'd", "she's", "shouldn't", "that'll", "that's", "there's", "they'd", "they'll",
        "they're", "they've", "wasn't", "we'd", "we've", "weren't", "what's", "where's", "who's",
        "won't", "would've", "wouldn't", "you'd", "you'll", "you're", "you've",
    )
}  # fmt: skip


class Corpus(StrEnum):
    STUTTERING = "stuttering"
    FLUENT = "fluent"
    LEARNERS = "learner-audio"
    VOICES = "synthetic voices"
    CLINIC = "clinic"


@dataclass(frozen=True, slots=True)
class Row:
    corpus: Corpus
    path: Path
    speaker: str
    fold: str
    words: tuple[str, ...]
    labels: frozenset[str] = frozenset()
    age: int | None = None

    @property
    def is_child(self) -> bool:
        return (self.age or CHILD_BELOW_YEARS) < CHILD_BELOW_YEARS

    @property
    def samples(self) -> np.ndarray:
        return decode(self.path).samples


def read_rows(path: Path) -> Iterator[dict[str, str]]:
    """Of a corpus's CSV file, or none if it is absent."""
    if path.exists():
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield from csv.DictReader(file)


def _fold(speaker: str, given: str | None = None) -> str:
    """Sets a third of the speakers aside for the parts that are trained once, not by fold."""
    number = zlib.crc32(speaker.encode())
    return ALWAYS_TRAINED if number % 3 == 0 else given or FOLDS[number // 3 % len(FOLDS)]


def stuttering_clips(data: Path) -> list[Row]:
    folder = data / Corpus.STUTTERING
    return [
        Row(
            Corpus.STUTTERING,
            folder / row["file"],
            row["speaker"],
            row["fold"],
            tuple(CONTRACTIONS.get(word, word) for word in row["verbatim"].split()),
            frozenset(label for label in CLIP_LABELS if row[label] == "1"),
        )
        for row in read_rows(folder / "clips.csv")
    ]


def fluent_readings(data: Path) -> list[Row]:
    folder = data / Corpus.FLUENT
    return [
        Row(
            Corpus.FLUENT,
            folder / row["file"],
            f"reader {row['speaker']}",
            _fold(row["speaker"]),
            tuple(row["text"].split()),
        )
        for row in read_rows(folder / "utterances.csv")
    ]


def fluent_learners(data: Path) -> list[Row]:
    folder = data / Corpus.LEARNERS
    chosen: dict[str, list[Row]] = defaultdict(list)
    for row in read_rows(folder / "utterances.csv"):
        speaker, fold = f"learner {row['speaker']}", _fold(row["speaker"], row["fold"])
        most = UTTERANCES_PER_SCORED_LEARNER if fold in FOLDS else UTTERANCES_PER_TRAINING_LEARNER
        is_fluent = int(row["fluency"]) >= LEARNER_FLUENCY
        if is_fluent and int(row["accuracy"]) >= LEARNER_ACCURACY and len(chosen[speaker]) < most:
            words = tuple(row["text"].lower().split())
            path = folder / row["file"]
            chosen[speaker].append(
                Row(Corpus.LEARNERS, path, speaker, fold, words, age=int(row["age"]))
            )
    return [row for rows in chosen.values() for row in rows]


def by_speaker(rows: list[Row]) -> list[list[Row]]:
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        groups[row.speaker].append(row)
    return list(groups.values())
