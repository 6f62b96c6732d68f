"""Forced alignment of one stretch, which may pass over talk that nobody wrote down."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ml.alignment.anchors import Stretch
from ml.asr.encoder import FRAME_MS
from ml.asr.graph import BLANK, Graph, Node
from ml.asr.phones import SYMBOLS, fragment_symbols, symbols_of
from ml.asr.timing import word_spans
from ml.audio.windows import cut
from ml.types import UNINTELLIGIBLE, Span, Word

# A further symbol, which stands for any sound.
ANY_SOUND = len(SYMBOLS)
# In nats: each frame of it, and to let it into the middle of an utterance.
ANY_SOUND_COST = 1.5
INTERRUPTION_COST = 6.0
# Frames times states: about three minutes of talk with no anchor in it, and 200 MB.
LARGEST_SEARCH = 25_000_000
# Words that must be packed tighter than this are not in the stretch.
SHORTEST_WORD_MS = 60


@dataclass(frozen=True, slots=True)
class Placing:
    span: Span
    # How well the phones bear the word out, from 0 to 1.
    support: float


def force(
    words: Sequence[Word], stretch: Stretch, phones: np.ndarray, samples: np.ndarray
) -> dict[int, Placing]:
    """By index. Empty if the words cannot be placed."""
    first, last = -(-stretch.span.start_ms // FRAME_MS), stretch.span.end_ms // FRAME_MS
    symbols = _symbols(words, stretch.indexes)
    states = sum(2 * len(each) + 2 for each in symbols.values())
    too_short = (last - first) * FRAME_MS < SHORTEST_WORD_MS * len(symbols)
    if too_short or (last - first) * states > LARGEST_SEARCH:
        return {}

    graph: Graph[int | None] = Graph()
    sources = [graph.start]
    for index in stretch.indexes:
        sources = _with_other_talk(graph, sources, _interruption_cost(words, index))
        node = graph.add(index, symbols[index])
        for source in sources:
            graph.link(source, node)
        sources = [node]
    ends = _with_other_talk(graph, sources, _interruption_cost(words, stretch.indexes.stop))

    scores = phones[first:last]
    any_sound = scores[:, BLANK + 1 :].max(1) - ANY_SOUND_COST
    visits = graph.best_path(np.column_stack([scores, any_sound]), [(end, 0.0) for end in ends])
    cores = [Span(visit.onsets[0] * FRAME_MS, visit.end * FRAME_MS) for visit in visits]
    origin = first * FRAME_MS
    spans = word_spans(cut(samples, Span(origin, last * FRAME_MS)), cores)
    return {
        visit.token: Placing(Span(origin + span.start_ms, origin + span.end_ms), visit.support)
        for visit, span in zip(visits, spans, strict=True)
        if visit.token is not None
    }


def _symbols(words: Sequence[Word], indexes: range) -> dict[int, list[int]]:
    """A fragment takes its sound from the word that it leads to, as in the model's training."""
    symbols, target = {}, ""
    for index in reversed(indexes):
        text = words[index].text.lower()
        if text == UNINTELLIGIBLE:
            symbols[index] = [ANY_SOUND]
        elif words[index].is_fragment:
            symbols[index] = fragment_symbols(target if target[:1] == text[0] else text)
        else:
            symbols[index], target = symbols_of(text), text
    return symbols


def _interruption_cost(words: Sequence[Word], index: int) -> float:
    """Of other talk just before this word."""
    is_inside = 0 < index < len(words) and words[index - 1].utterance == words[index].utterance
    return INTERRUPTION_COST if is_inside else 0.0


def _with_other_talk(graph: Graph[int | None], sources: list[Node], cost: float) -> list[Node]:
    talk = graph.add(None, [ANY_SOUND])
    graph.link(talk, talk)
    for source in sources:
        graph.link(source, talk, cost)
    return [*sources, talk]
