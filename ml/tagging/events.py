"""The events that the words alone show."""

from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import groupby

from ml.counting.labels import LABEL_OF, with_labels
from ml.tagging.tagger import Tagger
from ml.types import Event, Kind, Span, Speaker, Word

__all__ = ["TEXT_KINDS", "find_events", "with_labels"]

# Blocks and broken words leave no trace in words. Of revisions only the plainest are found, so
# their count is a floor.
TEXT_KINDS = frozenset(LABEL_OF)


def find_events(
    words: Sequence[Word], tagger: Tagger, pauses: Set[int] = frozenset()
) -> tuple[Event, ...]:
    """The patient's events. A repetition never runs from one utterance into the next."""
    events = []
    for (_, speaker), run in groupby(
        range(len(words)), lambda at: (words[at].utterance, words[at].speaker)
    ):
        places = list(run)
        if speaker is Speaker.PATIENT:
            local_pauses = {at - places[0] for at in places if at in pauses}
            found = tagger.events([words[at].text for at in places], local_pauses)
            events += [_placed(event, places[0], words) for event in found]
    return tuple(events)


def _placed(event: Event, start: int, words: Sequence[Word]) -> Event:
    word = None if event.word is None else start + event.word
    extra = tuple(start + index for index in event.extra)
    involved = [*extra, *([] if word is None else [word])]
    if word is not None and event.kind is Kind.PHRASE_REPETITION:
        involved += range(word, word + len(extra) // event.units)
    span = Span.covering(words[index].span for index in involved)
    return replace(event, word=word, extra=extra, span=span)
