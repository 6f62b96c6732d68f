"""Times the transcript's events, and adds those that only sound can show."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce
from itertools import groupby

from ml.acoustic.hearing import Hearing
from ml.alignment.fit import doubtful_words, unwritten
from ml.alignment.forcing import Placing
from ml.asr.recogniser import HeardWord
from ml.counting.labels import in_order, with_labels
from ml.counting.message import DYSRHYTHMIC, is_whole
from ml.engine import Engine
from ml.fusion.proposals import propose
from ml.fusion.selection import SUGGESTION_PROBABILITY
from ml.fusion.struggles import is_long_silence
from ml.types import Analysis, Event, Kind, Span, Speaker

# The fusion weighs a recogniser's confidence, and this much sways it neither way.
NEUTRAL_CONFIDENCE = 0.8
# This many unwritten words in a row are talk, whose stutters belong to no word of the transcript.
TALK_WORDS = 3


def with_timed_events(analysis: Analysis) -> Analysis:
    return replace(
        analysis, events=tuple(replace(e, span=_span(analysis, e)) for e in analysis.events)
    )


def _span(analysis: Analysis, event: Event) -> Span | None:
    words, index = analysis.words, event.word
    involved = [*event.extra, *([] if index is None else [index])]
    if index is not None and event.kind is Kind.PHRASE_REPETITION:
        involved += range(index, min(len(words), index + len(event.extra) // event.units))
    spans = [span for at in involved if (span := words[at].span)]
    if not spans:
        return None
    span = reduce(Span.cover, spans)
    # A block is the silence before its word, as far back as the utterance's previous word.
    goes_on = index and words[index - 1].utterance == words[index].utterance
    if event.kind is Kind.BLOCK and index and goes_on and (before := words[index - 1].span):
        return Span(min(before.end_ms, span.start_ms), span.end_ms)
    return span


def with_heard_events(
    analysis: Analysis, placings: Mapping[int, Placing], hearing: Hearing, engine: Engine
) -> Analysis:
    """A transcript that was coded for blocks gains no event. The head only times its own."""
    is_coded = Kind.BLOCK in analysis.measured_kinds
    events, suggestions = list(analysis.events), list(analysis.suggestions)
    marked = {(event.kind, event.word): number for number, event in enumerate(events)}
    for event, is_likely in _heard_events(analysis, placings, hearing, engine):
        if (number := marked.get((event.kind, event.word))) is not None:
            if (span := events[number].span) and event.span:
                events[number] = replace(events[number], span=span.cover(event.span))
        elif not is_coded:
            (events if is_likely else suggestions).append(event)
    if is_coded:
        return replace(analysis, events=tuple(events))
    return replace(
        analysis,
        words=with_labels(analysis.words, events),
        events=in_order(events),
        suggestions=in_order(suggestions),
        measured_kinds=analysis.measured_kinds | DYSRHYTHMIC,
    )


def _heard_events(
    analysis: Analysis, placings: Mapping[int, Placing], hearing: Hearing, engine: Engine
) -> Iterator[tuple[Event, bool]]:
    """The patient's blocks, held sounds and broken words, and whether each is likely to count."""
    said: list[tuple[int | None, HeardWord]] = [
        (at, HeardWord(word.text.lower(), word.span, NEUTRAL_CONFIDENCE, placings[at].support))
        for at, word in enumerate(analysis.words)
        if word.span and not word.is_fragment
    ]
    outside = unwritten(hearing.words, (placing.span for placing in placings.values()))
    for is_outside, run in groupby(zip(outside, hearing.words, strict=True), lambda pair: pair[0]):
        if is_outside and len(talk := [(None, word) for _, word in run]) >= TALK_WORDS:
            said += talk
    doubtful = doubtful_words(len(analysis.words), placings)
    said.sort(key=lambda pair: pair[1].span.end_ms)
    for candidate in propose(replace(hearing, words=tuple(w for _, w in said)), engine.tagger):
        event = candidate.event
        index = None if event.word is None else said[event.word][0]
        if event.kind not in DYSRHYTHMIC or index is None or index in doubtful:
            continue
        scale, word = engine.fusion[candidate.track], analysis.words[index]
        probability = scale.probability(candidate)
        is_likely = probability >= scale.threshold
        opens_utterance = not index or analysis.words[index - 1].utterance != word.utterance
        if opens_utterance and is_long_silence(event, word):
            continue
        is_patients = word.speaker is Speaker.PATIENT and is_whole(word)
        if is_patients and (is_likely or probability >= SUGGESTION_PROBABILITY):
            yield replace(event, word=index, confidence=round(probability, 3)), is_likely
