"""The one place where words and events become numbers. None means "not measured"."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from typing import Any

from ml.counting.draft_error import error_of, widened
from ml.counting.message import (
    DYSRHYTHMIC,
    FRAGMENT_REPETITIONS,
    REPETITIONS,
    EventClass,
    Stutters,
    counted_events,
    event_class,
    intended_words,
    is_word_repetition_alone,
    stuttered_syllables,
    syllables_of,
)
from ml.counting.speaking_time import speaking_time
from ml.types import Analysis, Event, Judgement, Kind, Span

_Z_95 = 1.959964
_LONGEST = 3
# Ambrose and Yairi's weight for prolongations, blocks and broken words.
_DYSRHYTHMIC_WEIGHT = 2
_STUTTERS_KINDS = FRAGMENT_REPETITIONS | DYSRHYTHMIC | {Kind.WORD_REPETITION}


@dataclass(frozen=True, slots=True)
class Tally:
    """The sums behind the measures, which add up across samples as ratios do not."""

    words: int = 0
    syllables: int = 0
    stutter_like: int = 0
    typical: int = 0
    stuttered_syllables: int = 0
    # Syllables that are stuttered only if one-syllable word repetitions count.
    word_repetition_syllables: int = 0
    # These count stutter-like events only.
    repetitions: int = 0
    repetition_units: int = 0
    fragment_repetitions: int = 0
    word_repetitions: int = 0
    repetitions_of_several_units: int = 0
    dysrhythmic: int = 0
    # The patient's time, and the syllables said in it.
    speaking_ms: int = 0
    timed_syllables: int = 0
    # The detector's error, summed over the syllables that no clinician has checked.
    draft_error: float = 0


@dataclass(frozen=True, slots=True)
class Measures:
    words: int
    syllables: int
    counts: Mapping[Kind, int | None]
    stutter_like: int
    typical: int
    stuttered_syllables: int
    percent_ss: float | None
    percent_ss_interval: tuple[float, float] | None
    # With the detector's errors too. None once a clinician has checked, and for a transcript.
    percent_ss_draft_interval: tuple[float, float] | None
    mean_repetition_units: float | None
    weighted_sld: float | None
    syllables_per_minute: float | None
    longest_three_ms: float | None
    # Of `counts`, those that were voluntary, or of a stutter's kind and judged not stuttered.
    overruled: Mapping[Kind, int]
    # What pooling and the severity signs need.
    longest_ms: tuple[int, ...]
    measured_kinds: frozenset[Kind]
    count_word_repetitions: bool
    tally: Tally

    @property
    def shown_interval(self) -> tuple[float, float] | None:
        """The one that stands beside %SS, and gives the range."""
        return self.percent_ss_draft_interval or self.percent_ss_interval

    @property
    def interval_name(self) -> str:
        return "draft interval" if self.percent_ss_draft_interval else "95% interval"

    @property
    def named_counts(self) -> dict[Kind, int | None]:
        """The events that a page or report may show under their kind's name."""
        return {kind: n and n - self.overruled.get(kind, 0) for kind, n in self.counts.items()}


@dataclass(frozen=True, slots=True)
class Stutter:
    """A stuttered syllable, timed from its first attempt to its release."""

    word: int
    syllable: int
    span: Span
    events: tuple[Event, ...]


def measure(analysis: Analysis, *, count_word_repetitions: bool = True) -> Measures:
    counted = counted_events(analysis)
    events, stutters = [event for event, _ in counted], stuttered_syllables(analysis, counted)
    return _derive(
        _tally(analysis, events, stutters, count_word_repetitions),
        Counter(event.kind for event in events),
        Counter(event.kind for event in events if _is_overruled(event)),
        [stutter.span.duration_ms for stutter in _longest(stutters, _LONGEST)],
        analysis.measured_kinds,
        count_word_repetitions,
    )


def as_checked(measures: Measures) -> Measures:
    """The measures once a clinician has checked the sample, which leaves Wilson's interval."""
    tally = replace(measures.tally, draft_error=0)
    return replace(measures, tally=tally, percent_ss_draft_interval=None)


def pool(samples: Sequence[Measures]) -> Measures:
    """The measures of several samples taken as one. They must share the clinic's setting."""
    settings = {sample.count_word_repetitions for sample in samples}
    if len(settings) > 1:
        raise ValueError("Samples counted with different settings cannot be pooled.")
    return _derive(
        Tally(*map(sum, zip(*(astuple(sample.tally) for sample in samples), strict=True))),
        Counter({kind: sum(sample.counts[kind] or 0 for sample in samples) for kind in Kind}),
        sum((Counter(sample.overruled) for sample in samples), Counter[Kind]()),
        [length for sample in samples for length in sample.longest_ms],
        frozenset(Kind).intersection(*(sample.measured_kinds for sample in samples)),
        all(settings),
    )


def pack(measures: Measures) -> dict[str, Any]:
    """The sums behind the measures, as JSON, so that a list need not read a whole analysis."""
    return {
        "tally": asdict(measures.tally),
        "counts": {kind.value: count or 0 for kind, count in measures.counts.items()},
        "overruled": {kind.value: count for kind, count in measures.overruled.items()},
        "longest_ms": [int(length) for length in measures.longest_ms],
        "measured_kinds": sorted(kind.value for kind in measures.measured_kinds),
        "count_word_repetitions": measures.count_word_repetitions,
    }


