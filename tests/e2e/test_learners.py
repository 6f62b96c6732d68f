"""A candidate takes a speaking test in the browser, and an assessor checks it."""

import csv
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from ml.audio.decode import SAMPLE_RATE, decode
from tests.e2e.steps import (
    choose,
    double_tap,
    follow,
    inspect,
    open_inbox,
    press,
    set_up,
    wait_for_audio,
)
from tests.media import joined, silence, write_media
from tests.server import ADMIN, CHECKOUT, MODELS_PATIENCE_SECONDS, Server, wait_until
from tests.shared import DATA, needs_shared

pytestmark = pytest.mark.e2e

SEED = """
import django; django.setup()
from django.core.management import call_command
call_command("migrate", verbosity=0)
from tests.clinic import make_team
from tests.learners import *
from ml.grading.types import ReferralReason
team = make_team("clinic.example")
switch_on(team)
both = {"candidate": make_candidate(team, group="Class 3B"), "test": make_test(team)}
make_result(team, grade(3.9), **both)
said = [
    response(feedback=(GRAMMAR,), on_topic=0.97),
    response("the train leaves at three", read_aloud=True),
    response("i like cake", scores=scores(0), on_topic=0.03, referrals=(ReferralReason.OFF_TOPIC,)),
]
make_result(team, grade(referrals=(ReferralReason.OFF_TOPIC,)), said, **both)
"""
# Written for this test, with a learner's mistakes.
HOME_TOWN = (
    "My home town is small city near the sea. There is many fish restaurant and a old castle. "
    "I live there with my parents and two brother since I was child. In summer many tourist come "
    "to the beach, so the town is very busy. Last year I go to the festival with my friends and "
    "we watched fireworks. I like my town because people is kind, but there is no university, "
    "so young people have to move to big city."
)


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learners")
    server = Server(folder)
    environment = {"DJANGO_SETTINGS_MODULE": "webapp.settings", "HEARKEN_DATA_DIR": server.data}
    subprocess.run([sys.executable, "-c", SEED], cwd=CHECKOUT, env=environment, check=True)
    # No speech model can be had, so that grading fails at once.
    yield server.start(HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(folder / "no models"))
    server.close()


@pytest.fixture
def assessor(clinic, page):
    page.goto(clinic.url)
    page.get_by_label("Email").fill(ADMIN["email"])
    page.get_by_label("Password").fill(ADMIN["password"])
    press(page, "Sign in")
    follow(page, "Learners")
    return page


def build_test(page, title, questions, check=lambda page, name: None):
    follow(page, "Tests")
    check(page, "learners-tests")
    page.get_by_label("Title").fill(title)
    press(page, "Create the test")
    for section, text, thinking, answering in questions:
        follow(page, f"Add to {section}")
        page.locator("textarea").fill(text)
        page.get_by_label("Seconds to think").fill(str(thinking))
        page.get_by_label("Seconds to answer").fill(str(answering))
        press(page, "Save question")
    check(page, "learners-test")


def set_test(page, name, title, way, check=lambda page, name: None):
    follow(page, "Learners")
    follow(page, "Candidates")
    follow(page, "Add a candidate")
    page.get_by_label("Full name").fill(name)
    check(page, "learners-candidate-form")
    press(page, "Save candidate")
    follow(page, "Set a test")
    page.get_by_label("Test", exact=True).select_option(label=title)
    page.get_by_label(way).check()
    check(page, "learners-set-test")
    press(page, "Set the test")


def agree(page, link, check=lambda page, name: None):
    page.goto(link)
    check(page, "taking-welcome")
    page.get_by_label("I agree").check()
    press(page, "Continue")
    check(page, "taking-check")


def start(page, number):
    expect(page.get_by_text(f"Question {number} of")).to_be_visible()
    press(page, re.compile("^Start"))


