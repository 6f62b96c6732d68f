"""Compares what was read aloud with the passage, and finds the words misread, skipped or added.

Only the stretch that was read is judged. Talk before and after it is not added, and the part
of the passage before a late start or after an early stop is not skipped.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from rapidfuzz.distance import Indel, Levenshtein

from ml.text.lexicon import FILLERS, pronounce
from ml.text.spoken import spoken_words
from ml.text.typography import check_plain_text
from ml.types import UNINTELLIGIBLE, Event, InputError, Miscue, MiscueKind, Speaker, Word

# About 20 minutes of reading aloud. The usual passage takes two.
MAX_PASSAGE_WORDS = 3_000
MAX_PASSAGE_CHARACTERS = 30_000

# This many words in the passage's order show that it is being read. Talk shares pairs by chance.
_ANCHOR_WORDS = 3
# The most that a gap counts against the reading going on. A skipped line or an interruption then
# takes four more words of the passage to outweigh, and both together take seven.
_GAP_COST = 6
# At either end of the reading, up to this many words together are miscues. More were not read.
_EDGE_WORDS = 2
# In a gap with more pairings than this, no word is an attempt at any particular other.
_MAX_PAIRINGS = 400


@dataclass(frozen=True, slots=True)
class _Token:
    text: str
    # Homophones share it.
    sound: str
    word: int | None = None
    utterance: int = 0


# A place in what was said, and the place in the passage that it answers to.
_Pair = tuple[int, int]


def check_passage(text: str) -> None:
    """Raises InputError for a passage that cannot be used."""
    check_plain_text(text)
    passage_words(text)


def passage_words(text: str) -> list[str]:
    """The passage as it is said."""
    if len(text) > MAX_PASSAGE_CHARACTERS or len(words := spoken_words(text)) > MAX_PASSAGE_WORDS:
        raise InputError(
            f"The passage is longer than the limit of {MAX_PASSAGE_WORDS:,} words or "
            f"{MAX_PASSAGE_CHARACTERS:,} characters. Give only the part that was read."
        )
    if not words:
        raise InputError("The passage has no words.")
    return words


def find_miscues(
    words: Sequence[Word], events: Sequence[Event], passage_text: str
) -> tuple[Miscue, ...]:
    passage = [_Token(text, _sound(text)) for text in passage_words(passage_text)]
    said = _intended(words, events)
    pairs = _anchors(said, passage)
    if not pairs:
        return ()
    before = list(_outwards(said, passage, pairs[0], -1))
    after = list(_outwards(said, passage, pairs[-1], 1))
    pairs = [*reversed(before), *pairs, *after]
    start, end = _edge(said, passage, pairs[0], -1), _edge(said, passage, pairs[-1], 1)
    return tuple(
        miscue
        for left, right in pairwise([start, *pairs, end])
        for miscue in _in_gap(said, passage, left, right)
    )


def _sound(text: str) -> str:
    return " ".join(pronounce(text)) or text


def _intended(words: Sequence[Word], events: Sequence[Event]) -> list[_Token]:
    extra = {index for event in events for index in event.extra}
    return [
        _Token(text, _sound(text), index, word.utterance)
        for index, word in enumerate(words)
        if word.speaker is Speaker.PATIENT and index not in extra and not word.is_fragment
        for text in spoken_words(word.text)
    ]


def _anchors(said: list[_Token], passage: list[_Token]) -> list[_Pair]:
    """The words in the runs that make up the reading."""
    size = min(_ANCHOR_WORDS, len(passage))
    blocks = Indel.editops(_phrases(said, size), _phrases(passage, size)).as_matching_blocks()
    pairs: list[_Pair] = []
    for block in blocks[:-1]:
        for step in range(block.size + size - 1):
            here, there = block.a + step, block.b + step
            if not pairs or (here > pairs[-1][0] and there > pairs[-1][1]):
                pairs.append((here, there))
    return _densest(pairs)


def _phrases(tokens: list[_Token], size: int) -> list[str]:
    sounds = [token.sound for token in tokens]
    return ["|".join(sounds[start : start + size]) for start in range(len(sounds) - size + 1)]


def _densest(pairs: list[_Pair]) -> list[_Pair]:
    """Drops stray phrases of the passage that turn up in the talk around it."""
    best, best_score, first, score = slice(0), 0, 0, 0
    for index, pair in enumerate(pairs):
        if index:
            gaps = (now - then - 1 for now, then in zip(pair, pairs[index - 1], strict=True))
            score -= sum(min(gap, _GAP_COST) for gap in gaps)
        if score <= 0:
            first, score = index, 0
        score += 2
        if score > best_score:
            best, best_score = slice(first, index + 1), score
    return pairs[best]


def _outwards(said: list[_Token], passage: list[_Token], start: _Pair, way: int) -> Iterator[_Pair]:
    """Follows the reading past its outermost run, across small miscues."""

    def matches(here: int, there: int) -> bool:
        inside = 0 <= here < len(said) and 0 <= there < len(passage)
        return inside and said[here].sound == passage[there].sound

    jumps = sorted(product(range(1, _EDGE_WORDS + 2), repeat=2), key=sum)
    while True:
        for jump in jumps:
            here, there = start[0] + way * jump[0], start[1] + way * jump[1]
            # One common word, after more than one miscue, may be the start of other talk.
            borne_out = (
                max(jump) <= 2 or there in (0, len(passage) - 1) or matches(here + way, there + way)
            )
            if borne_out and matches(here, there):
                start = here, there
                yield start
                break
        else:
            return


def _edge(said: list[_Token], passage: list[_Token], last: _Pair, way: int) -> _Pair:
    """The place just outside the reading, taking in the passage's first or last few words."""
    here, there = last
    left = there if way < 0 else len(passage) - 1 - there
    if left > _EDGE_WORDS:
        left = 0
    beyond = said[here + 1 : here + 1 + left] if way > 0 else said[max(0, here - left) : here]
    tried = sum(token.utterance == said[here].utterance for token in beyond)
    return here + way * (tried + 1), there + way * (left + 1)


