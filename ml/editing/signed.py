"""Ties a signed analysis back to the log of edits that made it.

The log may resolve differently today. What was signed is the truth, so an amendment and a second
rating start from that.
"""

from collections.abc import Sequence

from ml.editing.resolve import EventOnIds, SignedEvents, resolve
from ml.editing.transcript import EditedTranscript
from ml.types import Analysis, Word


def word_ids(transcript: EditedTranscript, signed: Analysis) -> list[str]:
    """The id of each signed word. `transcript` is the log as far as the signature covers it."""
    remaining = (id_ for id_ in transcript.order if id_ not in transcript.deleted)
    return [
        next(id_ for id_ in remaining if _is_same(transcript.words[id_], word))
        for word in signed.words
    ]


def changed_events(transcript: EditedTranscript, signed: Analysis) -> SignedEvents:
    """The events that today's rules would make into something other than what was signed."""
    today, ids = resolve(transcript), word_ids(transcript, signed)
    replayed = {
        id_: EventOnIds.of(event, today.word_ids)
        for id_, event in zip(today.event_ids, today.analysis.events, strict=True)
    }
    as_signed = {EventOnIds.of(event, ids) for event in signed.events}
    unmatched = as_signed.difference(replayed.values())
    changed = {}
    for id_, now in replayed.items():
        if now not in as_signed and (then := _counterpart(now, unmatched, transcript.order)):
            changed[id_] = now, then
            unmatched.remove(then)
    return changed


def _is_same(one: Word, other: Word) -> bool:
    return (one.text, one.span, one.inferred) == (other.text, other.span, other.inferred)


def _counterpart(
    now: EventOnIds, among: set[EventOnIds], order: Sequence[str]
) -> EventOnIds | None:
    """The nearest of the same kind, since no rule changes the kind that a person gave."""

    def place(each: EventOnIds) -> int:
        return min(map(order.index, each.word_ids), default=0)

    alike = [each for each in among if each.event.kind is now.event.kind]
    return min(alike, key=lambda each: (abs(place(each) - place(now)), place(each)), default=None)
