"""Sharing the cores among windows changes the time that an analysis takes, and nothing else."""

import threading

import pytest
import torch

from ml.demo import DEMO_RECORDING
from ml.models.hardware import side_by_side
from ml.options import Options
from ml.pipeline import Analyser
from ml.types import Stage


@pytest.fixture
def two_cores():
    cores = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(cores)


def test_pieces_run_at_once_on_a_core_each_and_come_back_in_order(two_cores):
    both_began = threading.Barrier(2, timeout=30)

    def work(piece):
        both_began.wait()
        return piece, torch.get_num_threads()

    assert list(side_by_side(work, "abcd", 2)) == [("a", 1), ("b", 1), ("c", 1), ("d", 1)]
    assert torch.get_num_threads() == 2


def test_an_error_in_a_lane_reaches_the_caller_and_gives_the_cores_back(two_cores):
    with pytest.raises(ZeroDivisionError):
        list(side_by_side(lambda piece: 1 / piece, [1, 0, 1], 2))
    assert torch.get_num_threads() == 2


@pytest.mark.models
def test_one_core_and_two_make_the_same_draft_with_steady_progress(two_cores):
    analyser, steps, recordings = Analyser(Options()), [], []

    two = analyser.analyse(
        DEMO_RECORDING, progress=lambda *step: steps.append(step), decoded=recordings.append
    )
    torch.set_num_threads(1)
    one = analyser.analyse(DEMO_RECORDING)

    assert [(w.text, w.span) for w in one.words] == [(w.text, w.span) for w in two.words]
    assert [(e.kind, e.word) for e in one.events] == [(e.kind, e.word) for e in two.events]
    shares = [share for stage, share in steps if stage is Stage.TRANSCRIBING]
    assert shares == sorted(shares)
    assert len(shares) > 4
    assert (shares[0], shares[-1]) == (0, pytest.approx(1))
    assert [recording.duration_ms for recording in recordings] == [two.duration_ms]
