"""The figures that pages show. All of them are derived, by `ml.measures` and `ml.severity`."""

from collections import Counter
from dataclasses import dataclass

from ml.counting.message import counted_events
from ml.counting.voices import GUESSES, is_patients
from ml.measures import EventClass, Measures, event_class, longest_stutters
from ml.severity import THRESHOLD_PERCENT_SS, Severity, assess, size_warning
from ml.types import Analysis, Event, Kind, Notice, Span
from webapp.analysis.kinds import BEHAVIOURS, KINDS, LONGER_WORD_REPETITION, KindStyle
from webapp.patients.models import PatientSession


@dataclass(frozen=True, slots=True)
class Summary:
    """What one sample, or several pooled, come to."""

    measures: Measures
    severity: Severity
    threshold: float = THRESHOLD_PERCENT_SS

    @property
    def scale_end(self) -> int:
        """Where the drawn scale ends: the first ten that leaves room for the interval."""
        _, high = self.measures.percent_ss_interval or (0, 0)
        return min(100, (int(high) // 10 + 1) * 10)


@dataclass(frozen=True, slots=True)
class Count:
    kind: Kind
    style: KindStyle
    # None for a kind that nobody searched the whole sample for, however many were marked.
    number: int | None
    marked: int


@dataclass(frozen=True, slots=True)
class LongStutter:
    word: int
    text: str
    kinds: str
    span: Span


@dataclass(frozen=True, slots=True)
class Result:
    summary: Summary
    stutter_like: list[Count]
    typical: list[Count]
    voluntary: list[Count]
    longest: list[LongStutter]
    # Events after which speech broke off, which are shown and are in no measure.
    uncounted: int
    # How many events a clinician noted tension or each secondary behaviour with.
    noted: dict[str, int]
    miscues: dict[str, int]
    warnings: list[Notice]

    @property
    def voluntary_total(self) -> int:
        return sum(count.marked for count in self.voluntary)


def summary_of(
    analysis: Analysis, measures: Measures, session: PatientSession, *, voices_confirmed: bool
) -> Summary:
    severity = assess(
        measures,
        age_months=session.age_months,
        languages=session.patient.languages,
        voices_confirmed=voices_confirmed,
        other_language=any(warning.code == "other_language" for warning in analysis.warnings),
    )
    return Summary(measures, severity)


def result_of(
    analysis: Analysis, measures: Measures, session: PatientSession, *, voices_confirmed: bool
) -> Result:
    summary = summary_of(analysis, measures, session, voices_confirmed=voices_confirmed)
    events = [event for event, _ in counted_events(analysis)]
    counts = _counts(analysis, events)
    return Result(
        summary=summary,
        stutter_like=counts[EventClass.STUTTER_LIKE],
        typical=counts[EventClass.TYPICAL],
        voluntary=counts[EventClass.VOLUNTARY],
        longest=[
            LongStutter(
                stutter.word,
                analysis.words[stutter.word].text,
                ", ".join(KINDS[event.kind].name.lower() for event in stutter.events),
                stutter.span,
            )
            for stutter in longest_stutters(analysis)
        ],
        uncounted=sum(e.word is None and is_patients(analysis, e) for e in analysis.events),
        noted=_noted(events),
        miscues=dict(Counter(miscue.kind.value for miscue in analysis.miscues)),
        warnings=_warnings(analysis, measures, summary.severity),
    )


def _counts(analysis: Analysis, events: list[Event]) -> dict[EventClass, list[Count]]:
    """By class and kind, so that each class adds up to its total."""
    found = Counter((event_class(analysis, event), event.kind) for event in events)
    usual = {
        (EventClass.STUTTER_LIKE if style.is_stutter_like else EventClass.TYPICAL, kind): style
        for kind, style in KINDS.items()
    }
    longer = (EventClass.TYPICAL, Kind.WORD_REPETITION)
    # A judgement can put any kind in any class, and a short word's repetition among the typical.
    is_judged = any(event.judgement for event in events if event.kind is Kind.WORD_REPETITION)
    rows = {longer: KINDS[Kind.WORD_REPETITION] if is_judged else LONGER_WORD_REPETITION} | usual
    rows |= {key: KINDS[key[1]] for key in sorted(found) if key not in rows}
    counts: dict[EventClass, list[Count]] = {group: [] for group in EventClass}
    for (group, kind), style in rows.items():
        marked = found[group, kind]
        number = marked if kind in analysis.measured_kinds else None
        counts[group].append(Count(kind, style, number, marked))
    return counts


def _noted(events: list[Event]) -> dict[str, int]:
    noted = Counter(Tension=sum(event.tension for event in events))
    noted.update(BEHAVIOURS[each] for event in events for each in event.behaviours)
    return dict(+noted)


def _warnings(analysis: Analysis, measures: Measures, severity: Severity) -> list[Notice]:
    """A guess at the patient has a question of its own, and a sample's size changes with edits."""
    skipped = GUESSES | {"short_sample"}
    notices = [
        each for each in (*analysis.warnings, *severity.cautions) if each.code not in skipped
    ]
    short = size_warning(measures) if analysis.words else None
    return [*notices, short] if short else notices
