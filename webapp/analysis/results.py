"""The figures that pages show, laid out from what was counted."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from ml.counting.message import EventClass
from ml.counting.voices import GUESSES, ONE_VOICE, is_patients
from ml.measures import Measures
from ml.severity import (
    NOT_VERBATIM,
    OTHER_LANGUAGE,
    SHORT_SAMPLE,
    THRESHOLD_PERCENT_SS,
    Severity,
    assess,
    is_above_threshold,
)
from ml.types import Event, Kind, Notice, Span
from webapp.analysis.counted import CountedAnalysis
from webapp.analysis.kinds import BEHAVIOURS, KINDS, LONGER_WORD_REPETITION, KindStyle


class SpeakerDetails(Protocol):
    """A session has them as they are now, and a signed version as they were."""

    @property
    def age_months(self) -> int | None: ...

    @property
    def languages(self) -> list[str]: ...


@dataclass(frozen=True, slots=True)
class Summary:
    """What one sample, or several pooled, come to."""

    measures: Measures
    severity: Severity
    threshold: float = THRESHOLD_PERCENT_SS

    @property
    def is_above_threshold(self) -> bool:
        return is_above_threshold(self.measures)

    @property
    def scale_end(self) -> int:
        """Where the drawn scale ends: the first ten that leaves room for the interval."""
        _, high = self.measures.shown_interval or (0, 0)
        return min(100, (int(high) // 10 + 1) * 10)


@dataclass(frozen=True, slots=True)
class KindRow:
    kind: Kind
    style: KindStyle
    # None for a kind that nobody searched the whole sample for, however many were marked.
    number: int | None
    marked: int


@dataclass(frozen=True, slots=True)
class LongStutterRow:
    word: int
    text: str
    kinds: str
    span: Span


@dataclass(frozen=True, slots=True)
class PageFigures:
    summary: Summary
    stutter_like: list[KindRow]
    typical: list[KindRow]
    voluntary: list[KindRow]
    longest: list[LongStutterRow]
    # Events after which speech broke off, which are shown and are in no measure.
    uncounted: int
    # How many events a clinician noted tension or each secondary behaviour with.
    noted: dict[str, int]
    miscues: dict[str, int]
    warnings: list[Notice]

    @property
    def voluntary_total(self) -> int:
        return sum(count.marked for count in self.voluntary)


def severity_of(
    measures: Measures,
    speaker: SpeakerDetails,
    warning_codes: Collection[str],
    *,
    voices_confirmed: bool,
) -> Severity:
    return assess(
        measures,
        age_months=speaker.age_months,
        languages=speaker.languages,
        voices_confirmed=voices_confirmed,
        other_language=OTHER_LANGUAGE in warning_codes,
        one_voice=ONE_VOICE.code in warning_codes,
        not_verbatim=NOT_VERBATIM.code in warning_codes,
    )


def figures_of(counted: CountedAnalysis, severity: Severity) -> PageFigures:
    analysis = counted.analysis
    events = [event for event in analysis.events if event in counted.breakdown.counted]
    counts = _counts(counted, events)
    return PageFigures(
        summary=Summary(counted.measures, severity),
        stutter_like=counts[EventClass.STUTTER_LIKE],
        typical=counts[EventClass.TYPICAL],
        voluntary=counts[EventClass.VOLUNTARY],
        longest=[
            LongStutterRow(
                stutter.word,
                analysis.words[stutter.word].text,
                ", ".join(KINDS[kind].name.lower() for kind in stutter.kinds),
                stutter.span,
            )
            for stutter in counted.longest
        ],
        uncounted=sum(e.word is None and is_patients(analysis, e) for e in analysis.events),
        noted=_noted(events),
        miscues=dict(Counter(miscue.kind.value for miscue in analysis.miscues)),
        warnings=_warnings(counted, severity),
    )


def _counts(counted: CountedAnalysis, events: list[Event]) -> dict[EventClass, list[KindRow]]:
    """By class and kind, so that each class adds up to its total."""
    found = Counter((counted.breakdown.classes[event], event.kind) for event in events)
    usual = {
        (EventClass.STUTTER_LIKE if style.is_stutter_like else EventClass.TYPICAL, kind): style
        for kind, style in KINDS.items()
    }
    longer = (EventClass.TYPICAL, Kind.WORD_REPETITION)
    # A judgement can put any kind in any class, and a short word's repetition among the typical.
    is_judged = any(event.judgement for event in events if event.kind is Kind.WORD_REPETITION)
    rows = {longer: KINDS[Kind.WORD_REPETITION] if is_judged else LONGER_WORD_REPETITION} | usual
    rows |= {key: KINDS[key[1]] for key in sorted(found) if key not in rows}
    counts: dict[EventClass, list[KindRow]] = {group: [] for group in EventClass}
    for (group, kind), style in rows.items():
        marked = found[group, kind]
        number = marked if kind in counted.analysis.measured_kinds else None
        counts[group].append(KindRow(kind, style, number, marked))
    return counts


def _noted(events: list[Event]) -> dict[str, int]:
    noted = Counter(Tension=sum(event.tension for event in events))
    noted.update(BEHAVIOURS[each] for event in events for each in event.behaviours)
    return dict(+noted)


def _warnings(counted: CountedAnalysis, severity: Severity) -> list[Notice]:
    """A guess at the patient has a question of its own, and a sample's size changes with edits."""
    skipped = GUESSES | {SHORT_SAMPLE}
    every = (*counted.analysis.warnings, *severity.cautions)
    notices = [each for each in every if each.code not in skipped]
    return [*notices, counted.size_warning] if counted.size_warning else notices