def unpack(sums: Mapping[str, Any], *, count_word_repetitions: bool) -> Measures:
    """The measures that were packed, under either counting rule."""
    tally = Tally(**sums["tally"])
    change = count_word_repetitions - sums["count_word_repetitions"]
    stuttered = tally.stuttered_syllables + change * tally.word_repetition_syllables
    return _derive(
        replace(tally, stuttered_syllables=stuttered),
        Counter({Kind(kind): count for kind, count in sums["counts"].items()}),
        Counter({Kind(kind): count for kind, count in sums.get("overruled", {}).items()}),
        sums["longest_ms"],
        frozenset(map(Kind, sums["measured_kinds"])),
        count_word_repetitions,
    )


def longest_stutters(analysis: Analysis, limit: int = _LONGEST) -> list[Stutter]:
    """The longest stuttered syllables, longest first, of those that have times."""
    return _longest(stuttered_syllables(analysis), limit)


def _longest(stuttered: Stutters, limit: int) -> list[Stutter]:
    stutters = [
        Stutter(word, syllable, span, tuple(events))
        for (word, syllable), events in stuttered.items()
        if (span := Span.covering(event.span for event in events))
    ]
    return sorted(stutters, key=lambda stutter: (-stutter.span.duration_ms, stutter.word))[:limit]


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share, in percent."""
    centre = count + _Z_95**2 / 2
    reach = _Z_95 * math.sqrt(count * (total - count) / total + _Z_95**2 / 4)
    scale = 100 / (total + _Z_95**2)
    return (
        0.0 if count == 0 else scale * (centre - reach),
        100.0 if count == total else scale * (centre + reach),
    )


def _draft_interval(tally: Tally) -> tuple[float, float] | None:
    if not tally.draft_error:
        return None
    count, total = tally.stuttered_syllables, tally.syllables
    return widened(100 * count / total, wilson_interval(count, total), tally.draft_error / total)


def _tally(
    analysis: Analysis, events: list[Event], stuttered: Stutters, count_word_repetitions: bool
) -> Tally:
    message = intended_words(analysis, stuttered)
    syllables = {index: syllables_of(analysis.words[index]) for index in message}
    classes = [(event, event_class(analysis, event)) for event in events]
    stutters = [event for event, found in classes if found is EventClass.STUTTER_LIKE]
    repetitions = [event for event in stutters if event.kind in REPETITIONS]
    speaking_ms, timed = speaking_time(analysis)
    by_rule_alone = sum(map(is_word_repetition_alone, stuttered.values()))
    return Tally(
        words=len(syllables),
        syllables=sum(syllables.values()),
        stutter_like=len(stutters),
        typical=sum(found is EventClass.TYPICAL for _, found in classes),
        stuttered_syllables=len(stuttered) - (0 if count_word_repetitions else by_rule_alone),
        word_repetition_syllables=by_rule_alone,
        repetitions=len(repetitions),
        repetition_units=sum(event.units for event in repetitions),
        fragment_repetitions=sum(event.kind in FRAGMENT_REPETITIONS for event in stutters),
        word_repetitions=sum(event.kind is Kind.WORD_REPETITION for event in stutters),
        repetitions_of_several_units=sum(event.units > 1 for event in repetitions),
        dysrhythmic=sum(event.kind in DYSRHYTHMIC for event in stutters),
        speaking_ms=int(speaking_ms),
        timed_syllables=sum(count for index, count in syllables.items() if index in timed),
        draft_error=error_of(analysis) * sum(syllables.values()),
    )


def _is_overruled(event: Event) -> bool:
    if event.judgement is Judgement.NOT_STUTTERED:
        return event.kind in _STUTTERS_KINDS
    return event.judgement is Judgement.VOLUNTARY


def _ratio(amount: float, total: float) -> float | None:
    return amount / total if total else None


def _derive(
    tally: Tally,
    counts: Counter[Kind],
    overruled: Counter[Kind],
    lengths_ms: list[int],
    measured_kinds: frozenset[Kind],
    count_word_repetitions: bool,
) -> Measures:
    longest = tuple(sorted(lengths_ms, reverse=True)[:_LONGEST])
    weighted = tally.repetition_units + _DYSRHYTHMIC_WEIGHT * tally.dysrhythmic
    return Measures(
        words=tally.words,
        syllables=tally.syllables,
        counts={kind: counts[kind] or (0 if kind in measured_kinds else None) for kind in Kind},
        stutter_like=tally.stutter_like,
        typical=tally.typical,
        stuttered_syllables=tally.stuttered_syllables,
        percent_ss=_ratio(100 * tally.stuttered_syllables, tally.syllables),
        percent_ss_interval=(
            wilson_interval(tally.stuttered_syllables, tally.syllables) if tally.syllables else None
        ),
        percent_ss_draft_interval=_draft_interval(tally),
        mean_repetition_units=_ratio(tally.repetition_units, tally.repetitions),
        weighted_sld=_ratio(100 * weighted, tally.syllables),
        syllables_per_minute=_ratio(60_000 * tally.timed_syllables, tally.speaking_ms) or None,
        longest_three_ms=_ratio(sum(longest), len(longest)),
        overruled=dict(overruled),
        longest_ms=longest,
        measured_kinds=measured_kinds,
        count_word_repetitions=count_word_repetitions,
        tally=tally,
    )
