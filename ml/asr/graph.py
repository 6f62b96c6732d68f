"""The best path through a graph of tokens, given a CTC model's scores for each frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

BLANK = 0
Token = TypeVar("Token")


@dataclass(frozen=True, slots=True)
class Node:
    """A token's states: each of its symbols, followed by a blank."""

    first: int
    last: int


@dataclass(frozen=True, slots=True)
class Visit(Generic[Token]):
    token: Token
    # The frame at which each symbol begins, and the frame after the last one's end.
    onsets: tuple[int, ...]
    end: int
    # The mean, over the symbols, of each one's best probability.
    support: float


def _final_scores(scores: np.ndarray, ends: Sequence[tuple[Node, float]]) -> dict[int, float]:
    return {
        state: float(scores[-1, state]) - cost
        for node, cost in ends
        for state in (node.last, max(0, node.last - 1))
    }


class Graph(Generic[Token]):
    """Costs are in nats, and are taken off a path's log probability."""

    def __init__(self) -> None:
        self.start = Node(0, 0)
        self._symbols = [BLANK]
        self._sources: list[dict[int, float]] = [{0: 0.0}]
        self._tokens: dict[int, Token] = {}

    def add(self, token: Token, symbols: Sequence[int]) -> Node:
        first = len(self._symbols)
        self._tokens[first] = token
        for symbol in symbols:
            state = len(self._symbols)
            self._symbols += [symbol, BLANK]
            self._sources += [{state: 0.0}, {state: 0.0, state + 1: 0.0}]
            if state > first:
                self._join(state - 1, state, 0.0)
        return Node(first, len(self._symbols) - 1)

    def link(self, source: Node, target: Node, cost: float = 0.0) -> None:
        self._join(source.last, target.first, cost)

    def _join(self, blank: int, state: int, cost: float) -> None:
        sources = self._sources[state]
        can_skip_blank = blank > 0 and self._symbols[blank - 1] != self._symbols[state]
        for source in (blank, blank - 1) if can_skip_blank else (blank,):
            sources[source] = min(cost, sources.get(source, cost))

    def best_path(
        self, log_probs: np.ndarray, ends: Sequence[tuple[Node, float]]
    ) -> list[Visit[Token]]:
        """Empty if no path fits in so few frames."""
        emitted = log_probs[:, self._symbols]
        scores = self._forward(emitted)
        finals = _final_scores(scores, ends)
        state = max(finals, key=finals.__getitem__)
        if not np.isfinite(finals[state]):
            return []
        states = []
        for before in scores[-2::-1]:
            states.append(state)
            sources = self._sources[state]
            state = max(sources, key=lambda source: before[source] - sources[source])
        return self._visits(states[::-1], emitted)

    def best_scores(self, log_probs: np.ndarray, ends: Sequence[Node]) -> list[float]:
        """That of the best path to each end."""
        scores = self._forward(log_probs[:, self._symbols])
        return [max(_final_scores(scores, [(end, 0.0)]).values()) for end in ends]

    def _forward(self, emitted: np.ndarray) -> np.ndarray:
        sources = np.array([source for each in self._sources for source in each])
        costs = np.array([cost for each in self._sources for cost in each.values()], np.float32)
        offsets = np.cumsum([0, *map(len, self._sources[:-1])])
        scores = np.full((len(emitted) + 1, len(self._symbols)), -np.inf, np.float32)
        scores[0, 0] = 0
        for frame, row in enumerate(emitted):
            scores[frame + 1] = np.maximum.reduceat(scores[frame][sources] - costs, offsets) + row
        return scores

    def _visits(self, states: list[int], emitted: np.ndarray) -> list[Visit[Token]]:
        # For each visit, the frames spent on each of its symbols.
        spent: list[list[list[int]]] = []
        for frame, state in enumerate(states):
            if self._symbols[state] == BLANK:
                continue
            if frame == 0 or states[frame - 1] != state:
                if state in self._tokens:
                    spent.append([])
                spent[-1].append([])
            spent[-1][-1].append(frame)
        return [
            Visit(
                token=self._tokens[states[runs[0][0]]],
                onsets=tuple(run[0] for run in runs),
                end=runs[-1][-1] + 1,
                support=float(
                    np.mean([np.exp(emitted[run, states[run[0]]].max()) for run in runs])
                ),
            )
            for runs in spent
        ]
