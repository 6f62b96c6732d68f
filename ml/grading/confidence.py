"""What tells how likely a recognised word is to be the word that was said."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from ml.asr.recogniser import HeardWord
from ml.text.lexicon import is_known, pronounce

# Feedback on free speech is given only from this calibrated confidence, as in Knill and others.
CONFIDENT = 0.9
# A word is judged with this many on each side, since errors come in runs.
NEIGHBOURS = 2
_CERTAINTY = 1e-3


def confidence_inputs(words: Sequence[HeardWord]) -> np.ndarray:
    beliefs = np.clip(
        [(word.confidence, word.support) for word in words], _CERTAINTY, 1 - _CERTAINTY
    )
    padded = np.pad(beliefs, ((NEIGHBOURS, NEIGHBOURS), (0, 0)), mode="symmetric")
    nearby = np.lib.stride_tricks.sliding_window_view(padded, 2 * NEIGHBOURS + 1, axis=0)
    shapes = [(np.log1p(len(pronounce(word.text))), is_known(word.text)) for word in words]
    return np.column_stack([logit(beliefs), beliefs, logit(nearby).mean(2), shapes])
