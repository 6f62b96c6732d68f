"""Finds the words that a speaker gave up on, to say them again or to say something else.

These sound like any other words, so the head has no say in them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ml.tagging.patterns import places_left
from ml.tagging.repeats import Repeat, find_repeats
from ml.tagging.revisions import find_revisions
from ml.tagging.verdicts import Certainty, Utterance, repeat_verdict
from ml.text.lexicon import FILLERS
from ml.types import Event, Kind, Span, Word

# After a longer silence, the same words begin a new sentence.
LONGEST_SILENCE_MS = 3000
# A revision or a repeated word rests on a word or two, so each must be heard this surely.
SURE_WORD = 0.5


def find_restarts(words: Sequence[Word], events: Sequence[Event]) -> list[Event]:
    """What is said again across a filler, and plain revisions, among what `events` leave."""
    tokens = [word.text for word in words]

    def across_a_filler(repeat: Repeat) -> Event | None:
        gaps = (tokens[a[-1] + 1 : b[0]] for a, b in pairwise(repeat.copies))
        if not all(FILLERS.intersection(gap) for gap in gaps):
            return None
        if repeat_verdict(Utterance(tokens, frozenset()), repeat) is not Certainty.CERTAIN:
            return None
        said = [words[at] for copy in repeat.copies for at in copy]
        is_phrase = repeat.event.kind is Kind.PHRASE_REPETITION
        return _placed(repeat.event, said) if is_phrase or _are_sure(said) else None

    found: list[Event] = []
    for run in _runs(words, places_left(len(words), events)):
        repeats = list(find_repeats(tokens, run, across_a_filler))
        said_again = {at for event in repeats for at in event.extra}
        left = [at for at in run if at not in said_again]
        for event in find_revisions(tokens, left):
            repair = left[left.index(event.extra[-1]) + 1]
            if _are_sure([words[at] for at in (*event.extra, repair)]):
                found.append(_placed(event, [words[at] for at in event.extra]))
        found += repeats
    return found


def _are_sure(words: Sequence[Word]) -> bool:
    return all((word.confidence or 0) >= SURE_WORD for word in words)


def _placed(event: Event, words: Sequence[Word]) -> Event:
    confidence = min(word.confidence or 0 for word in words)
    return replace(event, span=Span.covering(word.span for word in words), confidence=confidence)


def _runs(words: Sequence[Word], places: Sequence[int]) -> Iterator[list[int]]:
    """The places that hold no filler, in runs of one voice with no long silence."""
    left = set(places)
    run: list[int] = []
    for at, word in enumerate(words):
        before = words[max(0, at - 1)]
        silence_ms = word.span.start_ms - before.span.end_ms if word.span and before.span else 0
        if word.voice != before.voice or silence_ms > LONGEST_SILENCE_MS:
            yield run
            run = []
        if at in left and word.text not in FILLERS:
            run.append(at)
    yield run
