"""What a report is about. Whether it is a draft follows from its samples, and cannot be set."""

from dataclasses import dataclass
from datetime import date, datetime

from ml.counting.breakdown import Breakdown
from ml.measures import Measures
from ml.severity import Severity
from ml.types import Analysis

TITLE = "Speech fluency report"
SUMMARY = "Summary"


@dataclass(frozen=True, slots=True)
class Signature:
    name: str
    at: datetime
    version: int
    level: str = ""
    narrative: str = ""
    impact_scores: tuple[tuple[str, str], ...] = ()
    amendment_reason: str = ""
    # A later version has been begun, and is not yet signed.
    is_being_amended: bool = False
    # How much the signer heard. Empty where that was not kept, or there is nothing to say.
    how_checked: str = ""


@dataclass(frozen=True, slots=True)
class Speech:
    """One sample."""

    title: str
    # With only the patient's events.
    analysis: Analysis
    breakdown: Breakdown
    is_recording: bool
    signature: Signature | None = None


@dataclass(frozen=True, slots=True)
class Figures:
    """What one sample, or several pooled, come to."""

    title: str
    measures: Measures
    severity: Severity
    sample_count: int = 1


@dataclass(frozen=True, slots=True)
class Section:
    """Figures side by side. In a comparison they are the earlier and the later of one task."""

    title: str
    figures: tuple[Figures, ...]
    is_comparison: bool = False


@dataclass(frozen=True, slots=True)
class Report:
    title: str
    subject: str
    printed: date
    samples: tuple[Speech, ...]
    sections: tuple[Section, ...]
    clinic: str = ""
    born: date | None = None
    facts: tuple[tuple[str, str], ...] = ()
    remarks: tuple[str, ...] = ()
    # How many of the sessions' samples are not in it.
    left_out: int = 0
    # An SVG of the patient's history. Its notes stand apart, as text in an SVG has only one font.
    chart: str = ""
    chart_notes: tuple[str, ...] = ()
    is_synthetic: bool = False
    with_transcript: bool = False

    @property
    def is_signed(self) -> bool:
        return bool(self.samples) and all(sample.signature for sample in self.samples)
