"""Double clicks, reloads and the Back button, on a slow connection."""

import re
import time
from base64 import b32decode

import pytest
from django_otp.oath import totp
from playwright.sync_api import expect

from tests.e2e.steps import follow, inspect, press, set_up, start_session
from tests.server import ADMIN

pytestmark = pytest.mark.e2e

# The first click reaches the server, and the second comes before its answer does.
LATENCY_MS, BETWEEN_CLICKS_MS = 1500, 150


def double_click(page, name):
    button = page.get_by_role("button", name=name, exact=True)
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    network, posts = page.context.new_cdp_session(page), []
    speeds = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", speeds | {"latency": LATENCY_MS})
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.mouse.move(box["x"] + 10, box["y"] + 10)
    with page.expect_event("framenavigated"):
        page.mouse.down()
        page.mouse.up()
        time.sleep(BETWEEN_CLICKS_MS / 1000)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
    network.send("Network.emulateNetworkConditions", speeds | {"latency": 0})
    page.wait_for_load_state()
    assert len([url for url in posts if not url.endswith("/activity/")]) == 2


def reloaded_text(page):
    page.wait_for_load_state()
    before = page.inner_text("main")
    page.reload()
    assert page.inner_text("main") == before
    return before


def check_going_back_to_an_edit(page, patient):
    other = page.context.new_page()
    follow(page, "Edit details")
    page.get_by_label("Agrees to training use").check()
    press(page, "Save patient")
    page.wait_for_url(patient)
    other.goto(patient)
    follow(other, "Withdraw consent")
    other.get_by_label("Training use").check()
    press(other, "Withdraw consent")
    other.wait_for_url(patient)
    page.go_back()
    assert not page.get_by_label("Agrees to training use").is_checked()

    page.goto(patient)
    start_session(page)
    edit = page.url.replace("samples/new/", "edit/")
    for tab, notes in ((page, "Mine"), (other, "Theirs")):
        tab.goto(edit)
        tab.get_by_label("Notes").fill(notes)
    with page.expect_navigation():
        follow(page, "Patients")
    with other.expect_navigation():
        other.locator("main form button").click()
    other.close()
    page.go_back()
    assert page.get_by_label("Notes").input_value() == "Mine"
    page.locator("main form button").click()
    expect(page.get_by_text("it was changed to “Theirs”")).to_be_visible()


def test_a_double_click_or_a_reload_does_nothing_twice(server, page):
    set_up(page, server.start())
    page.goto(f"{server.url}/patients/new/")
    page.get_by_label("Full name").fill("Test Child")
    page.get_by_label("Agrees to research use").check()
    double_click(page, "Save patient")
    patient = page.url
    page.go_back()
    expect(page.get_by_label("Agrees to research use")).to_be_checked()
    # A browser does not put a name back, since its field is kept out of autofill.
    page.get_by_label("Full name").fill("Test Child")
    with page.expect_navigation():
        press(page, "Save patient")
    assert page.url == patient
    assert server.query("SELECT name FROM patients_patient") == [("Test Child",)]

    follow(page, "Edit details")
    page.get_by_label("Full name").fill("Test Mine")
    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("Full name").fill("Test Theirs")
    press(other, "Save patient")
    follow(other, "Withdraw consent")
    other.get_by_label("Research use").check()
    other.get_by_label("Being recorded").check()
    double_click(other, "Withdraw consent")
    expect(other.get_by_text("The withdrawal is in force.")).to_have_count(1)
    other.close()
    press(page, "Save patient")
    expect(page.get_by_text("it was changed to “Test Theirs”")).to_be_visible()
    inspect(page, "edit-clash")
    press(page, "Save patient")
    expect(page.get_by_role("heading", name="Test Mine")).to_be_visible()
    expect(page.get_by_text("Agrees to research use")).to_have_count(0)
    inspect(page, "consent-record")

    check_going_back_to_an_edit(page, patient)

    page.goto(f"{server.url}/account/")
    inspect(page, "own-details")
    page.goto(f"{server.url}/two-factor/set-up/")
    key = page.inner_text("#key").replace(" ", "")
    page.get_by_label("The six digits").fill(f"{totp(b32decode(key)):06}")
    page.get_by_label("Your password").fill(ADMIN["password"])
    double_click(page, "Switch it on")
    assert "recovery codes" in reloaded_text(page).lower()

    page.goto(f"{server.url}/team/")
    page.get_by_label("Their email").fill("new@clinic.example")
    double_click(page, "Make an invitation link")
    reloaded_text(page)
    link = re.search(r"http://[\w.:]+/join/[\w-]+/", page.content())[0]
    page.context.clear_cookies()
    page.goto(link)
    page.get_by_label("Your name").fill("Test Newcomer")
    page.get_by_label("Password").fill(ADMIN["password"])
    double_click(page, "Join the team")
    expect(page.locator(".account summary")).to_have_text("Test Newcomer")
