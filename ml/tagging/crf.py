"""The two conditional random fields: their features, and tagging with a trained one."""

import threading
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import pycrfsuite
from rapidfuzz.distance import Prefix

from ml.formats.spelling import (
    fragment_kind,
    is_filler,
    stands_alone,
    starts_like,
    unstretch,
    vowel_groups,
)
from ml.text.lexicon import is_known
from ml.types import Label

# The paper compares groups of two and three words. Longer phrases are repeated too.
_PHRASE_LENGTHS = range(2, 7)
# Distances and lengths above this tell nothing more.
_CAP = 3


class Crf:
    def __init__(self, path: Path, *, auxiliary: bool) -> None:
        self._auxiliary = auxiliary
        # crfsuite reads from this buffer for as long as it is open.
        self._weights = path.read_bytes()
        self._crf = pycrfsuite.Tagger()
        self._crf.open_inmemory(self._weights)
        self._labels = [Label(name) for name in self._crf.labels()]
        self._lock = threading.Lock()

    def marginals(self, tokens: Sequence[str]) -> list[dict[Label, float]]:
        with self._lock:
            self._crf.set(features(tokens, auxiliary=self._auxiliary))
            return [
                dict.fromkeys(Label, 0.0)
                | {label: self._crf.marginal(label.value, at) for label in self._labels}
                for at in range(len(tokens))
            ]

    def tag(self, tokens: Sequence[str]) -> list[Label]:
        with self._lock:
            names = self._crf.tag(features(tokens, auxiliary=self._auxiliary))
        return [Label(name) for name in names]


def features(tokens: Sequence[str], *, auxiliary: bool) -> list[list[str]]:
    found = _ngrams(tokens)
    if not auxiliary:
        return found
    # Repeats are sought past fillers, which do not split a repetition.
    places = [at for at, token in enumerate(tokens) if not is_filler(token)]
    words = [tokens[at] for at in places]
    for extract in (_word_distances, _phrase_distances, _shared_letters):
        for at, names in zip(places, extract(words), strict=True):
            found[at] += names
    for token, names in zip(tokens, found, strict=True):
        names += _letters(token)
    return found


def _ngrams(tokens: Sequence[str]) -> list[list[str]]:
    """The word, the two-word and three-word groups that end in it, and the next two words."""
    padded = ["<s>", "<s>", *tokens, "</s>", "</s>"]
    windows = zip(*(padded[shift:] for shift in range(5)), strict=False)
    return [
        ["bias", f"w={word}", f"2={b} {word}", f"3={a} {b} {word}", f"+1={c}", f"+2={d}"]
        for a, b, word, c, d in windows
    ]


def _word_distances(words: list[str]) -> list[list[str]]:
    """How far a word is from the first, and from the last, of a run of the same word."""
    found = []
    for word, run in groupby(words):
        length = len(list(run))
        for back in range(length):
            names = [f"back={min(back, _CAP)}", f"ahead={min(length - 1 - back, _CAP)}"]
            found.append([*names, "run", f"run={word}"] if length > 1 else names)
    return found


def _phrase_distances(words: list[str]) -> list[list[str]]:
    """Whether a word is in a group that is said again at once, and in which copy."""
    found: list[set[str]] = [set() for _ in words]
    for length in _PHRASE_LENGTHS:
        for start in range(len(words) - 2 * length + 1):
            middle = start + length
            if words[start] != words[middle]:
                continue
            group = words[start:middle]
            if group == words[middle : middle + length] and len(set(group)) > 1:
                for at in range(start, middle + length):
                    found[at] |= {"phrase", f"phrase={min(length, _CAP)} {at >= middle}"}
    return [sorted(names) for names in found]


def _shared_letters(words: list[str]) -> list[list[str]]:
    """The letters that a word shares with the start of the next word that differs from it."""
    runs = [(word, len(list(run))) for word, run in groupby(words)]
    found = []
    for (word, length), (following, _) in zip(runs, [*runs[1:], ("", 0)], strict=False):
        letters = word.rstrip("-")
        shared = Prefix.similarity(letters, following)
        names = [f"shared={min(shared, _CAP)}"]
        if following and len(letters) < len(following) + 1 and starts_like(letters, following):
            form = "prefix" if shared == len(letters) else "sound"
            kind = fragment_kind([letters], following)
            names += [form, f"{form} {_standing(word)} {kind}", f"start={letters}"]
        found += [names] * length
    return found


def _standing(token: str) -> str:
    if token.endswith("-"):
        return "cut off"
    if not vowel_groups(token):
        return "consonants"
    return "word" if stands_alone(token) else "listed" if is_known(token) else "unlisted"


def _letters(token: str) -> list[str]:
    """The longest run of one letter, and what kind of string the token is."""
    longest = max((len(list(run)) for _, run in groupby(token)), default=0)
    shape = "filler" if is_filler(token) else "stretched" if unstretch(token) else _standing(token)
    return [f"letter run={min(longest, _CAP)}", shape]
