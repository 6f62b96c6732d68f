"""Between the file's clock and that of the sound which the models hear."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from ml.audio.layout import Layout
from ml.counting.labels import in_order, with_labels
from ml.types import Analysis, Event, Kind, Span, WhoSpoke

# Each rests on what came just before, which at the start of a turn was said at another time.
_NOT_ACROSS_TURNS = frozenset(
    {Kind.WORD_REPETITION, Kind.PHRASE_REPETITION, Kind.REVISION, Kind.BLOCK}
)


def transcript_as_heard(transcript: Analysis, layout: Layout) -> Analysis:
    if layout.is_as_recorded:
        return transcript
    return _moved(
        transcript, lambda s: Span(layout.to_sound(s.start_ms), layout.to_sound(s.end_ms))
    )


def turns_as_heard(who_spoke: WhoSpoke, layout: Layout) -> WhoSpoke:
    def moved(time_ms: int | None) -> int | None:
        return time_ms if time_ms is None or layout.is_as_recorded else layout.to_sound(time_ms)

    turns = (
        replace(t, start_ms=moved(t.start_ms), end_ms=moved(t.end_ms)) for t in who_spoke.turns
    )
    return replace(who_spoke, turns=tuple(turns))


def on_files_clock(heard: Analysis, layout: Layout) -> Analysis:
    if layout.is_as_recorded:
        return heard
    moved = replace(_moved(heard, layout.to_file), duration_ms=layout.duration_ms)
    if not layout.is_by_channel:
        return moved
    turns: list[int] = []
    for word in reversed(heard.words):
        middle_ms = word.span and word.span.middle_ms
        turns.append(layout.piece_at(middle_ms).turn if middle_ms else (turns or [0])[-1])
    turns.reverse()

    def within_turns(before: Sequence[Event], after: Sequence[Event]) -> tuple[Event, ...]:
        pairs = zip(before, after, strict=True)
        return tuple(event for was, event in pairs if not _joins_turns(was, turns, layout))

    events = within_turns(heard.events, moved.events)
    suggestions = within_turns(heard.suggestions, moved.suggestions)
    return _in_order_said(replace(moved, events=events, suggestions=suggestions), turns)


def _moved(analysis: Analysis, move: Callable[[Span], Span]) -> Analysis:
    return replace(
        analysis,
        words=tuple(replace(word, span=word.span and move(word.span)) for word in analysis.words),
        events=tuple(replace(e, span=e.span and move(e.span)) for e in analysis.events),
        suggestions=tuple(replace(e, span=e.span and move(e.span)) for e in analysis.suggestions),
        utterance_spans={number: move(span) for number, span in analysis.utterance_spans.items()},
    )


def _joins_turns(event: Event, turns: Sequence[int], layout: Layout) -> bool:
    touched = {turns[at] for at in (event.word, *event.extra) if at is not None}
    if event.kind is Kind.BLOCK and event.span:
        touched.add(layout.piece_at(event.span.start_ms).turn)
    return event.kind in _NOT_ACROSS_TURNS and len(touched) > 1


def _in_order_said(analysis: Analysis, turns: Sequence[int]) -> Analysis:
    """Utterances by their starts. One that overlaps another comes whole after it."""
    words = analysis.words
    runs = groupby(range(len(words)), lambda at: (words[at].utterance, turns[at]))
    utterances, start_ms = [], 0
    for _, run in runs:
        places = list(run)
        span = Span.covering(words[at].span for at in places)
        utterances.append((start_ms := span.start_ms if span else start_ms, places))
    order = [(at, number) for number, (_, places) in enumerate(sorted(utterances)) for at in places]
    moved_to = {at: place for place, (at, _) in enumerate(order)}

    def follow(event: Event) -> Event:
        word = None if event.word is None else moved_to[event.word]
        return replace(event, word=word, extra=tuple(moved_to[at] for at in event.extra))

    events = in_order(map(follow, analysis.events))
    said = [replace(words[at], utterance=number) for at, number in order]
    return replace(
        analysis,
        words=with_labels(said, events),
        events=events,
        suggestions=tuple(map(follow, analysis.suggestions)),
    )
