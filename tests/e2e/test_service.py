"""Monday morning for the lead of five clinicians."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.e2e.steps import follow, inspect, press
from tests.server import ADMIN, CHECKOUT, Server

pytestmark = pytest.mark.e2e


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    folder = tmp_path_factory.mktemp("service")
    server = Server(folder)
    environment = {"DJANGO_SETTINGS_MODULE": "webapp.settings", "HEARKEN_DATA_DIR": server.data}
    seed = [sys.executable, "-m", "tests.e2e.service_records"]
    subprocess.check_call(seed, cwd=CHECKOUT, env=environment)
    server.start(HEARKEN_MODELS=str(folder))
    yield server
    server.close()


def sign_in(page, server, who):
    page.context.clear_cookies()
    page.goto(server.url)
    page.get_by_label("Email").fill(f"{who}@clinic.example")
    page.get_by_label("Password").fill(ADMIN["password"])
    press(page, "Sign in")


def search(page, words):
    page.get_by_label("Search everything").fill(words)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text(words)


def test_a_lead_shares_out_the_waiting_list_and_reads_the_outcomes(clinic, page):
    sign_in(page, clinic, "lead")
    follow(page, "Service")
    inspect(page, "service")
    follow(page, "No clinician")
    page.get_by_label("Tick all on this page").check()
    page.get_by_label("Give them to").select_option(label="Test clinician-b")
    inspect(page, "patients-ticked")
    press(page, "Change those ticked")
    expect(page.get_by_text("Saved for 5 patients.")).to_be_visible()
    follow(page, "Waiting list")
    inspect(page, "waiting-list")
    expect(page.locator("tbody tr").first).to_contain_text("Urgent")
    page.locator("tbody th a").first.click()
    inspect(page, "waiting-patient")
    press(page, "Start assessment")
    follow(page, "Change status or clinician")
    expect(page.get_by_label("Status", exact=True)).to_have_value("assessment")
    expect(page.get_by_label("Priority")).to_be_hidden()
    inspect(page, "care")
    follow(page, "Service")
    follow(page, "Outcomes")
    page.get_by_label("By", exact=True).select_option("clinician")
    press(page, "Show")
    inspect(page, "outcomes")
    with page.expect_download() as saved:
        follow(page, "Download as CSV")
    assert "Test clinician-b" in saved.value.path().read_text()
    search(page, "ada")
    inspect(page, "search")


def test_an_admin_limits_clinicians_to_their_caseloads(clinic, page):
    sign_in(page, clinic, "admin")
    follow(page, "Team")
    page.get_by_role("row", name="clinician-e@").get_by_text("Set title and duties").click()
    page.get_by_label("Student", exact=True).check()
    inspect(page, "duties")
    press(page, "Save")
    follow(page, "Change who sees which patients")
    page.get_by_label("Limit clinicians").check()
    press(page, "Save")
    inspect(page, "team-duties")
    sign_in(page, clinic, "clinician-c")
    search(page, "testwood")
    expect(page.locator(".found a")).to_have_text(["Cormac Testwood", "Hana Testwood"])