def test_an_assessor_hears_referred_work_and_sets_its_grade(assessor):
    page = assessor
    inspect(page, "learners-queue")
    open_inbox(page)
    inspect(page, "inbox-learners")
    follow(page, "Learners")
    follow(page, "Test Learner")
    inspect(page, "learners-result")
    press(page, "Hear “go”")
    wait_for_audio(page, "audio.paused && audio.currentTime > 0.6")
    assert page.locator("audio").evaluate_all("all => all.map((each) => each.played.length)") == [
        1,
        0,
        0,
    ]
    page.get_by_label("Your grade").select_option(label="Set level 6 (B1)")
    page.get_by_label("Comment").fill("The last answer was cut off.")
    press(page, "Save as Test admin")
    expect(page.locator("#level")).to_contain_text("6 of 9")
    inspect(page, "learners-result-set")
    follow(page, "Test Learner")
    inspect(page, "learners-history")
    follow(page, "Candidates")
    follow(page, "Add a group")
    page.get_by_label("Group", exact=True).fill("Class 3B")
    page.get_by_label("one a line").fill("Test Classmate\tS-12")
    inspect(page, "learners-group")
    press(page, "Add candidates")
    inspect(page, "learners-candidates")
    follow(page, "Set this group a test")
    inspect(page, "learners-set-group")
    press(page, "Set the test")
    expect(page.get_by_role("img", name="QR code")).to_have_count(2)
    inspect(page, "learners-links")
    follow(page, "Learners")
    follow(page, "Results")
    inspect(page, "learners-results")


def test_a_candidate_is_timed_and_loses_nothing_to_a_reload(assessor, clinic):
    page = assessor
    page.context.grant_permissions(["microphone"])
    page.on("dialog", lambda leaving: leaving.accept())
    questions = [("Short answers", "Where do you live?", 1, 5), ("Free speaking", "Sport.", 90, 60)]
    build_test(page, "Timed", questions, inspect)
    follow(page, "Edit")
    inspect(page, "learners-question")
    set_test(page, "Test Timed", "Timed", "By a link", inspect)
    inspect(page, "learners-link")
    agree(page, page.get_by_label("Link", exact=True).input_value(), inspect)
    follow(page, "Go on without the check")
    assert "Where do you live?" not in page.content()
    inspect(page, "taking-ready")
    page.context.set_offline(True)
    start(page, 1)
    expect(page.get_by_text("The question could not be loaded")).to_be_visible()
    page.context.set_offline(False)
    # Nothing more is pressed: the clock starts the recording, ends it and sends it.
    start(page, 1)
    start(page, 2)
    expect(page.get_by_text("Sport.")).to_be_visible()
    inspect(page, "taking-thinking")
    page.reload()
    start(page, 2)
    double_tap(page, "Speak now")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"0:(5[0-6]|[1-4]\d) left"))
    page.reload()
    expect(page.get_by_role("heading", name="The test is finished")).to_be_visible()
    inspect(page, "taking-done")

    timed, reloaded = clinic.query(
        "SELECT duration_ms, starts FROM learners_answer WHERE starts > 0 ORDER BY position"
    )
    assert 3000 < timed[0] < 15_000
    assert (reloaded[0] > 1500, reloaded[1]) == (True, 2)
    wait_until(lambda: clinic.query("SELECT 1 FROM learners_gradingjob WHERE status = 'failed'"))
    page.goto(f"{clinic.url}/learners/")
    follow(page, "Test Timed")
    inspect(page, "learners-failed")
    page.locator("audio").first.evaluate("audio => audio.play()")
    wait_for_audio(page, "audio.currentTime > 0.2")
    choose(page, "More", "Delete this sitting")
    inspect(page, "learners-delete")


@pytest.fixture
def speaker(phone_hearing, tmp_path):
    """A candidate's page, and a function that gives its microphone what to say next."""
    voice = tmp_path / "voice.wav"

    def say(rows):
        sounds = [decode(DATA / "learner-audio" / row["file"]).samples for row in rows]
        samples = joined(silence(1), *sounds)
        write_media(voice, samples)
        return len(samples) / SAMPLE_RATE

    return phone_hearing(f"{voice}%noloop"), say


