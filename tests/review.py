"""Builders of drafts and edits, for the tests of reviewing."""

from dataclasses import replace
from uuid import uuid4

from ml.counting.voices import with_voices
from ml.types import Analysis, Event, Kind, Span, Word


def edit(action, **fields):
    return {"id": uuid4().hex, "action": action, **fields}


def reject(event):
    return edit("change_event", event=event, verdict="rejected")


def mark(kind, word):
    return edit("add_event", kind=kind, first=word, last=word)


def heard(text, *events, **fields):
    """Words of 400 ms each, as a model gives them. "|" ends a line, and "*" marks one inferred."""
    words = []
    for utterance, line in enumerate(text.split("|")):
        for token in line.split():
            span = Span(400 * len(words), 400 * len(words) + 400)
            fields_of_word = {"utterance": utterance, "inferred": token.startswith("*")}
            words.append(Word(token.lstrip("*"), span=span, confidence=0.9, **fields_of_word))

    def timed(event):
        first = min((event.word, *event.extra))
        return replace(event, span=words[first].span.cover(words[event.word].span))

    fields["suggestions"] = tuple(map(timed, fields.get("suggestions", ())))
    return Analysis(tuple(words), tuple(map(timed, events)), 400 * len(words), **fields)


def conversation(more_lines=0):
    """A child with 3 stutters in 12 syllables (10 more a line), and an adult with 1 in 5."""
    analysis = heard(
        "what did you you see there | I I saw a *b- *b- ball in the sand | um it was so big and"
        + "| then we went down to the sea for a swim" * more_lines,
        Event(Kind.WORD_REPETITION, 3, 1, (2,), confidence=0.9),
        Event(Kind.WORD_REPETITION, 7, 1, (6,), confidence=0.8),
        Event(Kind.SOUND_REPETITION, 12, 2, (10, 11), confidence=0.6),
        Event(Kind.PROLONGATION, 15, confidence=0.5),
        Event(Kind.INTERJECTION, 16, 1, (16,), confidence=0.95),
        suggestions=(Event(Kind.BLOCK, 20, confidence=0.3),),
        measured_kinds=frozenset(Kind) - {Kind.BROKEN_WORD, Kind.REVISION},
    )
    return with_voices(analysis, [word.utterance == 0 for word in analysis.words])
