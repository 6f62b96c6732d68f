"""A weaker recogniser to compare with: wav2vec2's likeliest letters, with no language model."""

from itertools import groupby

import numpy as np

from ml.asr.encoder import FRAME_MS
from ml.asr.recogniser import HeardWord
from ml.training.cache import Cache
from ml.training.forced_alignment import letter_scores
from ml.types import Span

_BLANK, _SPACE = "<pad>", "|"


def recognise(samples: np.ndarray, cache: Cache) -> list[HeardWord]:
    """A word's confidence is its least sure frame's, and its support their mean."""
    frames = cache.array("likeliest letters", [samples.tobytes()], lambda: _likeliest(samples))
    words = []
    for is_space, group in groupby(enumerate(frames), lambda f: f[1]["letter"] == _SPACE):
        places = [place for place, _ in group]
        letters = [letter for letter, _ in groupby(frames["letter"][places]) if len(letter) == 1]
        if not is_space and (text := "".join(letters).lower().strip("'")):
            spoken = [place for place in places if frames["letter"][place] != _BLANK]
            beliefs = frames["belief"][spoken[0] : spoken[-1] + 1]
            span = Span(spoken[0] * FRAME_MS, (spoken[-1] + 1) * FRAME_MS)
            words.append(HeardWord(text, span, float(beliefs.min()), float(beliefs.mean())))
    return words


def _likeliest(samples: np.ndarray) -> np.ndarray:
    log_probs, alphabet = letter_scores(samples)
    letters = {number: letter for letter, number in alphabet.items()}
    rows = [(letters[int(row.argmax())], float(row.max().exp())) for row in log_probs]
    return np.array(rows, [("letter", "U5"), ("belief", float)])
