"""Token labels, as the events imply them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ml.types import Event, Kind, Label, Word

# A token in several events takes the label that comes last here.
LABEL_OF = {
    Kind.PHRASE_REPETITION: Label.PHRASE,
    Kind.INTERJECTION: Label.INTERJECTION,
    Kind.WORD_REPETITION: Label.WORD,
    Kind.PROLONGATION: Label.PROLONGATION,
    Kind.PART_WORD_REPETITION: Label.PART_WORD,
    Kind.SOUND_REPETITION: Label.SOUND,
}


def labels_for(length: int, events: Sequence[Event]) -> list[Label]:
    """All the copies of a repeated word or phrase carry the label; of a sound, the fragments."""
    labels = [Label.NONE] * length
    asides = {
        index
        for event in events
        if event.kind not in (Kind.PHRASE_REPETITION, Kind.REVISION)
        for index in event.extra
    }
    for kind, label in LABEL_OF.items():
        for event in events:
            if event.kind is kind:
                for index in (*event.extra, *_last_copy(event, length, asides)):
                    labels[index] = label
    return labels


def with_labels(words: Sequence[Word], events: Iterable[Event]) -> tuple[Word, ...]:
    labels = labels_for(len(words), tuple(events))
    return tuple(
        word if word.label is label else replace(word, label=label)
        for word, label in zip(words, labels, strict=True)
    )


def in_order(events: Iterable[Event]) -> tuple[Event, ...]:
    def place(event: Event) -> tuple[int, int]:
        word = max(event.extra, default=0) if event.word is None else event.word
        return word, min(event.extra, default=word)

    return tuple(sorted(events, key=place))


def _last_copy(event: Event, length: int, asides: set[int]) -> list[int]:
    if event.word is None or event.kind in (Kind.SOUND_REPETITION, Kind.PART_WORD_REPETITION):
        return []
    copy = [event.word]
    if event.kind is Kind.PHRASE_REPETITION:
        for index in range(event.word + 1, length):
            if len(copy) >= len(event.extra) // max(1, event.units):
                break
            if index not in asides:
                copy.append(index)
    return copy
