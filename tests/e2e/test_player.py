"""The results page's player, on a made-up draft whose every time is known."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.e2e.steps import count_of, inspect, position_ms, press, wait_for_audio
from tests.server import ADMIN, CHECKOUT

pytestmark = pytest.mark.e2e

# Words of 300 ms. Repetitions span 0 to 1800 ms, and the two blocks 120,300 to 120,900 ms.
SEED = """
import django; django.setup()
from django.core.management import call_command
call_command("migrate", verbosity=0)
from tests.clinic import *
from webapp.jobs import lifecycle
session = make_session(make_team("clinic.example"))
print(make_draft(session, speech(400, repeated=3, blocks=2), seconds=121).get_absolute_url())
print(make_sample(session).get_absolute_url())
lifecycle.fail(lifecycle.claim_next("transcript", "test"), lifecycle.INTERRUPTED)
"""


@pytest.fixture
def samples(server, page):
    environment = {"DJANGO_SETTINGS_MODULE": "webapp.settings", "HEARKEN_DATA_DIR": server.data}
    seeded = subprocess.check_output(
        [sys.executable, "-c", SEED], cwd=CHECKOUT, env=environment, text=True
    )
    page.goto(server.start().url)
    page.get_by_label("Email").fill(ADMIN["email"])
    page.get_by_label("Password").fill(ADMIN["password"])
    press(page, "Sign in")
    page.wait_for_url("**/inbox/")
    return [server.url + path for path in seeded.split()]


def first_played_ms(page, near_ms):
    """Where the stretch that has been played around this time began."""
    return page.evaluate(
        """(seconds) => {
            const { played } = document.querySelector('audio');
            for (let i = 0; i < played.length; i++)
                if (played.start(i) <= seconds && seconds <= played.end(i))
                    return played.start(i) * 1000;
        }""",
        near_ms / 1000,
    )


def test_a_click_on_a_word_or_a_count_plays_that_place(page, samples):
    page.goto(samples[0])
    page.locator("[data-word='100']").click()
    wait_for_audio(page, "audio.currentTime > 30.7")
    press(page, "Pause")
    wait_for_audio(page, "audio.paused")
    assert first_played_ms(page, 30_500) == pytest.approx(30_000, abs=50)
    word = int(position_ms(page) // 300)
    expect(page.locator(".playing")).to_have_attribute("data-word", str(word))

    count_of(page, "block").click()
    expect(page.locator(".chosen [data-word='401']")).to_be_in_viewport()
    expect(page.locator("#announcer")).to_have_text("Block, stutter-like: 1 of 2")
    wait_for_audio(page, "audio.currentTime > 120.6 && audio.paused")
    assert 119_000 < first_played_ms(page, 120_400) < 120_300

    page.get_by_label("Next event").press("Enter")
    expect(page.locator(".chosen [data-word='402']")).to_be_visible()
    page.get_by_label("Next event").press("Enter")
    expect(page.locator(".chosen [data-word='0']")).to_be_in_viewport()
    wait_for_audio(page, "audio.currentTime < 100 && audio.paused")

    page.get_by_label("Position in the recording").fill("60100")
    expect(page.locator("[data-word='200'].playing")).to_be_in_viewport()
    for canvas in page.locator("canvas").all():
        assert canvas.evaluate(
            "(c) => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"
        )
    inspect(page, "results-player")


def test_a_clinician_retries_a_failed_sample(page, samples):
    page.goto(samples[1])
    inspect(page, "failed")
    press(page, "Try again")
    expect(page.locator("mark")).to_contain_text("I I")
