from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.steps import follow, inspect, press, set_up, start_session, wait_for_draft
from tests.reports import pages_of

pytestmark = pytest.mark.e2e

LIST = (
    "Name;Date of birth;Languages;Record number\n"
    "Zoë Test;13/04/2020;English;007\n"
    "王小明;23/11/2018;Mandarin, English;008\n"
    "Test, Zoe;;;\n"
)


def preview(page, text):
    file = {"name": "list.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("Patient list").set_input_files(file)
    press(page, "Preview")


def test_a_clinic_imports_a_patient_and_reports_on_their_sample(page, server):
    set_up(page, server.start())
    follow(page, "Patients")
    follow(page, "Import a patient list")
    preview(page, LIST)
    press(page, "Add these patients")
    expect(page.get_by_text("2 patients added. 1 duplicate left out.")).to_be_visible()
    follow(page, "Export the clinic’s data")
    inspect(page, "clinic-exports")

    follow(page, "Patients")
    follow(page, "王小明")
    start_session(page)
    page.get_by_label("Conversation").check()
    said = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"I I want the b-b-ball."}
    page.locator("input[name=file]").set_input_files(said)
    press(page, "Analyse")
    wait_for_draft(page)
    follow(page, "Report and other exports")
    inspect(page, "sample-exports")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy the text")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert "50.0 %SS" in page.evaluate("navigator.clipboard.readText()")
    page.get_by_label("Add the marked transcript").check()
    with page.expect_download() as download:
        press(page, "Download the PDF")
    assert download.value.suggested_filename.endswith("-draft.pdf")
    text = " ".join(pages_of(Path(download.value.path()).read_bytes()))
    for expected in ("王小明", "23 November 2018", "DRAFT", "b- b- ball"):
        assert expected in text
