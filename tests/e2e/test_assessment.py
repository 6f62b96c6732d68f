from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.assessments import WRITTEN, picture
from tests.e2e.steps import follow, inspect, press, wait_for_audio
from tests.reports import pages_of
from tests.server import ADMIN

pytestmark = pytest.mark.e2e


def test_a_clinician_writes_signs_and_sends_an_assessment(page, server):
    session = server.python("from tests.e2e.assessment_records import fill; fill()").split()[-1]
    server.start()
    page.goto(f"{server.url}/settings/")
    page.get_by_label("Email").fill("admin@clinic.example")
    page.get_by_label("Password").fill(ADMIN["password"])
    page.keyboard.press("Enter")
    follow(page, "Change the letterhead")
    page.get_by_label("Address").fill("2 Test Road\nTesttown")
    logo = {"name": "logo.png", "mimeType": "image/png", "buffer": picture().read()}
    page.get_by_label("Logo").set_input_files(logo)
    press(page, "Save the letterhead")
    expect(page.get_by_alt_text("The logo in use")).to_have_js_property("naturalWidth", 400)
    inspect(page, "letterhead")

    page.goto(server.url + session)
    follow(page, "SSI-4 worksheet")
    page.get_by_label("Total score").fill("21")
    press(page, "Save the worksheet")
    expect(page.get_by_text("The worksheet is saved")).to_be_visible()
    for _ in range(2):
        page.locator("audio").first.evaluate("(audio) => audio.play()")
        wait_for_audio(page, "audio.currentTime > 0.5 && audio.currentTime < 1.8")
        wait_for_audio(page, "audio.paused && audio.currentTime === 0")
    inspect(page, "worksheet")

    page.goto(server.url + session)
    follow(page, "Continue the assessment")
    for name, text in WRITTEN.items():
        if name != "level":
            page.locator(f"textarea[name={name}]").fill(text)
    page.get_by_label("Beginning stuttering").check()
    inspect(page, "assessment-write")
    press(page, "Save and read it through")
    expect(page.get_by_text("must be signed first")).to_be_visible()
    follow(page, "Sign the counts of Reading, 1 June 2024")
    expect(page.get_by_label("Narrative")).to_have_count(0)
    page.get_by_label("unchecked").check()
    press(page, "Sign as Test admin")
    expect(page.get_by_text("Every sample is signed")).to_be_visible()
    follow(page, "The session’s assessment")
    press(page, "Save and read it through")
    expect(page.get_by_text("plenty to say")).to_be_visible()
    inspect(page, "assessment-sign")
    page.get_by_role("button", name="Sign as").dblclick()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Signed")
    inspect(page, "assessment-report")

    page.get_by_role("radio", name="A school").check()
    with page.expect_download() as download:
        press(page, "Download the PDF")
    text = " ".join(pages_of(Path(download.value.path()).read_bytes()))
    assert all(each in text for each in ("Testtown", "Test School", "version 1"))
    with page.expect_download() as download:
        press(page, "Download for Word")
    assert download.value.suggested_filename.endswith("-school-signed.docx")
