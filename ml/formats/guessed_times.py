"""Places the words that have no time, such as those a clinician typed in, among those that do."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from ml.types import Span, Word

USUAL_WORD_MS = 250


def with_guessed_times(words: Sequence[Word]) -> list[Word]:
    """Some word must have a time. Where there is no gap, a neighbour gives up half of its own."""
    placed = list(words)
    for is_timed, run in groupby(range(len(words)), lambda at: words[at].span is not None):
        if is_timed:
            continue
        places = list(run)
        before, after = places[0] - 1, places[-1] + 1
        joins_next = after < len(words) and (
            before < 0 or words[before].utterance != words[places[0]].utterance
        )
        neighbour = after if joins_next else before
        own = placed[neighbour].span or Span(0, 0)
        start = span.end_ms if before >= 0 and (span := placed[before].span) else 0
        wished = USUAL_WORD_MS * len(places)
        end = (
            span.start_ms if after < len(words) and (span := words[after].span) else start + wished
        )
        if joins_next:
            start = min(end, max(start, end - wished))
            end += own.duration_ms // 2 if end - start < wished // 2 else 0
            placed[neighbour] = replace(placed[neighbour], span=Span(end, own.end_ms))
        else:
            end = max(start, min(end, start + wished))
            start -= own.duration_ms // 2 if end - start < wished // 2 else 0
            placed[neighbour] = replace(placed[neighbour], span=Span(own.start_ms, start))
        edges = [start + (end - start) * step // len(places) for step in range(len(places) + 1)]
        for step, at in enumerate(places):
            placed[at] = replace(words[at], span=Span(edges[step], edges[step + 1]))
    return placed
