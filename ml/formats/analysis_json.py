"""Format 1: an analysis as JSON, for the command line and the database alike."""

from collections.abc import Iterable, Mapping
from typing import Any

from ml.counting.voices import is_patients
from ml.measures import Measures, measure
from ml.types import (
    Analysis,
    Behaviour,
    Event,
    InputError,
    Judgement,
    Kind,
    Label,
    Miscue,
    MiscueKind,
    Notice,
    Span,
    Speaker,
    Word,
)

FORMAT = 1

Json = Mapping[str, Any]


def to_dict(
    analysis: Analysis, *, count_word_repetitions: bool = True, measures: Measures | None = None
) -> dict[str, Any]:
    """`measures`, such as those that were signed, are written in place of a fresh count."""
    measures = measures or measure(analysis, count_word_repetitions=count_word_repetitions)
    own, others = [], []
    for place, event in enumerate(analysis.events):
        if is_patients(analysis, event):
            own.append(_event_to_dict(event))
        else:
            others.append({**_event_to_dict(event), "place": place})
    return {
        "format": FORMAT,
        "duration_ms": analysis.duration_ms,
        "words": [_word_to_dict(word) for word in analysis.words],
        "events": own,
        "measures": measures_to_dict(measures),
        "warnings": [{"code": each.code, "message": each.message} for each in analysis.warnings],
        "count_word_repetitions": measures.count_word_repetitions,
        "measured_kinds": [kind.value for kind in Kind if kind in analysis.measured_kinds],
        "utterances": [
            {"utterance": number, **_times(span)}
            for number, span in sorted(analysis.utterance_spans.items())
        ],
        "other_events": others,
        "suggestions": [_event_to_dict(event) for event in analysis.suggestions],
        "miscues": [
            {"kind": miscue.kind.value, "word": miscue.word, "expected": miscue.expected}
            for miscue in analysis.miscues
        ],
        "models": dict(analysis.models),
    }


def measures_to_dict(measures: Measures) -> dict[str, Any]:
    interval, drafted = measures.percent_ss_interval, measures.percent_ss_draft_interval
    return {
        "words": measures.words,
        "syllables": measures.syllables,
        "counts": {kind.value: count for kind, count in measures.counts.items()},
        "stutter_like": measures.stutter_like,
        "typical": measures.typical,
        "stuttered_syllables": measures.stuttered_syllables,
        "percent_ss": measures.percent_ss,
        "percent_ss_interval": list(interval) if interval else None,
        "percent_ss_draft_interval": list(drafted) if drafted else None,
        "mean_repetition_units": measures.mean_repetition_units,
        "weighted_sld": measures.weighted_sld,
        "syllables_per_minute": measures.syllables_per_minute,
        "longest_three_ms": measures.longest_three_ms,
    }


def from_dict(data: Json) -> Analysis:
    """The analysis that `to_dict` wrote. Its measures are not read, since they are derived."""
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise InputError(f"This is not a Hearken analysis in format {FORMAT}.")
    try:
        words = tuple(_word(word) for word in data["words"])
        return Analysis(
            words=words,
            events=tuple(_event(event, len(words)) for event in _every_event(data)),
            duration_ms=data.get("duration_ms"),
            utterance_spans={
                each["utterance"]: Span(each["start_ms"], each["end_ms"])
                for each in data.get("utterances", ())
            },
            measured_kinds=frozenset(Kind(kind) for kind in data.get("measured_kinds", Kind)),
            suggestions=tuple(_event(event, len(words)) for event in data.get("suggestions", ())),
            miscues=tuple(
                Miscue(MiscueKind(each["kind"]), each["word"], each["expected"])
                for each in data.get("miscues", ())
            ),
            warnings=warnings_from(data.get("warnings", ())),
            models=dict(data.get("models", {})),
        )
    except KeyError as error:
        raise InputError(f"The analysis lacks the key {error}.") from error
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise InputError(f"The analysis is damaged: {error}.") from error


def warnings_from(listed: Iterable[Json]) -> tuple[Notice, ...]:
    return tuple(Notice(each["code"], each["message"]) for each in listed)


def _every_event(data: Json) -> list[Json]:
    """The patient's events, with the other voices' back in their places among them."""
    others = {event["place"]: event for event in data.get("other_events", ())}
    own = list(reversed(data["events"]))
    return [others.get(place) or own.pop() for place in range(len(own) + len(others))]


def _times(span: Span | None) -> dict[str, int | None]:
    # int() and float() here turn a model's numpy numbers into ones that JSON can hold.
    if span is None:
        return {"start_ms": None, "end_ms": None}
    return {"start_ms": int(span.start_ms), "end_ms": int(span.end_ms)}


def _word_to_dict(word: Word) -> dict[str, Any]:
    return {
        "text": word.text,
        "label": word.label.value,
        "speaker": word.speaker.value,
        **_times(word.span),
        "confidence": None if word.confidence is None else float(word.confidence),
        "utterance": int(word.utterance),
        "syllables": word.syllables,
        "voice": None if word.voice is None else int(word.voice),
        "inferred": word.inferred,
        "left_out": word.left_out,
        "speaker_code": word.speaker_code,
    }


def _event_to_dict(event: Event) -> dict[str, Any]:
    return {
        "kind": event.kind.value,
        "word": None if event.word is None else int(event.word),
        "units": int(event.units),
        **_times(event.span),
        "confidence": None if event.confidence is None else float(event.confidence),
        "extra": [int(index) for index in event.extra],
        "syllable": int(event.syllable),
        "judgement": event.judgement.value if event.judgement else None,
        "tension": event.tension,
        "behaviours": [behaviour.value for behaviour in event.behaviours],
    }


def _span(data: Json) -> Span | None:
    start, end = data.get("start_ms"), data.get("end_ms")
    return None if start is None or end is None else Span(start, end)


def _word(data: Json) -> Word:
    return Word(
        text=data["text"],
        label=Label(data.get("label", Label.NONE)),
        speaker=Speaker(data.get("speaker", Speaker.PATIENT)),
        span=_span(data),
        confidence=data.get("confidence"),
        utterance=data.get("utterance", 0),
        syllables=data.get("syllables"),
        voice=data.get("voice"),
        inferred=data.get("inferred", False),
        left_out=data.get("left_out", False),
        speaker_code=data.get("speaker_code"),
    )


def _event(data: Json, word_count: int) -> Event:
    event = Event(
        kind=Kind(data["kind"]),
        word=data["word"],
        units=data.get("units", 1),
        extra=tuple(data.get("extra", ())),
        span=_span(data),
        confidence=data.get("confidence"),
        syllable=data.get("syllable", 0),
        judgement=Judgement(data["judgement"]) if data.get("judgement") else None,
        tension=data.get("tension", False),
        behaviours=tuple(map(Behaviour, data.get("behaviours", ()))),
    )
    for index in (event.word, *event.extra):
        if index is not None and not 0 <= index < word_count:
            raise ValueError(f"an event points at word {index}, which is not there")
    return event
