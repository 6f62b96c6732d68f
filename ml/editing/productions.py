"""Which tokens belong to an event that a person placed, or gave another kind."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from ml.counting.message import FRAGMENT_REPETITIONS
from ml.text.lexicon import FILLERS
from ml.types import Kind, Word

# Their own words leave the message, where a repetition's last production stays in it.
ASIDES = frozenset({Kind.INTERJECTION, Kind.REVISION})
# No production is sought further than this many tokens from the word that was chosen.
_REACH = 40


def productions(
    words: Sequence[Word], kind: Kind, first: int, last: int
) -> tuple[int, list[int], int]:
    """The word that the event falls on, the tokens that it takes out, and the units they show."""
    if kind in ASIDES:
        return first, list(range(first, last + 1)), 1
    word = next((at for at in _from(words, first, 1) if not words[at].is_fragment), first)
    if kind in FRAGMENT_REPETITIONS:
        before = (at for at in _from(words, word, -1) if at != word and not _is_filler(words[at]))
        fragments = sorted(takewhile(lambda at: words[at].is_fragment, before))
        return word, fragments, max(1, len(fragments))
    if kind is Kind.WORD_REPETITION:
        return _copies(words, word, [1])
    if kind is Kind.PHRASE_REPETITION:
        return _copies(words, word, range(2, _REACH // 4))
    return word, [], 1


def _copies(words: Sequence[Word], word: int, lengths: Sequence[int]) -> tuple[int, list[int], int]:
    """The run of like productions around a word, whichever of them it stands in."""
    near = sorted({*_from(words, word, -1), *_from(words, word, 1)})
    said = [at for at in near if at == word or not (words[at].is_fragment or _is_filler(words[at]))]
    texts = [words[at].text.lower() for at in said]
    here = said.index(word)
    for length in lengths:
        for start in range(here, max(-1, here - length), -1):
            phrase = texts[start : start + length]
            opening = final = start
            while opening >= length and texts[opening - length : opening] == phrase:
                opening -= length
            while texts[final + length : final + 2 * length] == phrase:
                final += length
            if final > opening:
                return said[final], said[opening:final], (final - opening) // length
    return word, [], 1


def _from(words: Sequence[Word], start: int, step: int) -> Iterator[int]:
    """Indexes from a word onwards or backwards, while its speaker goes on."""
    indexes = range(start, len(words) if step > 0 else -1, step)
    return islice(takewhile(lambda at: words[at].speaker is words[start].speaker, indexes), _REACH)


def _is_filler(word: Word) -> bool:
    return word.text.lower() in FILLERS
