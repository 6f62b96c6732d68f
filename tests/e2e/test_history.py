"""The charts and the tap counter, on a made-up year of therapy."""

import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.e2e.steps import choose, follow, inspect, open_inbox, press
from tests.server import ADMIN, CHECKOUT, Server

pytestmark = pytest.mark.e2e

SEED = """
import django, json; django.setup()
from django.core.management import call_command
call_command("migrate", verbosity=0)
from tests.clinic import *
from webapp.history.models import ChartNote, DailyRating
team = make_team("clinic.example")
patient = make_patient(team, record_number="T-1")
entry = {"patient": patient, "added_by": team.admin}
for month, repeated, rating in [(1, 30, 7), (3, 27, 6), (5, 18, 4), (8, 9, 3), (11, 4, 1)]:
    day = date(2024, month, 9)
    session = make_session(team, patient, date=day, clinician=team.admin)
    samples = [
        make_draft(session, speech(300, repeated=repeated, blocks=rating // 2)),
        make_draft(session, speech(220, repeated=repeated // 3), task="monologue"),
    ]
    if month < 11:
        for sample in samples:
            sign(sample)
    DailyRating.objects.create(date=day, rater="parent", scale="0-9", value=rating, **entry)
make_tap_count(make_session(team, patient, date=date(2024, 6, 20)), 320, 15)
ChartNote.objects.create(date=date(2024, 3, 20), text="Therapy began", **entry)
other = make_session(team, make_patient(team, "Test Twin"))
records = {"patient": patient, "draft": samples[0], "session": other}
print(json.dumps({name: record.get_absolute_url() for name, record in records.items()}))
"""


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    folder = tmp_path_factory.mktemp("history")
    server = Server(folder)
    environment = {"DJANGO_SETTINGS_MODULE": "webapp.settings", "HEARKEN_DATA_DIR": server.data}
    seeded = subprocess.check_output([sys.executable, "-c", SEED], cwd=CHECKOUT, env=environment)
    # A folder with no models, so that a recording is stored and the speech models never load.
    server.start(HEARKEN_MODELS=str(folder))
    yield server, {name: server.url + path for name, path in json.loads(seeded).items()}
    server.close()


@pytest.fixture
def urls(clinic, page):
    server, urls = clinic
    page.goto(server.url)
    page.get_by_label("Email").fill(ADMIN["email"])
    page.get_by_label("Password").fill(ADMIN["password"])
    press(page, "Sign in")
    page.wait_for_url("**/inbox/")
    return urls


def touch(page, name):
    box = page.get_by_role("button", name=name, exact=True).bounding_box()
    finger = {"x": box["x"] + 20, "y": box["y"] + 20}
    screen = page.context.new_cdp_session(page)
    for kind, points in (("touchStart", [finger]), ("touchEnd", [])):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def tally(page):
    return page.locator(".tally dd").all_inner_texts()[:3]


def test_a_clinician_reads_the_charts_and_opens_a_point(page, urls):
    open_inbox(page)
    inspect(page, "inbox")
    page.goto(urls["patient"])
    marks = page.locator(".chart", has_text="(%SS)").locator(".mark:visible")
    expect(marks).to_have_count(11)
    page.get_by_text("The same figures as a table").click()
    inspect(page, "progress")
    page.get_by_label("Task to chart").get_by_text("Conversation").click()
    expect(marks).to_have_count(6)
    marks.filter(has_text="draft").click()
    page.wait_for_url(urls["draft"])

    page.goto(urls["patient"])
    follow(page, "Compare sessions")
    expect(page.get_by_text("−9.7")).to_be_visible()
    inspect(page, "compare")


def test_a_clinician_rates_voids_moves_merges_and_deletes(page, urls):
    page.goto(urls["patient"])
    choose(page, "Add", "One rating")
    page.get_by_label("Rating", exact=True).fill("2")
    inspect(page, "rating")
    press(page, "Save")
    choose(page, "Add", "A note on the charts")
    inspect(page, "note")
    page.goto(urls["patient"])
    choose(page, "More", "Merge a duplicate record")
    follow(page, "Test Twin")
    inspect(page, "merge")

    page.goto(urls["draft"])
    follow(page, "Move")
    inspect(page, "find-patient")
    follow(page, "Test Twin")
    inspect(page, "move")
    page.goto(urls["draft"])
    follow(page, "Exclude")
    page.get_by_label("Reason").fill("A sibling was speaking")
    inspect(page, "void")
    press(page, "Exclude the sample")
    follow(page, "Conversation: typed transcript")
    page.get_by_label("Reason").fill("It was the patient after all")
    inspect(page, "voided")
    press(page, "Include the sample again")

    choose(page, "More", "Delete")
    inspect(page, "delete")
    press(page, "Delete the sample")
    follow(page, "Patients")
    follow(page, "Recently deleted")
    inspect(page, "deleted")
    press(page, "Bring back")
    page.wait_for_url(urls["draft"])
    page.goto(urls["patient"])
    expect(page.get_by_text("A sibling was speaking")).to_be_visible()
    inspect(page, "changes")


def test_a_tap_count_survives_a_reload_and_a_lost_answer_and_is_saved_once(page, urls, clinic):
    page.goto(urls["session"])
    follow(page, "Tap counter")
    page.wait_for_load_state()
    page.get_by_label("Reading").check()
    page.keyboard.type("ffsffFfssz")
    touch(page, "Stuttered")
    press(page, "Not stuttered")
    page.keyboard.press("Space")
    assert tally(page) == ["3", "11", "27.3"]
    expect(page.locator("#tap-clock")).not_to_have_text("0:00")

    page.reload()
    assert tally(page) == ["3", "11", "27.3"]
    assert page.inner_text("#tap-clock") != "0:00"
    inspect(page, "tap-counter")

    page.route("**/tap/", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Save the count")
    expect(page.get_by_text("is still here")).to_be_visible()
    page.keyboard.type("f")
    press(page, "Save the count")
    expect(page.get_by_text("25.0 %SS, 3 of 12 syllables")).to_be_visible()
    assert clinic[0].query("SELECT syllables FROM history_tapcount WHERE task='reading'") == [(12,)]
    inspect(page, "tap-count")
    follow(page, "Tap counter")
    page.wait_for_load_state()
    assert tally(page) == ["0", "0", "–"]


def test_a_file_sent_twice_is_stopped_until_the_clinician_insists(page, urls):
    file = {"name": "talk.cha", "mimeType": "text/plain", "buffer": b"*CHI:\tthe ball .\n"}

    def send():
        page.goto(urls["session"] + "samples/new/")
        page.get_by_label("Recording or transcript file").set_input_files(file)
        press(page, "Analyse")

    send()
    page.wait_for_url(lambda url: "/sessions/" not in url)
    send()
    expect(page.get_by_text("This file is already in")).to_be_visible()
    inspect(page, "repeat")
    page.get_by_label("Add this file again").check()
    press(page, "Analyse")
    expect(page.get_by_text("The same file is also in")).to_be_visible()
