"""Writes the chosen candidates into the transcript."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ml.counting.labels import with_labels
from ml.counting.message import DYSRHYTHMIC
from ml.fusion.candidate import TRACK_OF_KIND, Candidate
from ml.fusion.restarts import find_restarts
from ml.fusion.selection import select
from ml.fusion.struggles import STUCK, is_long_silence, join_struggles
from ml.fusion.weighing import Fusion
from ml.types import Analysis, Event, Span, Word

# A pause that begins a new line of the transcript, unless it is part of an event.
UTTERANCE_GAP_MS = 600
# Of revisions only the plainest are found, so their count is a floor.
MEASURED_KINDS = frozenset(TRACK_OF_KIND)


def assemble(heard: Sequence[Word], candidates: Sequence[Candidate], fusion: Fusion) -> Analysis:
    kept, missed = select(heard, candidates, fusion)
    kept = [each for each in kept if not _is_between_turns(each.event, heard)]
    words, places, added = _with_unwritten(_with_fragments(heard, kept), kept)

    def moved(event: Event, more: Sequence[int] = ()) -> Event:
        word = None if event.word is None else places[event.word]
        return replace(event, word=word, extra=(*(places[i] for i in event.extra), *more))

    events = [moved(c.event, added[n]) for n, c in enumerate(kept)]
    signs = (c.event.span for c in candidates if c.event.span and c.event.kind in STUCK)
    words, events = join_struggles(words, events, signs)
    events = sorted([*events, *find_restarts(words, events)], key=_start)
    found = {(event.kind, event.word) for event in events}
    suggestions = (
        event
        for event in map(moved, missed)
        if (event.kind, event.word) not in found and not words[event.word or 0].is_fragment
    )
    return Analysis(
        words=with_labels(_in_utterances(words, events), events),
        events=tuple(events),
        suggestions=tuple(sorted(suggestions, key=_start)),
        measured_kinds=MEASURED_KINDS,
    )


def _is_between_turns(event: Event, heard: Sequence[Word]) -> bool:
    """Whether it is a long silence that another voice left."""
    if not event.word or heard[event.word - 1].voice == heard[event.word].voice:
        return False
    return is_long_silence(event, heard[event.word])


def _with_fragments(heard: Sequence[Word], kept: Sequence[Candidate]) -> list[Word]:
    words = list(heard)
    for candidate in kept:
        for index in candidate.event.extra if candidate.fragment else ():
            words[index] = replace(words[index], text=candidate.fragment, inferred=True)
    return words


def _start(event: Event) -> int:
    return event.span.start_ms if event.span else 0


def _with_unwritten(
    heard: Sequence[Word], kept: Sequence[Candidate]
) -> tuple[list[Word], list[int], dict[int, list[int]]]:
    """All the words, where each heard word now stands, and where each candidate's tokens do."""
    waiting: dict[int | None, list[tuple[int, Word]]] = defaultdict(list)
    for number, candidate in enumerate(kept):
        token_confidence = candidate.event.confidence
        for token in candidate.unwritten:
            voice = heard[candidate.event.word or 0].voice
            waiting[candidate.event.word].append(
                (number, replace(token, confidence=token_confidence, inferred=True, voice=voice))
            )
    words: list[Word] = []
    places, added = [], defaultdict(list)
    for index, word in enumerate(heard):
        # A fragment must stand directly before its word, after any whole production.
        tokens = sorted(waiting[index], key=lambda pair: pair[1].is_fragment)
        for offset, (number, _) in enumerate(tokens):
            added[number].append(len(words) + offset)
        earliest = words[-1].span.end_ms if words and words[-1].span else 0
        words += _in_order([*(token for _, token in tokens), word], earliest)
        places.append(len(words) - 1)
    return words, places, added


def _in_order(tokens: list[Word], earliest_ms: int) -> list[Word]:
    """Fits the tokens one after another into the time up to the last one's end."""
    spans = [token.span for token in tokens if token.span]
    if len(spans) < 2:
        return tokens
    end = spans[-1].end_ms
    wished = [span.start_ms for span in spans]
    # The word itself may have been timed from its first attempt.
    wished[-1] = max(wished[-1], spans[-2].end_ms - 80)
    least = min(60, (end - earliest_ms) // len(spans))
    starts: list[int] = []
    for place, start in enumerate(wished):
        soonest = starts[-1] + least if starts else earliest_ms
        starts.append(min(max(start, soonest), end - least * (len(spans) - place)))
    return [
        replace(token, span=Span(start, stop))
        for token, start, stop in zip(tokens, starts, [*starts[1:], end], strict=True)
    ]


def _in_utterances(words: Sequence[Word], events: Sequence[Event]) -> list[Word]:
    joined: set[int] = set()
    for event in events:
        if event.word is not None:
            leads_in = event.kind in DYSRHYTHMIC
            first = min((event.word, *event.extra))
            joined.update(range(first + (not leads_in), max((event.word, *event.extra)) + 1))
    numbered: list[Word] = []
    for index, word in enumerate(words):
        number = 0
        if numbered and (before := numbered[-1]).span and word.span:
            is_pause = word.span.start_ms - before.span.end_ms > UTTERANCE_GAP_MS
            number = before.utterance + (is_pause and index not in joined)
        numbered.append(replace(word, utterance=number))
    return numbered
