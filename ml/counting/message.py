"""Which words make up the intended message, and on which of its syllables each stutter falls."""

from collections import defaultdict
from enum import StrEnum
from functools import lru_cache
from itertools import islice

from ml.text.lexicon import FILLERS, syllable_count
from ml.types import UNINTELLIGIBLE, Analysis, Event, Judgement, Kind, Speaker, Word

FRAGMENT_REPETITIONS = frozenset({Kind.SOUND_REPETITION, Kind.PART_WORD_REPETITION})
REPETITIONS = FRAGMENT_REPETITIONS | {Kind.WORD_REPETITION, Kind.PHRASE_REPETITION}
DYSRHYTHMIC = frozenset({Kind.PROLONGATION, Kind.BLOCK, Kind.BROKEN_WORD})
_ALWAYS_STUTTER_LIKE = FRAGMENT_REPETITIONS | DYSRHYTHMIC

# Fillers and repeats may make a phrase's last production this many times its length.
_PHRASE_REACH = 3

# The stutter-like events on each syllable, by word index and syllable number.
Stutters = dict[tuple[int, int], list[Event]]


class EventClass(StrEnum):
    STUTTER_LIKE = "stutter_like"
    TYPICAL = "typical"
    VOLUNTARY = "voluntary"


_JUDGED = {
    Judgement.STUTTERED: EventClass.STUTTER_LIKE,
    Judgement.NOT_STUTTERED: EventClass.TYPICAL,
    Judgement.VOLUNTARY: EventClass.VOLUNTARY,
}

# Every edit counts the whole sample again, and most of its words have been seen before.
_syllables_in = lru_cache(maxsize=50_000)(syllable_count)


def syllables_of(word: Word) -> int:
    return word.syllables or _syllables_in(word.text)


def is_whole(word: Word) -> bool:
    return not word.is_fragment and word.text != UNINTELLIGIBLE


def event_class(analysis: Analysis, event: Event) -> EventClass:
    """A clinician's judgement if there is one, and otherwise the class of the event's kind."""
    if event.judgement is not None:
        return _JUDGED[event.judgement]
    stutter_like = event.kind in _ALWAYS_STUTTER_LIKE
    if event.kind is Kind.WORD_REPETITION:
        repeated = event.extra[:1] if event.word is None else (event.word,)
        stutter_like = all(syllables_of(analysis.words[index]) == 1 for index in repeated)
    return EventClass.STUTTER_LIKE if stutter_like else EventClass.TYPICAL


def last_productions(analysis: Analysis) -> dict[int, int]:
    """For each earlier production of a repeated sound, word or phrase, the word that ends it."""
    words = analysis.words
    later: dict[int, int] = {}
    for event in analysis.events:
        if event.word is None or event.kind not in REPETITIONS:
            continue
        if words[event.word].speaker is not Speaker.PATIENT:
            continue
        places = _last_phrase(analysis, event) if event.kind is Kind.PHRASE_REPETITION else {}
        for index in event.extra:
            if index < event.word:
                place = places.get(words[index].text.lower(), event.word)
                later[index] = min(place, later.get(index, place))
    for index in sorted(later, reverse=True):
        later[index] = later.get(later[index], later[index])
    return later


def _last_phrase(analysis: Analysis, event: Event) -> dict[str, int]:
    """Where each word stands in a phrase's last production, past any repeats inside it."""
    words = analysis.words
    reach = _PHRASE_REACH * sum(not words[index].is_fragment for index in event.extra)
    said = (at for at in range(event.word or 0, len(words)) if not words[at].is_fragment)
    return {words[at].text.lower(): at for at in reversed(list(islice(said, reach)))}


def counted_events(analysis: Analysis) -> list[tuple[Event, int]]:
    """The events that measures count, each with the index of the word that it is counted on."""
    later = last_productions(analysis)
    counted = []
    for event in analysis.events:
        if event.word is None or analysis.words[event.word].speaker is not Speaker.PATIENT:
            continue
        index = later.get(event.word, event.word)
        word = analysis.words[index]
        if word.speaker is Speaker.PATIENT and (
            is_whole(word) or event_class(analysis, event) is not EventClass.STUTTER_LIKE
        ):
            counted.append((event, index))
    return counted


def stuttered_syllables(
    analysis: Analysis, counted: list[tuple[Event, int]] | None = None
) -> Stutters:
    """`counted` is what `counted_events` gave, for a caller who already has it."""
    found = defaultdict(list)
    for event, index in counted_events(analysis) if counted is None else counted:
        if event_class(analysis, event) is EventClass.STUTTER_LIKE:
            syllable = min(event.syllable, syllables_of(analysis.words[index]) - 1)
            found[index, syllable].append(event)
    return dict(found)


def is_word_repetition_alone(on_syllable: list[Event]) -> bool:
    """Whether a syllable is stuttered only for a clinic that counts repeated words."""
    return all(event.kind is Kind.WORD_REPETITION and not event.judgement for event in on_syllable)


def intended_words(analysis: Analysis, stutters: Stutters | None = None) -> list[int]:
    """The indexes of the words that are counted. `stutters` spares finding those again."""
    words, patient = analysis.words, Speaker.PATIENT
    extra = {
        index
        for event in analysis.events
        if event.word is not None and words[event.word].speaker is patient
        for index in event.extra
    }
    stuttered = {at for at, _ in (stuttered_syllables(analysis) if stutters is None else stutters)}
    return [
        index
        for index, word in enumerate(words)
        if word.speaker is patient
        and is_whole(word)
        and (index in stuttered or (index not in extra and word.text.lower() not in FILLERS))
    ]
