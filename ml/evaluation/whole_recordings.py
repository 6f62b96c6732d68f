"""Reads whole clinical recordings with their labels. No shipped weight may learn from them."""

from dataclasses import dataclass
from pathlib import Path

from ml.training.corpora import read_rows
from ml.types import InputError, Span

FOLDER = "whole-recordings"
ADULT_YEARS = 18


@dataclass(frozen=True, slots=True)
class LabelledWord:
    """One thing that the patient said, from its first attempt to its end."""

    span: Span
    role: str
    syllables: int
    # None where the transcript leaves it in doubt.
    stuttered: bool | None
    kinds: frozenset[str] = frozenset()
    spelling: str = ""


@dataclass(frozen=True, slots=True)
class WholeRecording:
    path: Path
    speaker: str
    age: int
    words: tuple[LabelledWord, ...]

    @property
    def is_child(self) -> bool:
        return self.age < ADULT_YEARS

    @property
    def syllables(self) -> int:
        return sum(word.syllables for word in self.words)

    @property
    def stutters(self) -> list[LabelledWord]:
        return [word for word in self.words if word.stuttered]

    @property
    def percent_ss(self) -> tuple[float, float]:
        """If no doubtful word is stuttered, and if all are."""
        doubtful = sum(word.stuttered is None and word.syllables > 0 for word in self.words)
        least = len(self.stutters)
        return 100 * least / self.syllables, 100 * (least + doubtful) / self.syllables


def labelled_recordings(data: Path) -> list[WholeRecording]:
    folder = data / FOLDER
    return [
        WholeRecording(
            folder / row["file"],
            row["speaker"],
            int(row["age"]),
            tuple(map(_labelled_word, read_rows(folder / row["words"]))),
        )
        for row in read_rows(folder / "recordings.csv")
        if row["words"]
    ]


def labelled_recordings_in(folder: Path) -> list[WholeRecording]:
    """`folder` is theirs, or the data folder above it. Raises InputError if it has none."""
    data = folder.resolve().parent if folder.resolve().name == FOLDER else folder
    found = labelled_recordings(data) if (data / FOLDER / "recordings.csv").is_file() else []
    if not found:
        raise InputError(f"{folder} holds no labelled recordings.")
    return found


def _labelled_word(row: dict[str, str]) -> LabelledWord:
    return LabelledWord(
        Span(int(row["start_ms"]), int(row["end_ms"])),
        row["role"],
        int(row["syllables"]),
        None if row["stuttered"] == "unsure" else row["stuttered"] == "1",
        frozenset(row["kinds"].split()),
        row["spelling"],
    )
