from datetime import date

import pytest
from playwright.sync_api import expect

from tests.e2e.steps import follow, inspect, press, set_up
from tests.lists import rows, workbook
from tests.server import ADMIN

pytestmark = pytest.mark.e2e

HEADINGS = [
    "No.", "Forename(s)", "Surname", "D.O.B.", "NHS number", "Home language", "Other languages",
    "SLT", "Status", "Parent/carer", "Tel", "%SS", "Date assessed", "Notes",
]  # fmt: skip
MESSY = rows(
    ["Test clinic: fluency caseload"],
    [],
    HEADINGS,
    [1, "Zoë", "Test", date(2020, 4, 3), "999 000 0001", "English", "Polish", ADMIN["name"],
     "In therapy", "Uma Test", "07700 900001", 6.2, date(2024, 1, 5), "Mornings only"],
    [2, "Eli", "O’Test", "03/04/2019", 9990000002, "English", "n/a", "JB", "On hold", "", "0100"],
    [3, "ZOE", "TEST", "", "", "English", "", "", "Waiting list"],
    [4, "Ida", "Test", "1/2/19"],
    ["Total", 4],
)  # fmt: skip


def join_as_coordinator(page):
    page.get_by_label("Their email").fill("coordinator@clinic.example")
    page.get_by_role("radio", name="Coordinator").check()
    press(page, "Make an invitation link")
    link = page.get_by_label("Link").input_value()
    page.context.clear_cookies()
    page.goto(link)
    page.get_by_label("Your name").fill("Test Coordinator")
    page.get_by_label("Password").fill(ADMIN["password"])
    press(page, "Join the team")
    expect(page.get_by_text("Test Coordinator")).to_be_visible()


def upload_and_answer(page, server):
    page.goto(f"{server.url}/patients/import/")
    content = workbook(rows(["Read me first"]), MESSY)
    file = {"name": "caseload.xlsx", "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label("Patient list").set_input_files(file)
    press(page, "Preview")
    page.get_by_label("3 April 2019").check()
    page.get_by_label("SLT: “JB”").select_option(label="Leave it empty")
    page.get_by_label("Status: “On hold”").select_option(label="Waiting")


def test_a_coordinator_imports_a_messy_workbook_and_a_clinician_adds_its_scores(page, server):
    set_up(page, server.start())
    page.goto(f"{server.url}/team/")
    admins_cookies = page.context.cookies()
    join_as_coordinator(page)
    upload_and_answer(page, server)
    inspect(page, "import-questions")
    press(page, "Update the preview")
    page.get_by_label("Leave out this row, and add the rest").check()
    page.get_by_role("button", name="Add these patients").dblclick()
    expect(page.get_by_text("2 patients added. 1 duplicate left out. 1 row with")).to_be_visible()

    page.context.clear_cookies()
    page.context.add_cookies(admins_cookies)
    upload_and_answer(page, server)
    page.get_by_label("Measure, for %SS").select_option("conversation")
    press(page, "Update the preview")
    inspect(page, "import-preview")
    page.get_by_label("Leave out this row, and add the rest").check()
    page.get_by_label("Add this to their records").check()
    press(page, "Add what is ticked")
    expect(page.get_by_text("0 patients added. 1 record filled in.")).to_be_visible()
    follow(page, "Zoë Test")
    for text in ("English, Polish", "07700 900001", "In therapy", "6.2", "Counted elsewhere"):
        expect(page.get_by_role("main")).to_contain_text(text)
