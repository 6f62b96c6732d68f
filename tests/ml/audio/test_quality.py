import numpy as np
import pytest

from ml.audio.decode import SAMPLE_RATE, decode
from ml.audio.quality import quality_warnings
from ml.types import Span
from tests import media
from tests.shared import needs_shared


def codes(samples, speech=None):
    speech = [Span(0, len(samples) * 1000 // SAMPLE_RATE)] if speech is None else speech
    return [warning.code for warning in quality_warnings(samples, speech)]


@needs_shared
@pytest.mark.parametrize("reader", range(0, 132, 12))
def test_an_ordinary_recording_raises_no_warning(reader):
    speech, _ = media.fluent_speech(reader)
    assert codes(speech) == []
    assert codes(media.with_noise(speech, 25)) == []


@needs_shared
@pytest.mark.parametrize(
    ("spoil", "name", "code"),
    [
        (lambda speech: speech / 60, "44k.wav", "very_quiet"),
        (media.clipped, "44k.wav", "clipped"),
        (media.clipped, "a.mp3", "clipped"),
        (lambda speech: media.with_noise(speech, 8), "a.flac", "noisy"),
        (media.telephone, "a.mp3", "telephone_band"),
        (lambda speech: speech, "mulaw.wav", "telephone_band"),
    ],
)
def test_a_poor_recording_gets_the_warning_that_fits_it(tmp_path, spoil, name, code):
    speech, _ = media.fluent_speech(1)
    assert codes(decode(media.write_format(tmp_path, name, spoil(speech))).samples) == [code]


@needs_shared
def test_a_long_silence_neither_hides_noise_nor_passes_for_quiet_speech():
    speech, _ = media.fluent_speech(1)
    noisy = np.concatenate([media.with_noise(speech, 8), media.silence(200)])
    assert codes(noisy, [Span(0, len(speech) * 1000 // SAMPLE_RATE - 400)]) == ["noisy"]


def test_without_speech_there_is_nothing_to_warn_of():
    assert codes(media.hiss(3, 0.001), []) == []
    assert codes(media.silence(3)) == []
    assert codes(media.silence(0)) == []
