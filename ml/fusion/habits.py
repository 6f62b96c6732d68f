"""Judges a candidate against the rest of its speaker's talk.

The fusion learnt from speakers who have every kind of stutter. A doubtful silence is likelier a
block in someone who blocks elsewhere, and a pause in someone who never does.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from ml.acoustic.tracks import STUTTER_TRACKS, Track
from ml.fusion.candidate import Candidate
from ml.types import Word

# Sure stutters of one kind per word: about as in the clips that the fusion learnt from.
USUAL_RATE = 0.02
# A speaker is taken to be usual until well over this many of their words have been heard.
PRIOR_WORDS = 20
# Bayes' rule would give 1, but the rate comes from the same fallible head.
TRUST = 0.5
# In log odds, so that someone's only stutter is still counted if it is plain.
MOST_LEANING = 1.0


def leanings(
    heard: Sequence[Word], candidates: Sequence[Candidate], probabilities: Sequence[float]
) -> list[float]:
    """What the speaker's other candidates add to each one's log odds."""
    said = Counter(word.voice for word in heard)
    voices = [None if c.event.word is None else heard[c.event.word].voice for c in candidates]
    # Squared, so that many faint candidates do not add up to a habit.
    weights = [probability**2 for probability in probabilities]
    seen: dict[tuple[int | None, Track], float] = defaultdict(float)
    for candidate, voice, weight in zip(candidates, voices, weights, strict=True):
        seen[voice, candidate.track] += weight
    return [
        _leaning(seen[voice, candidate.track] - weight, said[voice])
        if candidate.track in STUTTER_TRACKS and candidate.event.word is not None
        else 0.0
        for candidate, voice, weight in zip(candidates, voices, weights, strict=True)
    ]


def _leaning(stutters: float, words: int) -> float:
    rate = (stutters + PRIOR_WORDS * USUAL_RATE) / (words + PRIOR_WORDS)
    return min(max(TRUST * math.log(rate / USUAL_RATE), -MOST_LEANING), MOST_LEANING)
