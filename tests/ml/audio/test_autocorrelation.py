import numpy as np
import pytest
from sklearn.metrics import f1_score, roc_auc_score

from ml.acoustic.autocorrelation import FRAME_MS, find_prolongations, sustained_ms
from tests import media
from tests.shared import needs_shared


def between_words(sound):
    pause = media.silence(0.5)
    speech = np.concatenate([media.babble(3), sound, media.babble(3, seed=1), pause])
    return speech + media.hiss(len(speech) / 16000, 0.0003)


@pytest.mark.parametrize("length", [0, 319, 320, 959, 960, 16_001, 960_321])
def test_there_is_one_value_a_frame(length):
    assert sustained_ms(media.hiss(61)[:length]).shape == (length // 320,)


@pytest.mark.parametrize("gain", [1, 0.01])
@pytest.mark.parametrize(
    "held", [media.vowel(0.9, (400, 2000, 2600)), np.diff(media.hiss(0.9))], ids=["vowel", "hiss"]
)
def test_a_held_sound_is_found_where_it_is_at_any_volume(held, gain):
    samples = gain * between_words(held)
    (found,) = find_prolongations(samples)
    assert (found.start_ms, found.end_ms) == pytest.approx((3000, 3900), abs=100)
    assert sustained_ms(samples)[3400 // FRAME_MS] == found.duration_ms


def test_a_pause_is_not_a_held_sound():
    samples = between_words(media.silence(2))
    assert find_prolongations(samples) == []
    assert not sustained_ms(samples)[3100 // FRAME_MS : 4900 // FRAME_MS].any()
    assert not sustained_ms(media.silence(2)).any()


def test_evenly_slow_speech_holds_no_prolongation():
    vowels = [(730, 1090, 2440), (270, 2290, 3010), (300, 870, 2240)] * 4
    slow = np.concatenate([media.vowel(0.6, formants) for formants in vowels])
    assert sustained_ms(slow).max() > 500
    assert find_prolongations(slow) == []


@needs_shared
def test_real_prolongations_are_found_in_speakers_not_tuned_on():
    rows = [row for row in media.corpus_rows("stuttering") if row["fold"] != "train"]
    clips = [media.corpus_samples("stuttering", row) for row in rows]
    labels = [row["prolongation"] == "1" for row in rows]
    assert roc_auc_score(labels, [sustained_ms(clip).max() for clip in clips]) > 0.83
    assert f1_score(labels, [bool(find_prolongations(clip)) for clip in clips]) > 0.46
