"""Guesses which voice is the patient's, until a clinician says."""

from collections.abc import Sequence

import numpy as np

from ml.measures import wilson_interval

# A parent often talks more than the child. So another voice is taken if it stutters this many
# times, this many times as often as the one that talks most, and beyond chance.
FEWEST_STUTTERS = 4
TIMES_AS_OFTEN = 3
# Fainter speech is garbled into false stutters.
MOST_FAINTER_DB = 6


def likeliest_patient(
    voices: Sequence[int], stuttered: Sequence[int], levels_db: np.ndarray
) -> int:
    """`stuttered` lists words, and voice 0 talks most."""
    said = np.array(voices, int)
    words = np.bincount(said)
    if len(words) < 2:
        return 0
    stutters = np.bincount(said[sorted(set(stuttered))], minlength=len(words))
    other = 1 + int(stutters[1:].argmax())
    fainter_db = np.median(levels_db[said == 0]) - np.median(levels_db[said == other])
    is_clear = (
        stutters[other]
        >= max(FEWEST_STUTTERS, TIMES_AS_OFTEN * stutters[0] / words[0] * words[other])
        and wilson_interval(stutters[other], words[other])[0]
        > wilson_interval(stutters[0], words[0])[1]
    )
    return other if is_clear and fainter_db <= MOST_FAINTER_DB else 0
