"""What is known for and against one candidate, as named numbers of about unit size."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ml.acoustic.hearing import Hearing
from ml.acoustic.tracks import LABELLED_TRACKS, Track
from ml.asr.recogniser import HeardWord
from ml.fusion.candidate import TRACK_OF_KIND
from ml.fusion.regions import strength
from ml.text.lexicon import FILLERS, pronounce
from ml.types import Event, Kind, Span

# A speaker's own habits are judged against these until enough of their speech has been heard.
USUAL_PHONE_MS = 85
USUAL_PAUSE_MS = 250
PRIOR_WORDS = 8
SHORTEST_PAUSE_MS = 100
SURE_WORD = 0.5


def log_odds(probability: float) -> float:
    probability = min(max(probability, 0.01), 0.99)
    return math.log(probability / (1 - probability))


def _phone_ms(word: HeardWord) -> float:
    return max(word.span.duration_ms, 20) / max(1, len(pronounce(word.text)))


class Witness:
    """Gathers the evidence in one recording."""

    def __init__(self, hearing: Hearing) -> None:
        self.words, self.tracks = hearing.words, hearing.tracks
        gaps = [b.span.start_ms - a.span.end_ms for a, b in pairwise(self.words)]
        pauses = [gap for gap in gaps if gap > SHORTEST_PAUSE_MS]
        self.pause_ms = float(np.median(pauses + [USUAL_PAUSE_MS] * (PRIOR_WORDS // 2)))
        self.phone_ms = float(
            np.median([*map(_phone_ms, self.words), *[USUAL_PHONE_MS] * PRIOR_WORDS])
        )

    def heard(self, event: Event, region: Span) -> dict[str, float]:
        """For an event that the head found."""
        track = TRACK_OF_KIND[event.kind]
        evidence = self._head(track, region)
        evidence["length"] = math.log(region.duration_ms / 300)
        if event.word is None:
            return evidence | {"no_word": 1.0}
        word = self.words[event.word]
        before = self.words[event.word - 1] if event.word else None
        gap = word.span.start_ms - before.span.end_ms if before else 0
        return evidence | {
            "first_word": float(before is None),
            "pause": math.log1p(max(gap, 0) / self.pause_ms),
            "slowness": math.log(_phone_ms(word) / self.phone_ms),
            "word_confidence": word.confidence - 0.8,
            "word_support": word.support - 0.6,
            "phone_attempts": math.log1p(len(word.attempts)),
            "units": math.log(event.units),
            "on_filler": float(word.text in FILLERS),
            "after_filler": float(before is not None and before.text in FILLERS),
            "after_itself": float(before is not None and before.text == word.text),
        }

    def written(self, event: Event, span: Span) -> dict[str, float]:
        """For an event that the tagger found."""
        extra: Sequence[HeardWord] = [self.words[index] for index in event.extra]
        # Under names of their own, since the head counts for less once the words agree.
        heard = self._head(TRACK_OF_KIND[event.kind], span)
        return {f"written_{name}": value for name, value in heard.items()} | {
            "tagger": log_odds(event.confidence or 0.5) / 4 - 1,
            "extra_confidence": min((word.confidence for word in extra), default=1.0) - 0.7,
            "extra_support": min((word.support for word in extra), default=1.0) - 0.5,
            "written_units": math.log(event.units),
            "sure_copies": float(all(word.confidence > SURE_WORD for word in extra)),
            "phrase": float(event.kind is Kind.PHRASE_REPETITION),
            "filler": float(all(word.text in FILLERS for word in extra)),
        }

    def _head(self, own: Track, span: Span) -> dict[str, float]:
        rivals = {
            f"rival_{track.name.lower()}": max(-4.0, strength(self.tracks, track, span)) / 4 + 1
            for track in LABELLED_TRACKS
            if track is not own
        }
        return {"bias": 1.0, "head": max(-6.0, strength(self.tracks, own, span)), **rivals}
