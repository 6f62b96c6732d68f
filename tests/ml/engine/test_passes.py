"""A recording analysed as it grows."""

import numpy as np
import pytest

from ml.audio.decode import SAMPLE_RATE, decode
from ml.demo import DEMO_RECORDING
from ml.measures import measure
from ml.models import passes
from ml.options import ModelSet, Options
from ml.pipeline import Analyser
from ml.types import Span

ONE, TWO, THREE = Span(0, 10), Span(10, 15), Span(10, 20)


def worked_on(folder, windows, *key, models="full"):
    asked = []

    def work(new):
        asked.extend(new)
        return [window.end_ms for window in new]

    with passes.keeping(folder, models, is_last=False):
        assert list(passes.over(windows, work, *key)) == [window.end_ms for window in windows]
    return asked


def test_only_new_windows_are_worked_on_and_those_cut_again_are_dropped(tmp_path):
    assert worked_on(tmp_path, [ONE, TWO]) == [ONE, TWO]
    assert worked_on(tmp_path, [ONE, THREE]) == [THREE]
    assert len(list(tmp_path.iterdir())) == 2


def test_another_passage_or_other_models_reuse_nothing(tmp_path):
    worked_on(tmp_path, [ONE])
    assert worked_on(tmp_path, [ONE], "a passage") == [ONE]
    assert worked_on(tmp_path, [ONE], "a passage", models="open") == [ONE]


def test_the_gain_is_held_until_it_has_drifted_and_longer_in_the_last_run(tmp_path):
    def gain(measured, is_last=False):
        with passes.keeping(tmp_path, "full", is_last=is_last):
            return passes.steady_gain(np.float32(measured))

    assert [gain(4), gain(4.5), gain(6), gain(9, True), gain(16, True)] == [4, 4, 6, 6, 16]
    assert passes.steady_gain(np.float32(15)) == 15


@pytest.mark.models
def test_a_growing_recording_gets_the_draft_of_the_whole_with_little_left_to_hear(
    tmp_path, monkeypatch
):
    analyser = Analyser(Options(ModelSet.FULL.folder))
    engine, samples = analyser.prepare(), decode(DEMO_RECORDING).samples
    whole = measure(engine.draft(samples, people=1))
    with analyser.keeping_passes(tmp_path, is_last=False):
        engine.draft(samples[: -3 * SAMPLE_RATE], people=1)

    encode, heard = engine.recogniser.encode, []
    monkeypatch.setattr(engine.recogniser, "encode", lambda s: heard.append(len(s)) or encode(s))
    with analyser.keeping_passes(tmp_path, is_last=True):
        grown = measure(engine.draft(samples, people=1))
    assert 0 < sum(heard) < len(samples) / 2
    assert grown.syllables == pytest.approx(whole.syllables, abs=2)
    assert grown.stuttered_syllables == pytest.approx(whole.stuttered_syllables, abs=1)
