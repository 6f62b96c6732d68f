"""What a report is about, whoever reads it and in whichever format.

A signed assessment stores a `Report` as JSON, so a field that is added here needs a default.
"""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from ml.measures import Measures, pack, unpack
from ml.severity import Severity
from ml.terms import USUAL, Terms
from ml.types import Notice

TITLE = "Speech fluency report"
SUMMARY = "Summary"


def _unpacked(sums: dict[str, Any]) -> Measures:
    return unpack(sums, count_word_repetitions=sums["count_word_repetitions"])


StoredMeasures = Annotated[Measures, PlainValidator(_unpacked), PlainSerializer(pack)]


@dataclass(frozen=True, slots=True)
class Signature:
    name: str
    at: datetime
    version: int
    title: str = ""
    # The student whose work the signer countersigned.
    student: str = ""
    # What was signed, where a report has several signatures.
    subject: str = ""
    amendment_reason: str = ""


@dataclass(frozen=True, slots=True)
class Judgement:
    level: str = ""
    narrative: str = ""
    # The sample that it was signed with, and its scores, from before sessions had assessments.
    sample: str = ""
    scores: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Account:
    """The sections that the clinician writes, besides their judgement."""

    came_for: str = ""
    history: str = ""
    own_view: str = ""
    impact: str = ""
    goals: str = ""
    recommendations: str = ""
    to_family: str = ""
    to_school: str = ""
    to_colleague: str = ""


@dataclass(frozen=True, slots=True)
class Speech:
    """One sample."""

    title: str
    is_recording: bool
    warnings: tuple[Notice, ...] = ()
    # Of its counts.
    signature: Signature | None = None
    # How much that signer heard. Empty where that was not kept, or there is nothing to say.
    how_checked: str = ""


@dataclass(frozen=True, slots=True)
class Figures:
    """What one sample, or several pooled, come to."""

    title: str
    measures: StoredMeasures
    severity: Severity
    sample_count: int = 1
    task: str = ""
    day: date | None = None
    # Where the samples were made, as far as anybody said.
    places: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Section:
    """Figures side by side. In a comparison they are the earlier and the later of one task."""

    title: str
    figures: tuple[Figures, ...]
    is_comparison: bool = False


@dataclass(frozen=True, slots=True)
class TapTotal:
    """A session's tap counts of one task, pooled."""

    task: str
    day: date
    syllables: int
    stuttered_syllables: int
    count_word_repetitions: bool

    @property
    def percent_ss(self) -> float:
        return 100 * self.stuttered_syllables / self.syllables


@dataclass(frozen=True, slots=True)
class Rating:
    """A rating, a week's mean of them, or a questionnaire's score."""

    name: str
    # With the days that it covers, such as "on 1 June 2024".
    when: str
    value: float
    # In words, with what its ends mean.
    scale: str
    is_severity: bool = False


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    svg: str
    is_of_ratings: bool
    # They stand apart, as text in an SVG has only one font.
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class VisitLines:
    """What a visit's case note has besides its counts. No other format prints it."""

    subjective: tuple[str, ...] = ()
    objective: tuple[str, ...] = ()
    assessment: tuple[str, ...] = ()
    plan: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Report:
    title: str
    subject: str
    samples: tuple[Speech, ...]
    sections: tuple[Section, ...]
    clinic: str = ""
    born: date | None = None
    record_number: str = ""
    # Of the latest session.
    day: date | None = None
    facts: tuple[tuple[str, str], ...] = ()
    account: Account = Account()
    # One, but for samples that were each signed with their own.
    judgements: tuple[Judgement, ...] = ()
    tap_totals: tuple[TapTotal, ...] = ()
    ratings: tuple[Rating, ...] = ()
    scores: tuple[Rating, ...] = ()
    # Each with its progress.
    goals: tuple[str, ...] = ()
    worksheet: tuple[tuple[str, str], ...] = ()
    visit: VisitLines = VisitLines()
    charts: tuple[Chart, ...] = ()
    remarks: tuple[str, ...] = ()
    # What has happened since it was signed, which every reader must be told first.
    notices: tuple[str, ...] = ()
    # How many of the sessions' samples are not in it.
    left_out: int = 0
    # Together they cover all of it. A draft has none, though some of its samples may be signed.
    signatures: tuple[Signature, ...] = ()
    is_synthetic: bool = False
    terms: Terms = USUAL

    @property
    def is_signed(self) -> bool:
        return bool(self.signatures)

    @property
    def figures(self) -> list[Figures]:
        return [each for section in self.sections for each in section.figures]
