"""A student's work on its way to a signature, and a team's calibration."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.e2e.conftest import watched_page
from tests.e2e.steps import follow, inspect, press, wait_for_audio
from tests.e2e.test_review import expect_totals, keys, sign_in
from tests.server import CHECKOUT, Server

pytestmark = pytest.mark.e2e

# A moment is played by an element that is not in the page.
EXPOSE_WHAT_PLAYS = """() => {
    const { play } = Audio.prototype;
    Audio.prototype.play = function () {
        document.body.prepend(this);
        return play.call(this);
    };
}"""


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("supervision"))
    environment = {"DJANGO_SETTINGS_MODULE": "webapp.settings", "HEARKEN_DATA_DIR": server.data}
    seed = [sys.executable, "-m", "tests.e2e.supervision_records"]
    paths = subprocess.check_output(seed, cwd=CHECKOUT, env=environment, text=True).split()
    try:
        server.start()
        yield [server.url + path for path in paths]
    finally:
        server.close()


@pytest.fixture
def supervisor(browser):
    with watched_page(browser, viewport={"width": 1360, "height": 900}) as page:
        yield page


def report_of(page):
    follow(page, "Report and other exports")
    with page.expect_download() as download:
        press(page, "Download the PDF")
    sheets = PdfReader(download.value.path()).pages
    return " ".join(" ".join(sheet.extract_text() for sheet in sheets).split())


def send(page, button):
    page.get_by_label("Yes, count").check()
    press(page, button)


def test_a_students_work_is_sent_back_and_then_countersigned(page, supervisor, samples):
    sign_in(page, f"{samples[0]}review/", "student")
    press(page, "Voice 1 is the patient")
    expect_totals(page, "3 of 22 syllables")
    with page.expect_navigation():
        keys(page, "g")
    inspect(page, "student-sends")
    send(page, "Send to be countersigned")
    expect(page.get_by_text("Waiting for Test supervisor to countersign")).to_be_visible()
    assert "DRAFT" in report_of(page)

    sign_in(supervisor, samples[0], "supervisor")
    inspect(supervisor, "waits-for-supervisor")
    follow(supervisor, "Countersign or send back")
    follow(supervisor, "Send back")
    supervisor.get_by_label("What should they change?").fill("“I I” is a restart. Hear it again.")
    inspect(supervisor, "send-back")
    press(supervisor, "Send it back")
    expect(supervisor.get_by_text("It was sent back to Test student")).to_be_visible()

    page.goto(f"{samples[0]}review/")
    expect(page.get_by_text("is a restart. Hear it again.")).to_be_visible()
    inspect(page, "sent-back")
    keys(page, "j x")
    expect_totals(page, "2 of 23 syllables")
    with page.expect_navigation():
        keys(page, "g")
    send(page, "Send again to be countersigned")
    expect(page.get_by_text("Waiting for Test supervisor to countersign")).to_be_visible()

    supervisor.goto(samples[0])
    follow(supervisor, "Countersign or send back")
    inspect(supervisor, "countersign")
    send(supervisor, "Countersign as Test supervisor")
    both = "Test student (student), countersigned by Test supervisor"
    expect(supervisor.get_by_text(f"Signed by {both}")).to_be_visible()
    inspect(supervisor, "countersigned")
    report = report_of(supervisor)
    assert "Test supervisor Countersigned on" in report
    assert "Prepared by Test student" in report
    assert "DRAFT" not in report


def test_a_member_calibrates_and_hears_where_they_differ(page, supervisor, samples):
    sign_in(supervisor, samples[1], "admin")
    press(supervisor, "Add to the calibration set")
    expect(supervisor.get_by_text("This is sample 4 of")).to_be_visible()

    sign_in(page, samples[1].partition("/samples/")[0] + "/calibration/", "member")
    inspect(page, "calibration")
    press(page, "Rate sample 4")
    press(page, "Voice 1 is the patient")
    expect_totals(page, "0 of 22 syllables")
    expect(page.locator("#transcript [data-event]")).to_have_count(0)
    page.get_by_text("More", exact=True).click()
    inspect(page, "unmarked-desk")
    page.get_by_text("More", exact=True).click()
    page.locator("#transcript").get_by_text("ball", exact=True).click()
    keys(page, "1")
    expect_totals(page, "1 of 22 syllables")
    page.on("dialog", lambda dialog: dialog.accept())
    keys(page, "g")
    expect(page.get_by_text("0.46 kappa")).to_be_visible()
    inspect(page, "differences")
    page.evaluate(EXPOSE_WHAT_PLAYS)
    page.get_by_role("cell", name="Prolongation").click()
    # "sand" is said from 6.0 to 6.4 s.
    wait_for_audio(page, "audio.currentTime > 6.4 && audio.currentTime < 8 && audio.paused")

    follow(supervisor, "Calibration")
    expect(supervisor.get_by_role("row", name="Test member")).to_contain_text("4")
    inspect(supervisor, "team")
    follow(supervisor, "Test member")
    inspect(supervisor, "member")
