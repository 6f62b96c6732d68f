"""The audio overrules the decoder. Here the audio is a made-up, perfectly clear run of phones."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.asr.graph import Graph
from ml.asr.lattice import best_reading, slots_for
from ml.asr.passage import against_passage
from ml.asr.phones import SYMBOLS, verbatim_symbols
from ml.asr.transcription import Guess


def sound_of(said):
    symbols = [frame for symbol in verbatim_symbols(said.split()) for frame in (symbol, 0, 0)]
    log_probs = np.full((len(symbols) + 40, len(SYMBOLS)), -12, np.float32)
    log_probs[np.arange(len(log_probs)), symbols + [0] * 40] = 0
    return log_probs


def written(guessed, said, passage=None):
    slots = slots_for([Guess(text, 0.9) for text in guessed.split()])
    if passage:
        slots = against_passage(slots, passage.split())
    return " ".join(visit.token.text for visit in best_reading(slots, sound_of(said)))


@pytest.mark.parametrize(
    ("guessed", "said"),
    [
        ("i want the ball", "i want the ball"),
        ("i want the ball", "i want the b- b- ball"),
        ("i want the ball", "i i i want the ball"),
        ("i want the ball", "um i want the ball um"),
        ("it is big", "it is it is big"),
        ("the the the the dog", "the the dog"),
        ("no " * 60 + "thanks", "no " * 11 + "thanks"),
        ("go home " * 30, "go home go home"),
        ("see you thanks for watching the video", "see you"),
        ("", ""),
    ],
)
def test_what_was_said_is_written_whatever_the_decoder_added_or_dropped(guessed, said):
    assert written(guessed, said) == said


@pytest.mark.parametrize(
    ("guessed", "said"),
    [
        ("the big red boot sailed away", "the big red boat sailed away"),
        ("the big boat sailed away", "the big red boat sailed away"),
        ("the big red coat sailed away", "the big red coat sailed away"),
        ("the big boat sailed away", "the big boat sailed away"),
        ("the big red be boat sailed away", "the big red b- boat sailed away"),
        ("the big red um boat boat sailed away", "the big red um boat boat sailed away"),
        ("shall i start now", "shall i start now"),
    ],
)
def test_a_passage_mends_mishearings_but_not_misreadings(guessed, said):
    assert written(guessed, said, "the big red boat sailed away") == said


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=3), max_size=4), st.integers(0, 99)
)
def test_a_chain_is_visited_in_order_or_not_at_all(tokens, seed):
    graph = Graph()
    last = graph.start
    for number, symbols in enumerate(tokens):
        node = graph.add(number, symbols)
        graph.link(last, node)
        last = node
    rng = np.random.default_rng(seed)
    log_probs = np.log(rng.dirichlet(np.ones(4), rng.integers(1, 16))).astype(np.float32)
    flat = [symbol for symbols in tokens for symbol in symbols]
    needed = len(flat) + int((np.diff(flat) == 0).sum())

    visits = graph.best_path(log_probs, [(last, 0.0)])

    fits = needed <= len(log_probs)
    assert [visit.token for visit in visits] == (list(range(len(tokens))) if fits else [])
    onsets = [frame for visit in visits for frame in visit.onsets]
    assert onsets == sorted(set(onsets))
    assert len(onsets) == (len(flat) if fits else 0)
