"""Two-factor sign-in, the lock, tokens, the audit trail and erasure, as their users meet them."""

import subprocess
import sys
from base64 import b32decode
from types import SimpleNamespace

import pytest
import requests
from django_otp.oath import totp
from playwright.sync_api import expect

from tests.e2e.steps import choose, follow, inspect, press
from tests.server import ADMIN, CHECKOUT, Server

pytestmark = pytest.mark.e2e

PAGES = ["session_report", "discharge_report", "first_version", "desk", "add_sample", "patient"]
AN_HOUR_PASSES = """
from django.contrib.sessions.models import Session
for row in Session.objects.all():
    Session.objects.save(row.pk, row.get_decoded() | {"signed_in_at": 1}, row.expire_date)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("trust"))
    environment = {"DJANGO_SETTINGS_MODULE": "webapp.settings", "HEARKEN_DATA_DIR": server.data}
    seed = [sys.executable, "-m", "tests.e2e.trust_records"]
    paths = subprocess.check_output(seed, cwd=CHECKOUT, env=environment, text=True).split()
    addresses = {name: server.url + path for name, path in zip(PAGES, paths, strict=True)}
    try:
        yield SimpleNamespace(server=server.start(), **addresses)
    finally:
        server.close()


def sign_in(page, address, role="admin"):
    page.goto(address)
    page.get_by_label("Email").fill(f"{role}@clinic.example")
    page.get_by_label("Password").fill(ADMIN["password"])
    with page.expect_navigation():
        press(page, "Sign in")


def from_menu(page, name):
    page.locator(".account summary").click()
    (press if name == "Sign out" else follow)(page, name)


def unlock(page, password=ADMIN["password"]):
    page.get_by_label("Your password").fill(password)
    press(page, "Unlock")


def test_reports_and_an_earlier_version_are_accessible(page, site):
    sign_in(page, site.session_report)
    inspect(page, "session-report")
    page.goto(site.discharge_report)
    inspect(page, "discharge-report")
    page.goto(site.first_version)
    expect(page.get_by_text("Version 1, since amended")).to_be_visible()
    inspect(page, "earlier-version")


def test_a_member_sets_up_two_factor_sign_in_and_uses_a_recovery_code(page, site):
    sign_in(page, site.patient, "coordinator")
    from_menu(page, "Two-factor sign-in")
    inspect(page, "two-factor-set-up")
    key = b32decode(page.inner_text("#key").replace(" ", ""))
    page.get_by_label("Your password").fill(ADMIN["password"])
    page.get_by_label("The six digits").fill(f"{totp(key):06}")
    press(page, "Switch it on")
    code = page.locator(".codes li").first.inner_text()
    inspect(page, "recovery-codes")
    from_menu(page, "Sign out")
    follow(page, "Forgotten your password?")
    inspect(page, "forgotten-password")
    sign_in(page, site.patient, "coordinator")
    inspect(page, "sign-in-code")
    page.get_by_label("Code").fill(code)
    press(page, "Sign in")
    expect(page.get_by_text("9 recovery codes")).to_be_visible()
    inspect(page, "two-factor")


def test_the_lock_covers_the_page_and_loses_neither_an_edit_nor_a_recording(page, site):
    page.clock.install()
    page.context.grant_permissions(["microphone"])
    sign_in(page, site.desk, "clinician")
    recorder = page.context.new_page()
    recorder.goto(site.add_sample)
    press(recorder, "Record now")
    expect(recorder.get_by_role("timer")).not_to_have_text("0:00")
    # With no key pressed, the recording alone says that someone is there.
    with recorder.expect_request(lambda sent: "activity" in sent.url and sent.method == "POST"):
        page.clock.fast_forward("00:31")

    site.server.python(AN_HOUR_PASSES)
    page.locator("[data-event]").first.click()
    page.keyboard.press("x")
    expect(page.locator("#saved")).to_have_text("1 not saved yet")
    page.clock.fast_forward("01:00:00")
    for tab in (page, recorder):
        expect(tab.get_by_role("dialog", name="This screen is locked")).to_be_visible()
        tab.keyboard.press("Escape")
        tab.keyboard.press("Escape")
        expect(tab.get_by_label("Your password")).to_be_visible()
        expect(tab.locator("main")).to_be_hidden()
    unlock(page, "wrong")
    expect(page.get_by_text("That is not your password")).to_be_visible()
    inspect(page, "lock")
    with page.context.new_page() as fresh:
        fresh.goto(site.patient)
        inspect(fresh, "unlock")
    unlock(page)
    expect(page.locator("#saved")).to_have_text("All saved")
    expect(page.locator("#totals")).to_contain_text("4.8")

    page.clock.fast_forward("00:31")
    press(recorder, "Stop")
    recorder.wait_for_url("**/samples/*/")
    ((name,),) = site.server.query(
        "SELECT original FROM recordings_sample WHERE original_name LIKE 'Recorded%'"
    )
    assert (site.server.data / "files" / name).stat().st_size > 1000


def test_an_admin_makes_a_token_reads_the_trail_and_erases_a_patient(page, site):
    hosts = set()
    page.on("request", lambda sent: hosts.add(sent.url.split("/")[2]))
    sign_in(page, f"{site.server.url}/settings/")
    inspect(page, "settings")
    follow(page, "Change the rules for signing in")
    inspect(page, "sign-in-rules")
    follow(page, "Team")
    follow(page, "Test clinician")
    inspect(page, "membership")
    follow(page, "Settings")
    follow(page, "See the retention rules")
    inspect(page, "retention")

    from_menu(page, "API tokens")
    page.get_by_label("What it is for").fill("Records system")
    press(page, "Make the token")
    with requests.Session() as program:
        program.trust_env = False
        program.headers["Authorization"] = f"Bearer {page.input_value('#token')}"
        assert program.get(f"{site.server.url}/api/v1/patients").json()["count"] == 1
    inspect(page, "new-token")
    follow(page, "Back to the tokens")
    inspect(page, "tokens")
    follow(page, "API reference")
    inspect(page, "api-reference")

    page.goto(site.patient)
    follow(page, "Withdraw consent")
    inspect(page, "withdraw")
    page.get_by_label("Being recorded").check()
    press(page, "Withdraw consent")
    expect(page.get_by_text("They do not agree to being recorded")).to_be_visible()
    inspect(page, "patient-privacy")
    follow(page, "Who has seen this")
    inspect(page, "audit-trail")
    page.goto(site.patient)
    choose(page, "More", "Erase for good")
    follow(page, "remove their recordings")
    inspect(page, "remove-recordings")
    page.go_back()
    inspect(page, "erase")
    page.get_by_label("Type their name").fill("Test Child")
    press(page, "Erase for good")
    expect(page.get_by_text("No patients yet")).to_be_visible()
    assert hosts == {site.server.url.split("/")[2]}
