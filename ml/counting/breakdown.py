"""What the counting rules made of each word and event. A signed result keeps its own."""

from collections.abc import Mapping
from dataclasses import dataclass

from ml.counting.message import (
    EventClass,
    counted_events,
    event_class,
    intended_words,
    is_word_repetition_alone,
    stuttered_syllables,
    syllables_of,
)
from ml.types import Analysis, Event, Kind

# Raise it with each release in which the same words and events can give other measures.
# Hearken 0.1.0 and 0.2.0 had version 1.
RULES_VERSION = 2


@dataclass(frozen=True, slots=True)
class StutteredSyllable:
    word: int
    syllable: int
    kinds: tuple[Kind, ...]
    is_word_repetition_alone: bool


@dataclass(frozen=True, slots=True)
class Breakdown:
    classes: Mapping[Event, EventClass]
    counted: frozenset[Event]
    # For each word, which has none unless it is part of the patient's message.
    syllables: tuple[int, ...]
    stuttered: tuple[StutteredSyllable, ...]


def break_down(analysis: Analysis) -> Breakdown:
    counted = counted_events(analysis)
    stutters = stuttered_syllables(analysis, counted)
    message = set(intended_words(analysis, stutters))
    return Breakdown(
        {event: event_class(analysis, event) for event in analysis.events},
        frozenset(event for event, _ in counted),
        tuple(syllables_of(word) * (at in message) for at, word in enumerate(analysis.words)),
        tuple(
            StutteredSyllable(
                word,
                syllable,
                tuple(sorted({event.kind for event in events})),
                is_word_repetition_alone(events),
            )
            for (word, syllable), events in stutters.items()
        ),
    )
