import base64
import shutil

import numpy as np
import pytest

from ml.audio.decode import SAMPLE_RATE, Recording, decode
from ml.audio.playback import (
    PEAK_MAX,
    PEAKS_PER_SECOND,
    PLAYBACK_SUFFIX,
    PLAYBACK_TYPE,
    peaks,
    write_playback,
)
from tests import media

SPEECH = np.concatenate([media.silence(1), media.babble(2), media.silence(0.51)])


def copy_of(samples, folder):
    path = folder / f"copy{PLAYBACK_SUFFIX}"
    write_playback(Recording(samples), path)
    return path


def test_the_copy_keeps_every_sample_in_its_place(tmp_path):
    loud = np.tile(3 * SPEECH, 20)
    assert np.abs(decode(copy_of(loud, tmp_path)).samples - loud).max() < 1e-4


@pytest.mark.parametrize("knock", [0, 1])
def test_very_quiet_speech_can_be_heard_even_beside_a_knock(tmp_path, knock):
    quiet = SPEECH / 200
    quiet[100] = knock
    played = decode(copy_of(quiet, tmp_path)).samples
    assert 0.3 < np.abs(played[SAMPLE_RATE:]).max() < 0.8


def test_the_waveform_shows_where_the_speech_is():
    heights = peaks(Recording(SPEECH / 200))
    assert len(heights) == 176
    assert set(heights[:PEAKS_PER_SECOND] + heights[3 * PEAKS_PER_SECOND :]) == {0}
    assert PEAK_MAX / 2 < max(heights) <= PEAK_MAX


def test_silence_has_a_flat_waveform_and_a_silent_copy(tmp_path):
    assert peaks(Recording(media.silence(1))) == [0] * PEAKS_PER_SECOND
    assert not decode(copy_of(media.silence(1), tmp_path)).samples.any()


@pytest.mark.e2e
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_chromium_knows_the_copy_s_length_and_seeks_in_it(tmp_path):
    from playwright.sync_api import sync_playwright

    data = base64.b64encode(copy_of(SPEECH, tmp_path).read_bytes()).decode()
    script = """async (url) => {
        const audio = new Audio(url);
        const once = (name) => new Promise((resolve, reject) => {
            audio.addEventListener(name, resolve);
            audio.addEventListener("error", () => reject(audio.error.message));
        });
        await once("canplaythrough");
        audio.currentTime = 2.345;
        await once("seeked");
        return [audio.duration, audio.currentTime];
    }"""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        times = browser.new_page().evaluate(script, f"data:{PLAYBACK_TYPE};base64,{data}")
        browser.close()
    assert times == pytest.approx([3.51, 2.345], abs=0.001)
