import numpy as np
import pytest

from ml.audio.windows import SAMPLES_PER_MS
from ml.sounds.echo import without_echo
from tests import media
from tests.shared import needs_shared


def delayed(samples, delay_ms):
    return np.pad(samples, (delay_ms * SAMPLES_PER_MS, 0))[: len(samples)]


def left_of(echo, clean, heard):
    return (without_echo(heard) - clean).var() / echo.var()


@needs_shared
@pytest.mark.parametrize(("delay_ms", "level"), [(120, 0.6), (300, 0.3), (450, 0.8), (850, 0.5)])
def test_most_of_an_echo_is_taken_out(delay_ms, level):
    speech, _ = media.fluent_speech(0)
    echo = level * delayed(speech, delay_ms)
    assert left_of(echo, speech, speech + echo) < 0.25


@needs_shared
def test_an_echo_is_followed_when_its_delay_changes():
    speech = np.concatenate([media.fluent_speech(index)[0] for index in range(8)])[:960_000]
    echo = 0.5 * np.r_[delayed(speech, 250)[:480_000], delayed(speech, 400)[480_000:]]
    assert left_of(echo, speech, speech + echo) < 0.25


@needs_shared
@pytest.mark.parametrize("copies", [1, 2, 12])
def test_a_sound_that_is_really_said_again_is_no_echo(copies):
    speech, _ = media.fluent_speech(0)
    said = media.joined(*[speech[16_000:20_000]] * copies, speech[16_000:80_000])
    assert without_echo(said) is said


@needs_shared
@pytest.mark.parametrize("phrase_ms", [200, 450, 700])
def test_a_recording_that_is_nearly_all_one_phrase_is_no_echo(phrase_ms):
    speech, _ = media.fluent_speech(0)
    phrase = speech[16_000:][: phrase_ms * SAMPLES_PER_MS]
    said = media.joined(*[phrase] * (4500 // phrase_ms), speech[32_000:44_000])
    assert without_echo(said) is said


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "sound",
    [
        media.silence(0),
        media.silence(6),
        media.tone(6),
        media.music(6),
        np.r_[media.silence(6), media.hiss(0.01)],
    ],
)
def test_sound_without_speech_is_left_alone(sound):
    assert without_echo(sound) is sound
