"""From a transcript to the analysis that it stands for, which is what `ml.measures` reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ml.counting.labels import in_order, with_labels
from ml.counting.message import FRAGMENT_REPETITIONS, REPETITIONS
from ml.counting.voices import GUESSES, in_turns, span_of
from ml.editing.productions import ASIDES, productions
from ml.editing.transcript import EditedTranscript, Mark
from ml.types import Analysis, Behaviour, Event, Judgement, Kind, Span, Speaker, Word


@dataclass(frozen=True, slots=True)
class Resolved:
    """An analysis fit to measure, with the id of each of its words and events."""

    analysis: Analysis
    word_ids: list[str]
    event_ids: list[str]
    # Tokens that only a model wrote, for an event that no longer stands.
    dropped: set[str]


@dataclass(frozen=True, slots=True)
class EventOnIds:
    """An event that names its words by their ids, and so stays the same as others come and go."""

    event: Event
    word: str | None
    extra: tuple[str, ...]

    @classmethod
    def of(cls, event: Event, ids: Sequence[str]) -> Self:
        word = None if event.word is None else ids[event.word]
        return cls(replace(event, word=None, extra=()), word, tuple(ids[at] for at in event.extra))

    @property
    def word_ids(self) -> set[str]:
        return {*self.extra, self.word} if self.word else set(self.extra)

    def at(self, places: Mapping[str, int]) -> Event:
        word = None if self.word is None else places[self.word]
        return replace(self.event, word=word, extra=tuple(places[id_] for id_ in self.extra))


# By an event's id: what the signed edits make of it today, and what was signed.
SignedEvents = Mapping[str, tuple[EventOnIds, EventOnIds]]


def resolve(transcript: EditedTranscript, signed: SignedEvents | None = None) -> Resolved:
    """An event in `signed` stays as it was signed, until a later edit bears on it."""
    ids = [id_ for id_ in transcript.order if id_ not in transcript.deleted]
    words = _spoken(transcript, ids)
    places = dict(zip(ids, range(len(ids)), strict=True))
    events = _events_in_force(transcript, words, places)
    for id_, (replayed, kept_as) in (signed or {}).items():
        is_untouched = id_ in events and EventOnIds.of(events[id_], ids) == replayed
        if is_untouched and kept_as.word_ids <= places.keys():
            events[id_] = kept_as.at(places)
    dropped = _orphans(transcript, words, places, events)
    if dropped:
        kept = [at for at in range(len(ids)) if at not in dropped]
        moved = dict(zip(kept, range(len(kept)), strict=True))
        events = {id_: _moved(event, moved) for id_, event in events.items()}
        words = [words[at] for at in kept]
    answered = GUESSES if transcript.is_confirmed else ()
    draft = transcript.base.analysis
    analysis = replace(
        draft,
        words=tuple(words),
        events=tuple(events.values()),
        suggestions=(),
        miscues=(),
        warnings=tuple(warning for warning in draft.warnings if warning.code not in answered),
    )
    word_ids = [ids[at] for at in kept] if dropped else ids
    return Resolved(analysis, word_ids, list(events), {ids[at] for at in dropped})


def tidied(analysis: Analysis) -> Analysis:
    """With labels, utterances and order brought up to date: no measure needs it, but exports do."""
    events = in_order(analysis.events)
    return in_turns(replace(analysis, words=with_labels(analysis.words, events), events=events))


def _spoken(transcript: EditedTranscript, ids: list[str]) -> list[Word]:
    base, words = transcript.base, []
    drafted, touched = (
        base.words_with(transcript.patient_voices),
        transcript.rewritten | transcript.assigned,
    )
    for id_ in ids:
        if id_ not in touched:
            words.append(drafted[id_])
            continue
        word, voice = transcript.words[id_], transcript.voices[id_]
        is_out = id_ in transcript.left_out
        is_patients = voice in transcript.patient_voices and not is_out
        speaker = Speaker.PATIENT if is_patients else Speaker.OTHER
        known = None if word.voice is None else voice
        words.append(replace(word, speaker=speaker, voice=known, left_out=is_out))
    return words


def _events_in_force(
    transcript: EditedTranscript, words: list[Word], places: dict[str, int]
) -> dict[str, Event]:
    events, seen = {}, set()
    for id_, mark in transcript.marks.items():
        if mark.is_counted and mark.first in places:
            event = _event(mark, words, places)
            key = (event.kind, event.word, event.syllable)
            # Two people who mark the same thing have found one event.
            if mark.drafted or key not in seen:
                events[id_] = event
            seen.add(key)
    return events


def _event(mark: Mark, words: list[Word], places: dict[str, int]) -> Event:
    changes, event = mark.changes, mark.drafted
    first = places[mark.first]
    if event:
        own = map(places.get, mark.extra)
        extra = tuple(at for at in own if at is not None)
        word = None if event.word is None else first
        if word != event.word or extra != event.extra:
            event = replace(event, word=word, extra=extra)
        if not changes:
            return event
    kind = mark.kind
    word, shown, units = productions(words, kind, first, places.get(mark.last, first))
    if event is None:
        event = Event(kind, word, units, tuple(shown), _span(words, kind, [*shown, word]))
    elif kind is not event.kind and not {kind, event.kind} <= FRAGMENT_REPETITIONS:
        has_word = event.word is not None
        if kind in ASIDES and not all(words[at].is_fragment for at in event.extra):
            # "I want I want" taken as a revision gives up the first two words, and keeps the rest.
            word, shown = min(event.extra), list(event.extra)
        event = replace(event, word=word if has_word else None, extra=tuple(shown), units=units)
    elif changes.get("units", 0) > event.units and kind in REPETITIONS and word == event.word:
        event = replace(event, extra=tuple(sorted({*event.extra, *shown})))
    judgement = changes.get("judgement", event.judgement)
    units = changes.get("units", event.units) if kind in REPETITIONS else 1
    return replace(
        event,
        kind=kind,
        units=units,
        extra=_without_surplus(words, event, units),
        span=Span(changes["start_ms"], changes["end_ms"]) if "end_ms" in changes else event.span,
        syllable=changes.get("syllable", event.syllable),
        judgement=Judgement(judgement) if judgement else None,
        tension=changes.get("tension", event.tension),
        behaviours=tuple(map(Behaviour, changes.get("behaviours", event.behaviours))),
    )


def _span(words: list[Word], kind: Kind, indexes: list[int]) -> Span | None:
    """A block is the silence before its word, which only a person can tell from a pause."""
    return None if kind is Kind.BLOCK else span_of([words[at] for at in indexes])


def _without_surplus(words: list[Word], event: Event, units: int) -> tuple[int, ...]:
    """With fewer units than the draft gave, the model's own tokens for the rest go."""
    if event.kind is Kind.PHRASE_REPETITION or units >= event.units:
        return event.extra
    surplus = [at for at in event.extra if is_models(words[at])][: event.units - units]
    return tuple(at for at in event.extra if at not in surplus)


def is_models(word: Word) -> bool:
    return word.inferred or (word.is_fragment and word.confidence is not None)


def _orphans(
    transcript: EditedTranscript,
    words: list[Word],
    places: dict[str, int],
    events: dict[str, Event],
) -> set[int]:
    held = {at for event in events.values() for at in (event.word, *event.extra)}
    drafted = (
        places.get(transcript.base.ids[at])
        for event in transcript.base.analysis.events
        for at in event.extra
    )
    return {at for at in drafted if at is not None and at not in held and is_models(words[at])}


def _moved(event: Event, places: dict[int, int]) -> Event:
    word = None if event.word is None else places[event.word]
    return replace(event, word=word, extra=tuple(places[at] for at in event.extra))
