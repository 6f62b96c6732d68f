"""Sounds that are no stutter, among synthetic speech, with the real models."""

import numpy as np
import pytest

from ml.measures import measure
from tests import media
from tests.media import attempts_at, joined
from tests.media import synthetic_speech as say

pytestmark = pytest.mark.models

WORDS = ["it", "began", "to", "rain", "then", "we", "walked", "home"]


def between_sentences(*sounds):
    return joined(say("It began to rain."), joined(*sounds), say("Then we walked home."), pause=0.2)


def tap(seed):
    return media.hiss(0.1, 0.3, seed) * np.exp(-np.linspace(0, 12, 1600, dtype=np.float32))


def echoed():
    speech = joined(
        say("It began to rain."), say("Then we walked home."), say("We dried our coats.")
    )
    return 0.6 * (np.pad(speech, (0, 4800)) + 0.6 * np.pad(speech, (4800, 0)))


SOUNDS = {
    "beeps.wav": lambda: between_sentences(*[media.tone(0.15, 900, 0.2)] * 4),
    "taps.wav": lambda: between_sentences(*map(tap, range(5))),
    "laugh.wav": lambda: between_sentences(say("Ha ha ha ha!")),
    "echo.wav": echoed,
    "happy.wav": lambda: joined(say("We were all"), attempts_at("happy"), say("happy to see it.")),
}
FILES = {
    name: lambda path, make=make: media.write_media(path, make()) for name, make in SOUNDS.items()
}


@pytest.mark.parametrize("name", ["beeps.wav", "taps.wav", "laugh.wav"])
def test_a_noise_in_a_pause_is_no_word_and_no_event(analyse, name):
    analysis = analyse(name)
    assert [word.text for word in analysis.words] == WORDS
    assert not analysis.events


def test_a_calls_echo_is_no_repetition_and_is_warned_of(analyse):
    analysis = analyse("echo.wav")
    assert [word.text for word in analysis.words][:8] == WORDS
    assert not analysis.events
    assert "call_echo" in [warning.code for warning in analysis.warnings]


def test_attempts_at_a_word_in_h_are_no_laugh(analyse):
    assert measure(analyse("happy.wav")).stuttered_syllables == 1
