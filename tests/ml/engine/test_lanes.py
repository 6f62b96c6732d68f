"""Sharing the cores among windows changes the time that an analysis takes, and nothing else."""

import threading
from pathlib import Path
from unittest.mock import Mock

import pytest
import torch

from ml.audio.decode import Recording, decode
from ml.audio.playback import write_playback
from ml.batches import work_through
from ml.demo import DEMO_RECORDING
from ml.models.hardware import side_by_side
from ml.options import Options
from ml.pipeline import Analyser
from ml.speakers import activity
from ml.types import InputError, Stage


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


@pytest.mark.models
def test_short_files_go_together_and_each_gets_its_own_draft_or_error(two_cores, tmp_path):
    samples, paths = decode(DEMO_RECORDING).samples, [tmp_path / f"{n}.wav" for n in range(5)]
    for number, path in enumerate(paths):
        write_playback(Recording(samples[number * 96_000 :][:96_000]), path)
    paths[3].write_bytes(b"no sound")
    analyser, threads = Analyser(Options()), {}

    def words(path):
        threads[path] = threading.current_thread()
        return [(word.text, word.span) for word in analyser.analyse(path).words]

    outcomes = list(work_through(analyser, paths, words, Path))

    assert (threads[paths[1]] is not threads[paths[2]]) == (analyser.lanes > 1)
    assert isinstance(outcomes[3], InputError)
    torch.set_num_threads(1)
    assert outcomes[1:3] == [words(path) for path in paths[1:3]]
    assert all(outcomes[number] for number in (0, 1, 2, 4))


@pytest.mark.models
def test_a_head_start_serves_only_the_sound_that_it_heard(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    sound = decode(DEMO_RECORDING).samples[:160_000]
    expected, backwards = activity.activity_of(sound), activity.activity_of(sound[::-1])
    session, began = activity._session(), threading.Event()
    run = Mock(side_effect=lambda *inputs: began.set() or session.run(*inputs))
    monkeypatch.setattr(activity, "_session", lambda: Mock(run=run))

    with activity.head_start(sound):
        assert began.wait(30)

    assert (activity.activity_of(sound[::-1]) == backwards).all()
    assert (activity.activity_of(sound) == expected).all()
    assert run.call_count == 2
