"""Cuts an answer into pieces like the sentences that the grader learnt from."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from ml.asr.recogniser import HeardWord
from ml.audio.windows import GRID_MS
from ml.grading.sound import EDGE_MS
from ml.types import Span

# The corpus's sentences have up to 10 words, nearly all 4 or more, and last up to 20 s.
MOST_WORDS, FEWEST_WORDS = 11, 4
LONGEST_PIECE_MS = 22_000
# The recogniser runs unclear words together. Past this many to one heard word, and this many
# more, they were not read at all.
WORDS_PER_HEARD, WORDS_MISSED = 2, 3


@dataclass(frozen=True, slots=True)
class Piece:
    span: Span
    # Where its words stand among the answer's.
    places: tuple[int, ...]


def cut_pieces(words: Sequence[str], heard: Sequence[HeardWord], whole: Span) -> list[Piece]:
    """`words` are what was to be said. Those of a stretch that was never read are in no piece."""
    if not words:
        return []
    if len(words) <= MOST_WORDS and whole.duration_ms <= LONGEST_PIECE_MS:
        return [Piece(whole, tuple(range(len(words))))]
    timed = _timed(words, heard) if heard else {}
    spans = list(timed.values())
    if not spans:
        return []
    places = list(timed)
    earlier = [whole.start_ms, *(span.end_ms for span in spans)]
    later = [*(span.start_ms for span in spans), whole.end_ms]
    pieces = []
    for first, after in pairwise(_borders(spans)):
        start = max(earlier[first], spans[first].start_ms - EDGE_MS)
        end = min(later[after], spans[after - 1].end_ms + EDGE_MS, start + LONGEST_PIECE_MS)
        span = Span(start // GRID_MS * GRID_MS, end // GRID_MS * GRID_MS)
        if span.duration_ms > GRID_MS:
            pieces.append(Piece(span, tuple(places[first:after])))
    return pieces


def _timed(words: Sequence[str], heard: Sequence[HeardWord]) -> dict[int, Span]:
    """Roughly when each word was read, by its place."""
    timed: dict[int, Span] = {}
    matcher = SequenceMatcher(None, words, [word.text for word in heard], autojunk=False)
    for change, first, after, first_heard, after_heard in matcher.get_opcodes():
        said = [word.span for word in heard[first_heard:after_heard]]
        if change == "equal":
            timed |= zip(range(first, after), said, strict=True)
            continue
        count, most = after - first, WORDS_PER_HEARD * len(said)
        count = count if count <= most + WORDS_MISSED else most
        if said:
            start, end = said[0].start_ms, said[-1].end_ms
        elif first_heard:
            start = end = heard[first_heard - 1].span.end_ms
        else:
            start = end = heard[0].span.start_ms
        edges = [start + (end - start) * step // max(count, 1) for step in range(count + 1)]
        timed |= {first + step: Span(*pair) for step, pair in enumerate(pairwise(edges))}
    return timed


def _borders(spans: Sequence[Span]) -> list[int]:
    """Each piece ends at the longest pause within its reach."""
    borders = [0]
    while (first := borders[-1]) < len(spans):
        reach = [first + 1] + [
            after
            for after in range(first + 2, min(first + MOST_WORDS, len(spans)) + 1)
            if spans[after - 1].end_ms - spans[first].start_ms <= LONGEST_PIECE_MS - 2 * EDGE_MS
        ]
        if reach[-1] == len(spans):
            return [*borders, len(spans)]
        roomy = [after for after in reach if min(after - first, len(spans) - after) >= FEWEST_WORDS]
        pauses = {
            after: spans[after].start_ms - spans[after - 1].end_ms for after in roomy or reach
        }
        borders.append(max(reversed(pauses), key=pauses.__getitem__))
    return borders
