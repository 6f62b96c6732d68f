from itertools import pairwise

import numpy as np
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.acoustic.head import SIGNAL_INPUTS, STATE_INPUTS, Head
from ml.acoustic.reader import ABSENT, TrackReader
from ml.audio.windows import GRID_MS, LONGEST_WINDOW_MS, find_windows, levelled
from ml.models import hardware
from ml.types import Span

NOISE = np.random.default_rng(0).standard_normal(100 * 16_000).astype(np.float32)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(0, 99_900), unique=True, max_size=12))
def test_windows_hold_all_the_speech_once(times):
    edges = sorted(times)
    speech = [Span(*ends) for ends in zip(edges[::2], edges[1::2], strict=False)]

    windows = find_windows(NOISE, speech)

    assert all(0 < window.duration_ms <= LONGEST_WINDOW_MS for window in windows)
    assert all(window.start_ms % GRID_MS == window.end_ms % GRID_MS == 0 for window in windows)
    assert all(before.end_ms <= after.start_ms for before, after in pairwise(windows))
    for span in speech:
        assert sum(window.overlap_ms(span) for window in windows) == span.duration_ms


def test_a_window_is_cut_in_a_pause():
    samples = NOISE[: 20 * 16_000].copy()
    samples[9 * 16_000 : 9 * 16_000 + 4800] = 0

    first, _ = find_windows(samples, [Span(0, 20_000)])

    assert 9000 < first.end_ms < 9300


def test_a_little_speech_in_a_long_silence_is_not_made_deafening():
    samples = np.zeros(600 * 16_000, np.float32)
    samples[: 5 * 16_000] = 0.01 * NOISE[: 5 * 16_000]

    assert 0.05 < levelled(samples)[: 5 * 16_000].std() < 2


def test_the_head_scores_across_a_windows_edge_as_if_there_were_none(monkeypatch):
    monkeypatch.setattr(hardware, "has_bfloat16", lambda: False)
    torch.manual_seed(0)
    head, inputs = Head().eval(), torch.randn(400, STATE_INPUTS + SIGNAL_INPUTS)
    reader = TrackReader([head], duration_ms=20_000)

    for first, last in pairwise([0, 130, 260, 400]):
        reader.feed(Span(first * GRID_MS, last * GRID_MS), inputs[first:last])

    np.testing.assert_allclose(reader.scores[:400], head(inputs[None])[0].detach(), atol=1e-4)
    assert (reader.scores[400:] == ABSENT).all()
