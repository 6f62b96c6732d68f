"""Lets the audio decide what was said: a graph of the likely words that also allows stutters.

Any word may be begun and broken off, said again, or preceded by a filler; any short phrase may
be said again; and any word may be left out. The phone model's scores choose the path.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ml.asr.graph import Graph, Node, Visit
from ml.asr.phones import fragment_symbols, symbols_of
from ml.asr.transcription import Guess, Hypothesis
from ml.text.lexicon import onset_fragment

# The phone model is far weaker than the decoder, but errs differently.
PHONE_WEIGHT = 0.2
# Costs in nats: how much better the phones must fit for the decoder to be overruled.
FRAGMENT_COST = 1.0
FILLER_COST = 7.0
REPEAT_COST = 6.0
PHRASE_REPEAT_COST = 8.0
# With these, words written over silence go, and words that are merely unclear stay.
SKIP_COST = 8.0
SKIP_COST_PER_PHONE = 3.0
# A word that the decoder doubted is cheaper to leave out.
CONFIDENCE_WEIGHT = 4.0
LEAST_CONFIDENCE = 0.02
# The decoder hears that a word is repeated better than it counts how often.
RECOUNT_COST = 1.0
MOST_COPIES = 4
LONGEST_PHRASE = 4
MOST_SKIPPED = 3
INSERTED_FILLERS = ("um", "uh")


@dataclass(frozen=True, slots=True)
class Choice:
    guess: Guess
    cost: float = 0.0


@dataclass(frozen=True, slots=True)
class Slot:
    """One place in the text, and the words that may fill it."""

    choices: tuple[Choice, ...]
    skip_cost: float
    repeat_cost: float = REPEAT_COST

    @property
    def text(self) -> str:
        return self.choices[0].guess.text


def slots_for(guesses: Sequence[Guess]) -> list[Slot]:
    slots: list[Slot] = []
    for guess in _without_loops(guesses):
        slot = Slot((Choice(guess),), _skip_cost(guess))
        texts = [*(each.text for each in slots[-2:]), guess.text]
        if texts == [guess.text] * 3:
            slot = replace(slot, skip_cost=RECOUNT_COST, repeat_cost=RECOUNT_COST)
        slots.append(slot)
    return slots


def _skip_cost(guess: Guess) -> float:
    belief = CONFIDENCE_WEIGHT * math.log(max(guess.confidence, LEAST_CONFIDENCE))
    return max(0.0, SKIP_COST + SKIP_COST_PER_PHONE * len(symbols_of(guess.text)) + belief)


def _without_loops(guesses: Sequence[Guess]) -> list[Guess]:
    """Cuts a run down to a few copies. The graph puts back as many as were really said."""
    kept: list[Guess] = []
    for guess in guesses:
        kept.append(guess)
        for length in range(1, 2 * LONGEST_PHRASE + 1):
            tail = [each.text for each in kept[-length * (MOST_COPIES + 1) :]]
            if tail == tail[-length:] * (MOST_COPIES + 1):
                del kept[-length:]
                break
    return kept


def likeliest(hypotheses: Sequence[Hypothesis], log_probs: np.ndarray) -> tuple[Guess, ...]:
    """The text that the decoder and the phones together believe most."""
    graph: Graph[Guess] = Graph()
    # The texts mostly begin alike, so they share one tree of words.
    following: dict[tuple[Node, str], Node] = {}
    ends = []
    for hypothesis in hypotheses:
        last = graph.start
        for guess in hypothesis.guesses:
            if (last, guess.text) not in following:
                following[last, guess.text] = _add_word(graph, guess, [(last, 0.0)])
            last = following[last, guess.text]
        ends.append(last)
    beliefs = [
        hypothesis.log_probability + PHONE_WEIGHT * score
        for hypothesis, score in zip(hypotheses, graph.best_scores(log_probs, ends), strict=True)
    ]
    return hypotheses[int(np.argmax(beliefs))].guesses


def best_reading(slots: Sequence[Slot], log_probs: np.ndarray) -> list[Visit[Guess]]:
    """What the graph puts in by itself has no confidence from the decoder, and so has 0."""
    graph: Graph[Guess] = Graph()
    skipped = np.cumsum([0, *(slot.skip_cost for slot in slots)])
    said: list[list[Node]] = []
    for place, slot in enumerate(slots):
        sources = [(graph.start, float(skipped[place]))] + [
            (node, float(skipped[place] - skipped[earlier + 1]))
            for earlier in range(max(0, place - 1 - MOST_SKIPPED), place)
            for node in said[earlier]
        ]
        said.append(_add_slot(graph, slot, sources))
        for earlier in range(max(0, place + 1 - LONGEST_PHRASE), place):
            for source in said[place]:
                for target in said[earlier]:
                    graph.link(source, target, PHRASE_REPEAT_COST)
    ends = [(graph.start, float(skipped[-1]))] + [
        (node, float(skipped[-1] - skipped[place + 1]))
        for place, nodes in enumerate(said)
        for node in nodes
    ]
    last = [(node, 0.0) for node in (said[-1] if said else [graph.start])]
    return graph.best_path(log_probs, ends + _add_fillers(graph, last))


def _add_slot(graph: Graph[Guess], slot: Slot, sources: list[tuple[Node, float]]) -> list[Node]:
    sources = sources + _add_fillers(graph, sources)
    words = []
    for choice in slot.choices:
        word = _add_word(
            graph, choice.guess, [(node, cost + choice.cost) for node, cost in sources]
        )
        # Once the phones have overruled the decoder on a repetition, they alone count it.
        again = graph.add(choice.guess, symbols_of(choice.guess.text))
        graph.link(word, again, slot.repeat_cost)
        graph.link(again, again, RECOUNT_COST)
        words += [word, again]
    return words


def _add_word(graph: Graph[Guess], guess: Guess, sources: list[tuple[Node, float]]) -> Node:
    """The word, after any number of attempts at it."""
    word = graph.add(guess, symbols_of(guess.text))
    fragment = graph.add(Guess(onset_fragment(guess.text), 0.0), fragment_symbols(guess.text))
    for source, cost in sources:
        graph.link(source, word, cost)
        graph.link(source, fragment, cost + FRAGMENT_COST)
    graph.link(fragment, fragment, FRAGMENT_COST)
    graph.link(fragment, word)
    return word


def _add_fillers(
    graph: Graph[Guess], sources: list[tuple[Node, float]]
) -> list[tuple[Node, float]]:
    fillers = [graph.add(Guess(text, 0.0), symbols_of(text)) for text in INSERTED_FILLERS]
    for filler in fillers:
        for source, cost in sources:
            graph.link(source, filler, cost + FILLER_COST)
    return [(filler, 0.0) for filler in fillers]
