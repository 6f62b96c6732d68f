from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from ml.reading.passages import PASSAGES
from tests.e2e.steps import (
    add_patient,
    count_of,
    follow,
    inspect,
    press,
    set_up,
    start_session,
    wait_for_draft,
)
from tests.server import ADMIN

pytestmark = pytest.mark.e2e

FOUR_YEARS_AGO = date.today() - timedelta(days=4 * 365 + 100)
CHAT = "*CHI:\tI [/] I [/] I want the ↫b-b↫ball .\n*MOT:\there it is .\n*CHI:\t&-um s:o ≠big .\n"


def test_a_clinician_goes_from_an_empty_server_to_a_transcripts_draft(server, page, tmp_path):
    page.goto(server.start().url)
    inspect(page, "not-set-up")
    page.goto(server.set_up_link)
    expect(page.get_by_label("Time zone")).to_have_value("Europe/Dublin")
    inspect(page, "set-up")
    set_up(page, server)
    inspect(page, "no-sessions")
    add_patient(page, "Test Child", FOUR_YEARS_AGO)
    start_session(page)

    passage = PASSAGES[0]
    first, second, third, *rest = passage.text.split(" ")
    reading = " ".join([first, second, second, second, "seven", *rest])
    assert third != "seven"
    page.get_by_role("radio", name="Reading").check()
    page.get_by_label("Passage", exact=True).select_option(passage.slug)
    report = tmp_path / "report.mp3"
    report.write_bytes(b"%PDF-1.7")
    page.get_by_label("Recording or transcript file").set_input_files(report)
    press(page, "Analyse")
    expect(page.get_by_text("PDF document")).to_be_visible()
    expect(page.get_by_label("Passage", exact=True)).to_have_value(passage.slug)
    inspect(page, "upload-refused")

    press(page, "Remove the file")
    page.get_by_label("Or type or paste").fill(reading)
    press(page, "Analyse")
    wait_for_draft(page)
    expect(page.locator("mark").first).to_contain_text(f"{second} {second} {second}")
    expect(page.locator("#transcript .miscue")).to_contain_text(f"misread for “{third}”")
    expect(page.get_by_text("Preschool signs")).to_be_visible()
    inspect(page, "results-reading")

    # A suspended model process leaves the next sample waiting while its page is looked at.
    follow(page, "Add another sample")
    chat = tmp_path / "play.cha"
    chat.write_text(f"@Begin\n{CHAT}@End\n", encoding="utf-8")
    page.get_by_label("Recording or transcript file").set_input_files(chat)
    server.model_process.suspend()
    press(page, "Analyse")
    expect(page.get_by_text("The sample is saved")).to_be_visible()
    inspect(page, "waiting")
    server.model_process.resume()
    wait_for_draft(page)
    count_of(page, "block").click()
    expect(page.locator(".chosen")).to_contain_text("big")
    inspect(page, "results-chat")

    page.get_by_role("link", name="Session of").click()
    inspect(page, "session")
    follow(page, "Edit session")
    inspect(page, "session-form")
    follow(page, "Test Child")
    inspect(page, "patient")
    follow(page, "Edit details")
    inspect(page, "patient-form")
    for name in ("Sessions", "Patients", "Passages", passage.title):
        follow(page, name)
        inspect(page, name.lower().replace(" ", "-"))


def test_an_admin_invites_a_coordinator_who_joins_and_signs_in(server, page):
    set_up(page, server.start())
    follow(page, "Settings")
    inspect(page, "settings")
    follow(page, "Team")
    page.get_by_label("Their email").fill("coordinator@clinic.example")
    page.get_by_role("radio", name="Coordinator").check()
    press(page, "Make an invitation link")
    link = page.get_by_label("Link").input_value()
    inspect(page, "link")
    follow(page, "Team")
    inspect(page, "team")

    page.context.clear_cookies()
    page.goto(link)
    inspect(page, "join")
    page.get_by_label("Your name").fill("Test Coordinator")
    page.get_by_label("Password").fill(ADMIN["password"])
    press(page, "Join the team")
    page.wait_for_url("**/sessions/")
    assert page.goto(f"{server.url}/team/").status == 403
    inspect(page, "forbidden")
    page.get_by_text("Test Coordinator").click()
    follow(page, "Change password")
    inspect(page, "change-password")
    page.get_by_text("Test Coordinator").click()
    press(page, "Sign out")

    page.get_by_label("Email").fill(ADMIN["email"])
    page.get_by_label("Password").fill("wrong")
    press(page, "Sign in")
    expect(page.get_by_text("do not match an account")).to_be_visible()
    inspect(page, "sign-in")
    page.get_by_label("Password").fill(ADMIN["password"])
    press(page, "Sign in")
    follow(page, "Team")
    follow(page, "Test Coordinator")
    inspect(page, "membership")
