"""A candidate's result, in the words that the page and the PDF share."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from itertools import groupby

from ml.grading.language.scale import cefr
from ml.grading.types import (
    HIGHEST_LEVEL,
    HIGHEST_SCORE,
    LOWEST_LEVEL,
    LOWEST_SCORE,
    Estimate,
    Feedback,
    FeedbackKind,
    Grade,
    Level,
    Part,
    ReferralReason,
    Response,
)

LEVELS = range(int(LOWEST_LEVEL), int(HIGHEST_LEVEL) + 1)

PART_NAMES = {
    Part.TOTAL: "Overall",
    Part.ACCURACY: "Pronunciation",
    Part.FLUENCY: "Fluency",
    Part.PROSODY: "Rhythm and intonation",
}
# Beside one answer. `ReferralReason.message` speaks of the test as a whole.
FLAGS = {
    ReferralReason.OFF_TOPIC: "Off topic: no marks",
    ReferralReason.SILENT: "No speech",
    ReferralReason.TOO_SHORT: "Very short",
    ReferralReason.OTHER_LANGUAGE: "May not be English",
    ReferralReason.NOT_THE_TEXT: "Not the text: no marks",
    ReferralReason.UNREADABLE: "File could not be used",
    ReferralReason.UNCERTAIN: "Uncertain",
}
NO_LEVEL = "A level needs enough of the candidate's own words, on topic."
FEEDBACK_LIMITS = (
    "Feedback is given only where the software is fairly sure. It misses many mistakes, and some "
    "of its notes are wrong."
)
METHOD = (
    "The level, from 1 to 9, is estimated from the candidate's own words, by a model of how "
    "examiners graded interviews with Japanese learners of English. The scores can move it a "
    "little. The CEFR band is an estimate from that one population, and stops at B2.",
    "The scores, from 0 to 10, are estimated from the sound, by a model of how experts scored "
    "Mandarin-speaking learners who read sentences aloud. They are not validated on free speech.",
    "Each 90% interval allows for the model's own doubt, and not for a speaker unlike those it "
    "learned from. An answer that is off topic earns no marks.",
)


@dataclass(frozen=True, slots=True)
class Score:
    name: str
    # Both None where it was not measured.
    value: float | None = None
    interval: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True)
class Band:
    """The levels that one CEFR band covers."""

    name: str
    lowest: int
    highest: int


@dataclass(frozen=True, slots=True)
class AssessorGrade:
    """A person's grade."""

    name: str
    at: datetime
    # None where they found that no level can be given.
    level: float | None
    # Whether they took the software's grade as it stood.
    is_confirmation: bool
    comment: str = ""


@dataclass(frozen=True, slots=True)
class MarkedAnswer:
    section: str
    question: str
    is_answered: bool
    response: Response | None = None


@dataclass(frozen=True, slots=True)
class GradeReport:
    """It is a draft unless an assessor has graded it."""

    clinic: str
    candidate: str
    facts: tuple[tuple[str, str], ...]
    printed: date
    # None where the software could not grade, and a person did.
    grade: Grade | None
    reasons: tuple[str, ...]
    answers: tuple[MarkedAnswer, ...]
    assessor_grade: AssessorGrade | None = None


def scores_shown(scores: Mapping[Part, Estimate] | None) -> list[Score]:
    return [
        Score(name, each.value, each.interval(LOWEST_SCORE, HIGHEST_SCORE))
        if (each := (scores or {}).get(part))
        else Score(name)
        for part, name in PART_NAMES.items()
    ]


def advice(note: Feedback) -> str:
    """A note on pronunciation already names the word that it suggests."""
    if note.kind == FeedbackKind.GRAMMAR and note.suggestion:
        return f"{note.message} Try “{note.suggestion}”."
    return note.message


def bands() -> list[Band]:
    runs = [(name, list(levels)) for name, levels in groupby(LEVELS, cefr)]
    return [Band(name, levels[0], levels[-1]) for name, levels in runs]


def bands_within(level: Level) -> str:
    """The bands that the interval reaches, such as "A2 to B1"."""
    return " to ".join(dict.fromkeys(map(cefr, level.interval)))


def along_scale(level: float) -> float:
    """Where a level lies, from 0 to 1, on a scale that gives each whole level the same room."""
    return (level - LOWEST_LEVEL + 0.5) / len(LEVELS)