def readings():
    """One adult's sentences, those with the most badly said words first."""
    with (DATA / "learner-audio" / "utterances.csv").open(newline="") as table:
        rows = [row for row in csv.DictReader(table) if int(row["age"]) >= 18]

    def badly_said(row):
        return sum(float(score) <= 3 for score in row["word_accuracy"].split())

    worst = max((row for row in rows if int(row["total"]) >= 4), key=badly_said)
    own = (row for row in rows if row["speaker"] == worst["speaker"])
    return sorted(own, key=badly_said, reverse=True)


@needs_shared
@pytest.mark.models
def test_a_real_learner_gets_scores_and_feedback_and_an_off_topic_answer_is_referred(
    server, page, speaker, tmp_path
):
    rows = readings()
    to_read, unrelated = rows[:3], rows[-2:]
    set_up(page, server.start())
    follow(page, "Settings")
    follow(page, "Settings for learners")
    page.get_by_label("Assess learners").check()
    inspect(page, "learners-settings")
    press(page, "Save")
    questions = [
        ("Short answers", "What food do you like best, and who cooks it?", 0, 30),
        *(("Reading aloud", row["text"].capitalize(), 0, 30) for row in to_read),
        ("Free speaking", "Describe your home town, and say what you like about it.", 0, 60),
    ]
    build_test(page, "Real", questions)
    # The corpus has no free speech, so the answer that is on topic comes as a transcript.
    set_test(page, "Test Speaker", "Real", "I will upload")
    (transcript := tmp_path / "home.txt").write_text(HOME_TOWN)
    page.get_by_label("5. Describe your home town").set_input_files(transcript)
    press(page, "Save for now")
    inspect(page, "learners-upload")
    result = page.url.removesuffix("answers/")
    press(page, "Make a link")

    candidate, say = speaker
    say(unrelated)
    agree(candidate, page.get_by_label("Link", exact=True).input_value())
    press(candidate, "Check the microphone")
    follow(candidate, "Continue")
    for number, said in enumerate([unrelated, *([row] for row in to_read)], 1):
        seconds = say(said)
        start(candidate, number)
        expect(candidate.locator("#capture")).to_have_attribute("data-state", "recording")
        candidate.wait_for_timeout(1000 * seconds + 500)
        press(candidate, "Stop and send")
    expect(candidate.get_by_role("heading", name="The test is finished")).to_be_visible()

    def graded():
        expect(page.locator("#level")).to_be_visible(timeout=MODELS_PATIENCE_SECONDS * 1000)
        expect(page.locator(".notice.draft")).to_be_visible(timeout=1000)
        return page.locator("#answer-1")

    def overall(number):
        return float(page.locator(f"#answer-{number} .scores strong").first.inner_text())

    page.goto(result)
    inspect(page, "learners-waiting")
    expect(graded()).to_contain_text("Off topic: no marks")
    inspect(page, "learners-real")
    assert overall(1) == 0
    for number, row in enumerate(to_read, 2):
        assert abs(overall(number) - int(row["total"])) < 3
    expect(page.locator("#level")).to_contain_text(re.compile(r"\d\.\d of 9.*90% interval", re.S))
    expect(page.locator("#answer-5")).not_to_contain_text("Off topic: no marks")
    expect(page.locator("#answer-5 .feedback")).to_contain_text("Grammar")
    page.locator(".feedback li", has_text="Pronunciation").first.get_by_role("button").click()
    recordings = page.locator("audio")
    wait_until(lambda: recordings.evaluate_all("all => all.some((each) => each.played.length)"))
    follow(page, "Learners")
    expect(page.get_by_role("row", name="Test Speaker")).to_contain_text("fit its question")

    page.goto(result)
    press(page, "Count as on topic")
    expect(graded()).to_contain_text("ruled it on topic")
    assert overall(1) > 0
    press(page, "Mark off topic")
    expect(page.locator("#answer-5")).to_contain_text("Off topic: no marks")
    assert "Test Speaker" not in server.log
