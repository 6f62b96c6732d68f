"""Finds words and phrases that are said again at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ml.formats.spelling import starts_like
from ml.types import Event, Kind

LONGEST_PHRASE = 8


@dataclass(frozen=True, slots=True)
class Repeat:
    """Each production, as indexes of tokens."""

    copies: tuple[tuple[int, ...], ...]

    @property
    def event(self) -> Event:
        *earlier, last = self.copies
        kind = Kind.WORD_REPETITION if len(last) == 1 else Kind.PHRASE_REPETITION
        return Event(kind, last[0], len(earlier), tuple(at for copy in earlier for at in copy))


def find_repeats(
    tokens: Sequence[str], places: list[int], judge: Callable[[Repeat], Event | None]
) -> Iterator[Event]:
    """The repeats among the tokens at `places` that `judge` turns into events.

    Short ones go first and shrink to their last copy, so "I I want I want" gives two events.
    """
    for length in range(1, LONGEST_PHRASE + 1):
        kept: list[int] = []
        start = 0
        while start < len(places):
            copies = _copies(tokens, places, start, length)
            event = judge(Repeat(copies)) if len(copies) > 1 else None
            if event:
                yield event
                start += length * (len(copies) - 1)
            step = 1 if event or len(copies) < 2 else length * len(copies)
            kept += places[start : start + step]
            start += step
        places = kept


def _copies(
    tokens: Sequence[str], places: list[int], start: int, length: int
) -> tuple[tuple[int, ...], ...]:
    if start + length >= len(places) or tokens[places[start]] != tokens[places[start + length]]:
        return ()
    copies = [tuple(places[start : start + length])]
    if length > 1 and len({tokens[at] for at in copies[0]}) == 1:
        return ()
    for begin in range(start + length, len(places) - length + 1, length):
        copy = tuple(places[begin : begin + length])
        if not _is_copy([tokens[at] for at in copies[-1]], [tokens[at] for at in copy]):
            break
        copies.append(copy)
    return () if tokens[copies[-1][-1]].endswith("-") else tuple(copies)


def _is_copy(earlier: list[str], later: list[str]) -> bool:
    """The earlier may break off in its last word, as in "I wa- I want"."""
    is_cut_short = earlier[-1].endswith("-") and starts_like(earlier[-1][:-1], later[-1])
    return earlier[:-1] == later[:-1] and (earlier[-1] == later[-1] or is_cut_short)
