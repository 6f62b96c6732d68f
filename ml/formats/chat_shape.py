"""An analysis with the same measures, in a shape that CHAT can hold."""

from dataclasses import replace
from itertools import pairwise

from ml.counting.message import (
    EventClass,
    counted_events,
    event_class,
)
from ml.counting.voices import patient_only
from ml.formats.limits import MAX_REPEATS
from ml.types import Analysis, Event, Kind, Span, Speaker, Word

RETRACINGS = {Kind.WORD_REPETITION: "[/]", Kind.PHRASE_REPETITION: "[/]", Kind.REVISION: "[//]"}


def as_chat_needs(analysis: Analysis) -> Analysis:
    return _completed(_joined(patient_only(analysis)))


def _joined(analysis: Analysis) -> Analysis:
    """No utterance may end in [/] or [//], so one that would goes on with the patient's next."""
    words, spans = list(analysis.words), dict(analysis.utterance_spans)
    ends = {max(e.extra) for e in analysis.events if e.kind in RETRACINGS and e.extra}
    joined: dict[int, int] = {}
    for at, (last, following) in enumerate(pairwise(analysis.words)):
        is_patients = last.speaker is following.speaker is Speaker.PATIENT
        if at in ends and is_patients and last.utterance != following.utterance:
            first = joined[following.utterance] = joined.get(last.utterance, last.utterance)
            if span := Span.covering([spans.get(first), spans.get(following.utterance)]):
                spans[first] = span
        if following.utterance in joined:
            words[at + 1] = replace(following, utterance=joined[following.utterance])
    return replace(analysis, words=tuple(words), utterance_spans=spans)


def _completed(analysis: Analysis) -> Analysis:
    """Write out the copies of a word that was only heard to repeat, as CHAT needs them.

    CHAT has no marks inside a fragment, so a stutter on one moves to the word that it leads to.
    """
    counted = counted_events(analysis)
    counted_on = {
        event: index
        for event, index in counted
        if analysis.words[event.word or 0].is_fragment
        and event_class(analysis, event) is EventClass.STUTTER_LIKE
    }
    missing = {
        event.word: event
        for event, _ in counted
        if event.kind is Kind.WORD_REPETITION and not event.extra and event.units <= MAX_REPEATS
    }
    words: list[Word] = []
    moved = []
    for index, word in enumerate(analysis.words):
        words += [word] * (missing[index].units if index in missing else 0)
        moved.append(len(words))
        words.append(word)

    def move(event: Event) -> Event:
        extra = tuple(moved[index] for index in event.extra)
        if event.word is None:
            return replace(event, extra=extra)
        word = moved[counted_on.get(event, event.word)]
        if missing.get(event.word) is event:
            extra = tuple(range(word - event.units, word))
        return replace(event, word=word, extra=extra)

    return replace(analysis, words=tuple(words), events=tuple(map(move, analysis.events)))
