"""The family's recorder and the review desk, in the engines of Firefox and Safari."""

import re

import numpy as np
import pytest
from selenium.webdriver import Keys

from ml.audio.decode import decode
from tests.e2e import other_browsers
from tests.server import ADMIN, Server

pytestmark = pytest.mark.e2e

RECORDS = """
from django.core.management import call_command
call_command("migrate", verbosity=0)
from tests.clinic import make_draft, make_session, make_team
from tests.inbox import make_home_link
from tests.review import conversation

team = make_team("clinic.example")
for browser in ("firefox", "webkit"):
    sample = make_draft(make_session(team), conversation(1), seconds=13, text=browser)
    print(browser, sample.get_absolute_url(), make_home_link(team).url("family_home"))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The server, and each browser's own sample and link."""
    server = Server(tmp_path_factory.mktemp("browsers"))
    lines = map(str.split, server.python(RECORDS).splitlines())
    places = {name: [server.url + path for path in paths] for name, *paths in lines}
    try:
        yield server.start("--no-worker"), places
    finally:
        server.close()


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def visit(request, site):
    with getattr(other_browsers, request.param)() as driver:
        yield other_browsers.Page(driver), *site[1][request.param]


def seconds_on(page):
    minutes, seconds = re.match(r"(\d+):(\d+)", page.find("[role=timer]").text).groups()
    return 60 * int(minutes) + int(seconds)


def test_a_family_records_listens_and_sends_after_a_reload(site, visit):
    server, (page, _, link) = site[0], visit
    earlier = set(server.data.glob("files/originals/*"))
    # Each time, the first page is left while it is still looking in the browser's storage.
    for _ in range(3):
        page.driver.get(link)
        page.find(".errands a[href*=tasks]").click()
        page.find("#capture[data-state=idle]")
    page.press("Start recording")
    page.wait(lambda: page.find("meter").get_property("value") > -60, "the meter to move")
    # From the first sound, since a made-up microphone can be seconds late in starting.
    began = seconds_on(page)
    page.wait(lambda: seconds_on(page) > began + 4, "four seconds")
    page.press("Stop")
    page.expect(".status", "Not sent yet")

    page.driver.refresh()
    page.expect(".status", "Not sent yet")
    # The player's own buttons are out of a driver's reach, and a script may play after a click.
    page.find("h1").click()
    page.driver.execute_script("document.querySelector('audio').play()")
    page.wait_for_audio("audio.currentTime > 2")
    page.photograph("family-recorded")
    page.press("Send")
    # Firefox's hum is no speech, and the page goes on to say so.
    page.expect("main", "arrived")

    (sent,) = set(server.data.glob("files/originals/*")) - earlier
    sound = decode(sent)
    assert sound.duration_ms > 3000
    assert np.abs(sound.samples).max() > 0.01


def test_a_clinician_listens_marks_and_signs(visit):
    page, sample, _ = visit

    def expect_totals(text):
        page.expect("#totals", text)
        page.expect("#saved", "All saved")

    page.driver.get(f"{sample}review/")
    page.find("[name=username]").send_keys("admin@clinic.example")
    page.find("[name=password]").send_keys(ADMIN["password"], Keys.ENTER)
    page.press("Voice 1 is the patient")
    expect_totals("3 of 22 syllables")

    page.keys("j")
    page.expect("#announcer", "“I I” Word repetition")
    page.wait_for_audio("audio.currentTime > 3.2 && audio.paused")
    page.keys("x")
    expect_totals("2 of 23 syllables")
    page.keys("u")
    expect_totals("3 of 22 syllables")

    page.driver.refresh()
    expect_totals("3 of 22 syllables")
    page.keys(Keys.SPACE)
    page.wait_for_audio("audio.ended")
    page.driver.execute_script("document.querySelector('audio').currentTime = 9")
    page.keys("5")
    page.expect("#outcome", "Marked “big”: block")
    expect_totals("4 of 22 syllables")
    page.photograph("desk")

    page.keys("g")
    page.expect("#how-checked", "heard all of")
    page.press("Sign as")
    page.expect("main", "Signed by Test admin")
