"""How long the patient spoke, which the speaking rate divides by."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from ml.counting.message import EventClass, event_class
from ml.types import Analysis, Kind, Span, Speaker

# A longer silence is thinking or waiting, and is left out whole.
LONGEST_PAUSE_MS = 2000


def speaking_time(analysis: Analysis) -> tuple[int, set[int]]:
    """The length of the patient's turns less long pauses, and the words said in that time."""
    stutters = _stutter_spans(analysis)
    total = 0
    timed: set[int] = set()
    for turn in _timed_turns(analysis):
        spans = [span for _, span in turn if span]
        spans += [span for index, _ in turn if index in stutters for span in stutters[index]]
        total += _length_without_long_pauses(spans)
        timed.update(dict(turn))
    return total, timed


def _timed_turns(analysis: Analysis) -> Iterator[list[tuple[int, Span | None]]]:
    """Runs of the patient's words, ended by another voice or by an utterance with no times."""
    turn: list[tuple[int, Span | None]] = []
    # The time of a whole utterance says nothing of how long the patient's part of it took.
    shared = {word.utterance for word in analysis.words if word.speaker is not Speaker.PATIENT}
    utterances = groupby(enumerate(analysis.words), lambda at: (at[1].utterance, at[1].speaker))
    for (number, speaker), words in utterances:
        spans = [(index, word.span) for index, word in words]
        if number not in shared and not any(span for _, span in spans):
            spans = [(index, analysis.utterance_spans.get(number)) for index, _ in spans]
        if speaker is Speaker.PATIENT and any(span for _, span in spans):
            turn += spans
        elif turn:
            yield turn
            turn = []
    if turn:
        yield turn


def _stutter_spans(analysis: Analysis) -> dict[int, list[Span]]:
    """The time that stutters take, by word, so that a silence inside one is never a pause."""
    found: dict[int, list[Span]] = {}
    for event in analysis.events:
        if event.word is None or event_class(analysis, event) is EventClass.TYPICAL:
            continue
        involved = [analysis.words[index] for index in (*event.extra, event.word)]
        if event.kind is Kind.BLOCK and event.span is None and event.word > 0:
            before = analysis.words[event.word - 1]
            involved += [before] if before.speaker is Speaker.PATIENT else []
        if whole := Span.covering([event.span, *(word.span for word in involved)]):
            found.setdefault(event.word, []).append(whole)
    return found


def _length_without_long_pauses(spans: list[Span]) -> int:
    total = 0
    spans = sorted(spans, key=attrgetter("start_ms"))
    reached = spans[0].start_ms
    for span in spans:
        if span.start_ms - reached > LONGEST_PAUSE_MS:
            reached = span.start_ms
        if span.end_ms > reached:
            total += span.end_ms - reached
            reached = span.end_ms
    return total
