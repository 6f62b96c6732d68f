"""Finds the message in verbatim words, by taking out what hesitating and stuttering add."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from ml.formats.spelling import is_filler
from ml.text.spoken import spoken_words
from ml.types import UNINTELLIGIBLE

LONGEST_REPEATED_PHRASE = 8
# People seldom say so many words twice in the same order, unless they recite or pad.
RECITED_WORDS = 7
# Nor do they talk for half a minute without one word that they have not used yet.
PADDING_WORDS = 40

# Learners bring their own languages' hesitations, and transcribers spell them freely.
_HESITATION = re.compile(
    r"u+[rhmn]*u*[mh]*|h+u+[mh]+|m+h*[mn]*|e+[hm]*|o+h+|n+h?|h[un]?|a+h+u*|aa+|u+n+to+|e+t+o+"
)
# Said once before a word that starts like them, these are words: "a man at a table", "to Tokyo".
_SELDOM_FRAGMENTS = frozenset(
    ("a", "an", "i", "the", "to", "in", "on", "at", "for", "be", "he", "we", "so", "no", "you")
)
_DIGITS = frozenset(spoken_words("0 1 2 3 4 5 6 7 8 9"))


def is_hesitation(word: str) -> bool:
    return is_filler(word) or _HESITATION.fullmatch(word) is not None


def message(words: Sequence[str]) -> list[tuple[int, str]]:
    """The words that were meant, each with its index. Of a repeat, the last production stays."""
    kept: list[tuple[int, str]] = []
    for token in _without_fragments(_tokens(words)):
        kept.append(token)
        for size in range(1, min(LONGEST_REPEATED_PHRASE, len(kept) // 2) + 1):
            if all(kept[-back][1] == kept[-back - size][1] for back in range(1, size + 1)):
                del kept[-2 * size : -size]
                break
    return kept


def meant_words(words: Sequence[str]) -> list[str]:
    return [word for _, word in message(words) if word != UNINTELLIGIBLE]


def said_once(words: Sequence[str]) -> list[str]:
    """Without any passage that has been said before, or that only reshuffles earlier words."""
    return _without_padding(_without_recitals(words))


def _without_recitals(words: Sequence[str]) -> list[str]:
    seen: set[tuple[str, ...]] = set()
    again: set[int] = set()
    for start in range(len(words) - RECITED_WORDS + 1):
        passage = tuple(words[start : start + RECITED_WORDS])
        if passage in seen:
            again.update(range(start, start + RECITED_WORDS))
        seen.add(passage)
    return [word for at, word in enumerate(words) if at not in again]


def _without_padding(words: Sequence[str]) -> list[str]:
    kept: list[str] = []
    first_uses = {word: at for at, word in reversed([*enumerate(words)])}
    for new, next_new in pairwise([*sorted(first_uses.values()), len(words)]):
        kept += words[new : new + 1 if next_new - new > PADDING_WORDS else next_new]
    return kept


def _tokens(words: Sequence[str]) -> list[tuple[int, str]]:
    tokens: list[tuple[int, str]] = []
    for at, written in enumerate(words):
        for word in () if written.endswith("-") else spoken_words(written):
            before = tokens[-1][1] if tokens else ""
            if (before, word) == ("o", "k"):
                tokens[-1] = (at, "okay")
            elif before == UNINTELLIGIBLE and word in _DIGITS:
                continue  # a name withheld from a transcript, as in XXX01
            elif not is_hesitation(word):
                tokens.append((at, word))
    return tokens


def _without_fragments(tokens: list[tuple[int, str]]) -> list[tuple[int, str]]:
    kept: list[tuple[int, str]] = []
    for word, group in groupby(reversed(tokens), key=lambda token: token[1]):
        last, *earlier = group
        starts_next = bool(kept) and kept[-1][1].startswith(word)
        if not starts_next or (word in _SELDOM_FRAGMENTS and not earlier):
            kept.append(last)
    return kept[::-1]
