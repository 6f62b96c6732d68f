"""Recording in the room, in a real browser, with real processes killed while it records."""

import os
import signal
from contextlib import suppress
from datetime import date

import pytest
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import expect

from ml.audio.decode import Recording, decode
from ml.audio.playback import write_playback
from ml.demo import DEMO_RECORDING
from ml.reading.passages import PASSAGES
from tests.e2e.conftest import watched_page
from tests.e2e.steps import add_patient, follow, inspect, open_inbox, press, set_up, wait_for_audio
from tests.server import MODELS_PATIENCE_SECONDS, wait_until

pytestmark = pytest.mark.e2e

MOST_LOST_MS = 2000
MODELS_PATIENCE = {"timeout": MODELS_PATIENCE_SECONDS * 1000}


@pytest.fixture
def page(launch, tmp_path):
    """Its microphone plays the synthetic demo."""
    write_playback(Recording(decode(DEMO_RECORDING).samples / 2), wav := tmp_path / "demo.wav")
    browser = launch(f"--use-file-for-fake-audio-capture={wav}")
    options = {"viewport": {"width": 1360, "height": 900}, "permissions": ["microphone"]}
    with watched_page(browser, **options) as page:
        yield page
    browser.close()


def record(page, server):
    set_up(page, server)
    add_patient(page, "Test Child", date(2015, 3, 1))
    press(page, "Record")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()


def clock_ms(page):
    minutes, seconds = page.get_by_role("timer").inner_text().split(":")
    return 1000 * (60 * int(minutes) + int(seconds))


def talk(page, seconds):
    until = clock_ms(page) + 1000 * seconds
    wait_until(lambda: clock_ms(page) >= until)
    return clock_ms(page)


def stored(server):
    ((name,),) = server.query("SELECT original FROM recordings_sample")
    return decode(server.data / "files" / name)


@pytest.mark.models
def test_a_clinician_goes_from_record_to_a_signed_count_with_taps(page, server):
    record(page, server.start(preload=True))
    page.get_by_label("Task").select_option("conversation")
    for _ in range(3):
        talk(page, 3)
        page.keyboard.press("s")
    page.keyboard.press("z")
    talk(page, 3)
    page.get_by_role("button", name="Mark a stutter").click()
    talk(page, 2)
    press(page, "Pause")
    expect(page.locator("#syllables")).not_to_have_text("–", **MODELS_PATIENCE)
    expect(page.get_by_text("by the draft")).to_be_hidden()
    press(page, "Show %SS")
    expect(page.locator("#figures")).to_contain_text("%SS by the draft")
    expect(page.locator("#figures")).to_contain_text("Taps: 3.")
    assert list((server.data / "hearken-scratch" / "passes").glob("*/*.pass"))
    press(page, "Stop")

    expect(page.get_by_text("tapped 3 times in the room")).to_be_visible(**MODELS_PATIENCE)
    page.locator("#voices [name=voice]").first.click()
    expect(page.get_by_role("button", name="Count only the taps")).to_be_visible()
    inspect(page, "taps")
    press(page, "Count only the taps")
    expect(page.get_by_text("In the draft, and not tapped")).to_be_hidden()
    follow(page, "Sign off")
    page.get_by_role("button", name="Sign as").click()
    expect(page.get_by_text("Signed by Test Admin")).to_be_visible()
    signed = "from webapp.review.models import SignOff; m = SignOff.objects.get().measures"
    stuttered, syllables = server.python(
        f"{signed}; print(m.stuttered_syllables, m.syllables)"
    ).split()
    assert int(stuttered) == 3
    assert int(syllables) > 15
    wait_until(lambda: not any((server.data / "hearken-scratch" / "passes").iterdir()))


@pytest.mark.faults
def test_a_killed_tab_loses_no_sound_and_its_recording_is_found_again(page, server, tmp_path):
    # A folder with no models, so that the speech models never load.
    server.start(HEARKEN_MODELS=str(tmp_path))
    tab = page.context.new_page()
    tab.add_init_script(
        """const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
        navigator.mediaDevices.getUserMedia = async (wish) => (window.stream = await open(wish));"""
    )
    record(tab, server)
    settings = tab.evaluate("stream.getAudioTracks()[0].getSettings()")
    for processing in ("noiseSuppression", "echoCancellation", "autoGainControl"):
        assert settings[processing] is False
    wait_for_audio(tab, "document.querySelector('meter').value > -40")
    for activity in ("picture", PASSAGES[0].slug):
        tab.get_by_label("Task").select_option(activity)
        expect(tab.locator(f"[data-activity='{activity}']")).to_be_visible()
        inspect(tab, f"recording-{activity}")
    wait_until(lambda: server.query("SELECT 1 FROM live_liverecording WHERE received > 30000"))
    page.goto(tab.url)
    expect(page.get_by_text("being recorded in another tab")).to_be_visible()
    page.goto(server.url)

    # What is said with the connection down is left only in the browser's storage.
    tab.route("**/sound/", lambda route: route.abort())
    expect(tab.get_by_text("The server cannot be reached")).to_be_visible()
    tab.keyboard.press("s")
    spoken_ms = talk(tab, 4)
    with suppress(BrowserError):
        tab.goto("chrome://crash")
    tab.close()

    open_inbox(page)
    follow(page, "Test Child: reading")
    expect(page.get_by_text("of sound is safe on the server")).to_be_visible()
    inspect(page, "interrupted")
    press(page, "Analyse it")
    page.wait_for_url("**/samples/*/")
    assert stored(server).duration_ms >= spoken_ms - MOST_LOST_MS
    assert server.query("SELECT json_array_length(taps) FROM live_liverecording") == [(1,)]


@pytest.mark.faults
@pytest.mark.models
def test_killing_the_worker_and_then_the_whole_server_loses_no_sound(page, server):
    record(page, server.start())
    wait_until(lambda: server.query("SELECT 1 FROM live_livejob WHERE stage != ''"))
    server.worker.kill()
    talk(page, 2)
    os.killpg(server.process.pid, signal.SIGKILL)
    server.process.wait()
    expect(page.get_by_text("The sound is kept in this browser")).to_be_visible()
    talk(page, 3)
    press(page, "Pause")
    server.start()
    expect(page.get_by_text("The sound is kept in this browser")).to_be_hidden()
    press(page, "Resume")
    spoken_ms = talk(page, 2)
    press(page, "Stop")

    expect(page.get_by_text("Unreviewed draft.")).to_be_visible(**MODELS_PATIENCE)
    recording = stored(server)
    assert recording.duration_ms >= spoken_ms - MOST_LOST_MS
    assert not recording.warnings
