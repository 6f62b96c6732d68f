"""The measurements that SSI-4 starts from. Its tables and wording are licensed, and not here."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from ml.report.content import Figures, TapTotal
from webapp.analysis.results import LongStutterRow, figures_of
from webapp.assessment import counts
from webapp.patients.models import PatientSession
from webapp.review.result import SampleResult

LONGEST = 3
# A stutter is hard to judge without the words around it.
MARGIN_MS = 1000


@dataclass(frozen=True, slots=True)
class Clip:
    result: SampleResult
    stutter: LongStutterRow

    @property
    def fragment(self) -> str:
        """Which part of the sample's sound a browser plays."""
        span = self.stutter.span
        start, end = max(0, span.start_ms - MARGIN_MS), span.end_ms + MARGIN_MS
        return f"#t={start / 1000:.2f},{end / 1000:.2f}"


@dataclass(frozen=True, slots=True)
class Worksheet:
    figures: list[Figures]
    tap_totals: tuple[TapTotal, ...]
    longest: list[Clip]
    # How many events the clinician noted tension or each secondary behaviour with.
    noted: dict[str, int]
    has_drafts: bool

    @property
    def mean_ms(self) -> float | None:
        lengths = [each.stutter.span.duration_ms for each in self.longest]
        return fmean(lengths) if lengths else None


def worksheet_of(session: PatientSession, results: Sequence[SampleResult]) -> Worksheet:
    shown = [(each, figures_of(each.counted, each.severity)) for each in results]
    clips = [Clip(result, stutter) for result, figures in shown for stutter in figures.longest]
    return Worksheet(
        list(counts.figures_of(results)),
        counts.tap_totals(session),
        sorted(clips, key=lambda each: -each.stutter.span.duration_ms)[:LONGEST],
        dict(sum((Counter(figures.noted) for _, figures in shown), Counter[str]())),
        has_drafts=not all(each.is_signed for each in results),
    )
