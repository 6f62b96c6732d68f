"""Rule-made recognition errors, since the interviews have no audio to recognise."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

WORD_ERROR_RATES = (0.1, 0.3)
# Much as Knill et al. found on learners: half substitutions, a third deletions.
SUBSTITUTED, DELETED = 0.5, 0.35
COMMON_WORDS = 2000
NEIGHBOURS = 6


class Mishearer:
    """Puts a common word of like spelling for a word, drops it, or adds one."""

    def __init__(self, speech: Iterable[str]) -> None:
        self.words = [word for word, _ in Counter(speech).most_common(COMMON_WORDS)]
        self.alike = cache(self._alike)

    def __call__(self, words: Sequence[str], rate: float, chance: random.Random) -> list[str]:
        heard = []
        for word in words:
            draw = chance.random() / rate
            if draw < SUBSTITUTED:
                heard.append(chance.choice(self.alike(word)))
            elif draw >= 1:
                heard.append(word)
            elif draw >= SUBSTITUTED + DELETED:
                heard += [word, chance.choice(words)]
        return heard

    def _alike(self, word: str) -> list[str]:
        nearest = process.extract(word, self.words, scorer=Levenshtein.distance, limit=NEIGHBOURS)
        return [other for other, _, _ in nearest if other != word]
