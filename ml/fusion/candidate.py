from collections.abc import Mapping
from dataclasses import dataclass

from ml.acoustic.tracks import Track
from ml.types import Event, Kind, Word

TRACK_OF_KIND = {
    Kind.BLOCK: Track.BLOCK,
    Kind.BROKEN_WORD: Track.BLOCK,
    Kind.PROLONGATION: Track.PROLONGATION,
    Kind.SOUND_REPETITION: Track.SOUND_REPETITION,
    Kind.PART_WORD_REPETITION: Track.SOUND_REPETITION,
    Kind.WORD_REPETITION: Track.WORD_REPETITION,
    Kind.PHRASE_REPETITION: Track.WORD_REPETITION,
    Kind.INTERJECTION: Track.INTERJECTION,
}


@dataclass(frozen=True, slots=True)
class Candidate:
    """An event that the words or the head point to, before the fusion has weighed it."""

    event: Event
    evidence: Mapping[str, float]
    # Tokens that the recogniser did not write. They go before the event's word if it is kept.
    unwritten: tuple[Word, ...] = ()
    # Where attempts were written as whole words, the fragment that its `extra` words really are.
    fragment: str = ""

    @property
    def track(self) -> Track:
        return TRACK_OF_KIND[self.event.kind]