def _in_gap(
    said: list[_Token], passage: list[_Token], left: _Pair, right: _Pair
) -> Iterator[Miscue]:
    heard, expected = said[left[0] + 1 : right[0]], passage[left[1] + 1 : right[1]]
    if not heard and not expected:
        return
    following = said[right[0]].word if right[0] < len(said) else None
    sounds = [[token.sound for token in tokens] for tokens in (heard, expected)]
    here = there = 0
    for block in Levenshtein.editops(*sounds).as_matching_blocks():
        next_word = heard[block.a].word if block.a < len(heard) else following
        yield from _unmatched(heard[here : block.a], expected[there : block.b], next_word)
        here, there = block.a + block.size, block.b + block.size


def _unmatched(
    heard: list[_Token], expected: list[_Token], following: int | None
) -> Iterator[Miscue]:
    heard = [token for token in heard if token.text not in FILLERS]
    if _same_run_together(heard, expected):
        return
    if any(token.text == UNINTELLIGIBLE for token in heard):
        return  # what could not be made out may have been read rightly
    if not heard or not expected or len(heard) * len(expected) > _MAX_PAIRINGS:
        yield from (Miscue(MiscueKind.SKIPPED, following, token.text) for token in expected)
        yield from (Miscue(MiscueKind.ADDED, token.word) for token in heard)
        return
    here, there = _likeliest_attempt(heard, expected)
    yield from _unmatched(heard[:here], expected[:there], heard[here].word)
    if heard[here].sound != expected[there].sound:
        yield Miscue(MiscueKind.MISREAD, heard[here].word, expected[there].text)
    yield from _unmatched(heard[here + 1 :], expected[there + 1 :], following)


def _likeliest_attempt(heard: list[_Token], expected: list[_Token]) -> _Pair:
    if len(heard) == len(expected):
        return 0, 0
    spare = len(expected) - len(heard)
    # Only pairings that leave the shorter side a partner for each of its other words.
    pairs = [
        (here, there)
        for here, there in product(range(len(heard)), range(len(expected)))
        if min(0, spare) <= there - here <= max(0, spare)
    ]
    return min(
        pairs,
        key=lambda pair: Indel.normalized_distance(heard[pair[0]].text, expected[pair[1]].text),
    )


def _same_run_together(heard: list[_Token], expected: list[_Token]) -> bool:
    """Writing `every day` for `everyday` is the recogniser's choice, and no misreading."""
    spellings = {"".join(token.text for token in tokens) for tokens in (heard, expected)}
    sounds = {" ".join(token.sound for token in tokens) for tokens in (heard, expected)}
    return len(spellings) == 1 or len(sounds) == 1
