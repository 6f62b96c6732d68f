"""An analysis with all that the counting rules made of it, and the form that a signature stores."""

from dataclasses import asdict, dataclass
from typing import Any

from pydantic import TypeAdapter

from ml.counting.breakdown import RULES_VERSION, Breakdown, StutteredSyllable, break_down
from ml.counting.message import EventClass
from ml.measures import Measures, longest_stutters
from ml.severity import size_warning
from ml.types import Analysis, Kind, Notice, Span


@dataclass(frozen=True, slots=True)
class LongStutter:
    word: int
    kinds: tuple[Kind, ...]
    span: Span


@dataclass(frozen=True, slots=True)
class CountedAnalysis:
    # With every voice's events.
    analysis: Analysis
    measures: Measures
    breakdown: Breakdown
    longest: tuple[LongStutter, ...]
    size_warning: Notice | None
    rules_version: int


@dataclass(frozen=True, slots=True)
class _Stored:
    """Signed versions hold this as JSON, so a new field needs a default."""

    # In the order of the analysis's events: the class of each, and whether it is counted.
    events: tuple[tuple[EventClass, bool], ...]
    syllables: tuple[int, ...]
    stuttered: tuple[StutteredSyllable, ...]
    longest: tuple[LongStutter, ...]
    size_warning: Notice | None


_STORED = TypeAdapter(_Stored)


def count(analysis: Analysis, measures: Measures) -> CountedAnalysis:
    """Under today's rules."""
    longest = tuple(
        LongStutter(stutter.word, tuple(event.kind for event in stutter.events), stutter.span)
        for stutter in longest_stutters(analysis)
    )
    short = size_warning(measures) if analysis.words else None
    return CountedAnalysis(analysis, measures, break_down(analysis), longest, short, RULES_VERSION)


def to_details(counted: CountedAnalysis) -> dict[str, Any]:
    found = counted.breakdown
    events = tuple((found.classes[each], each in found.counted) for each in counted.analysis.events)
    return asdict(
        _Stored(events, found.syllables, found.stuttered, counted.longest, counted.size_warning)
    )


def from_details(
    details: dict[str, Any], analysis: Analysis, measures: Measures, rules_version: int
) -> CountedAnalysis:
    stored = _STORED.validate_python(details)
    events = list(zip(analysis.events, stored.events, strict=True))
    breakdown = Breakdown(
        {event: event_class for event, (event_class, _) in events},
        frozenset(event for event, (_, is_counted) in events if is_counted),
        stored.syllables,
        stored.stuttered,
    )
    return CountedAnalysis(
        analysis, measures, breakdown, stored.longest, stored.size_warning, rules_version
    )
