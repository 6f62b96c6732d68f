"""Which of a draft's events are right, given what is known of the example."""

from collections.abc import Sequence

from ml.fusion.candidate import TRACK_OF_KIND
from ml.training.example import Bag
from ml.types import Event, Kind, Word


def bag_of(event: Event, bags: Sequence[Bag]) -> int | None:
    """The index of the bag that holds the event's middle."""
    if event.span is None:
        return None
    middle = event.span.middle_ms
    return next(
        (n for n, bag in enumerate(bags) if bag.span.start_ms <= middle < bag.span.end_ms), None
    )


def is_labelled(event: Event, bag: Bag) -> bool:
    return TRACK_OF_KIND.get(event.kind) in bag.tracks


def match_events(
    words: Sequence[Word],
    events: Sequence[Event],
    true_words: Sequence[Word],
    true_events: Sequence[Event],
) -> list[Event | None]:
    """For each event, the true one of the same kind on the same word. Each is matched once.

    A word is the true word that it overlaps most in time, so a misheard word can still be right.
    """
    waiting = {
        (event.kind, index): event
        for event in true_events
        for index in (event.word, *event.extra)
        if index is not None and _may_stand_for(event, index, true_words)
    }
    matches: list[Event | None] = []
    for event in events:
        index = None if event.word is None else _true_index(words[event.word], true_words)
        match = None if index is None else waiting.get((event.kind, index))
        matches.append(None if match in matches else match)
    return matches


def _may_stand_for(event: Event, index: int, true_words: Sequence[Word]) -> bool:
    """Any production of a stuttered word is that word; a phrase is known by its first word."""
    if event.kind is Kind.PHRASE_REPETITION and event.word is not None:
        return true_words[index].text == true_words[event.word].text
    return True


def _true_index(word: Word, true_words: Sequence[Word]) -> int | None:
    overlaps = [
        word.span.overlap_ms(true.span) if word.span and true.span else 0 for true in true_words
    ]
    return overlaps.index(max(overlaps)) if any(overlaps) else None
