"""One task's part of a recording that holds several."""

from dataclasses import replace
from itertools import groupby

from ml.counting.voices import in_turns, span_of
from ml.types import Analysis, Speaker, Word


def only_part(analysis: Analysis, start_ms: int, end_ms: int | None) -> Analysis:
    """The words outside it are left out, and keep their places, so times and ids still hold."""
    words, middle = [], 0
    for word in analysis.words:
        # A word with no time goes with the one before it.
        middle = word.span.middle_ms if word.span else middle
        is_inside = start_ms <= middle and (end_ms is None or middle < end_ms)
        words.append(word if is_inside else replace(word, speaker=Speaker.OTHER, left_out=True))
    return in_turns(replace(analysis, words=tuple(words)))


def breaks(analysis: Analysis) -> dict[int, list[Word]]:
    """Where a part can begin: the middle of each pause between lines, with the line after it."""
    found, reached = {}, None
    own = (word for word in analysis.words if not word.left_out)
    for _, run in groupby(own, lambda word: word.utterance):
        line = list(run)
        if span := span_of(line):
            if reached is not None:
                found[(reached + span.start_ms) // 2] = line
            reached = span.end_ms
    return found
