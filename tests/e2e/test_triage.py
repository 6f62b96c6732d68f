"""A family on a phone and a clinician at a desk, through the real server."""

import hashlib
import re
from datetime import date

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.e2e.steps import (
    add_patient,
    double_tap,
    follow,
    inspect,
    open_inbox,
    press,
    set_up,
    wait_for_draft,
)
from tests.media import babble, corpus_rows, corpus_samples, joined, silence, write_media
from tests.server import MODELS_PATIENCE_SECONDS, wait_until
from tests.shared import needs_shared
from webapp.portal.uploads import PART_BYTES

pytestmark = pytest.mark.e2e


def heading(page, name):
    expect(page.get_by_role("heading", level=1)).to_contain_text(name)


def shared_link(page):
    return page.get_by_label("Link", exact=True).input_value()


def choose(page, question, answer):
    page.get_by_role("group", name=question).get_by_label(answer).check()


def agree(phone):
    phone.get_by_label("I agree to this").check()
    choose(phone, "May we use", "No")
    phone.get_by_label("Your full name").fill("Test Parent")
    press(phone, "Continue")


def answer_questions(phone, name, born, *, distress="No", look=lambda step: None):
    pages = {
        "Who is this about": {"Who will be speaking": "My child", "full name": name},
        "How can we reach you": {"Your email": "parent@home.example"},
        "Age and sex": {"date of birth": born, "Their sex": "Male"},
        "Languages": {"Which languages": "English"},
        "When the stuttering began": {
            "How old": "Older than 3½",
            "suddenly": "No",
            "How long": "6 months or more, and it is the same",
        },
        "Family and other speech": {"anyone in their family": "Yes", "Apart from": "No"},
        "Health and feelings": {"Did any of these": "No", "serious distress": distress},
        "How much it matters": {"How worried": "Quite a lot", "daily life": "A little"},
    }
    for title, answers in pages.items():
        heading(phone, title)
        for question, answer in answers.items():
            if phone.get_by_role("group", name=question).count():
                choose(phone, question, re.compile(rf"^\s*{answer}(?!\w)"))
            else:
                phone.get_by_label(question).fill(answer)
        look(title)
        press(phone, "Continue")


def record(phone, seconds):
    press(phone, "Start recording")
    phone.wait_for_function(
        "(seconds) => document.querySelector('[role=timer]').textContent.slice(-2) >= seconds",
        arg=seconds,
    )


def home_link(page, server):
    set_up(page, server.start("--no-worker"))
    add_patient(page, "Test Child", date(date.today().year - 4, 1, 1))
    follow(page, "Make a link for home")
    press(page, "Make the link")
    return shared_link(page)


@needs_shared
@pytest.mark.models
def test_real_speech_goes_from_a_familys_link_to_a_decision(server, page, phone_hearing, tmp_path):
    rows = [row for row in corpus_rows("stuttering") if row["fold"] == "1"]
    clips = [row for row in rows if row["speaker"] == rows[0]["speaker"]][:8]
    speech = joined(*(corpus_samples("stuttering", row) for row in clips))
    phone = phone_hearing(write_media(tmp_path / "speech.wav", speech))

    set_up(page, server.start(preload=True))
    follow(page, "Triage")
    follow(page, "Invite a family")
    page.get_by_label("Who is being referred").fill("Sam")
    press(page, "Make the link")
    phone.goto(shared_link(page))
    agree(phone)
    answer_questions(phone, "Sam Test", f"{date.today().year - 17}-01-01")
    press(phone, "Check the microphone")
    expect(phone.get_by_text("We can hear you")).to_be_visible()
    follow(phone, "Continue")
    heading(phone, "Talk about a topic")
    record(phone, 20)
    press(phone, "Stop")
    press(phone, "Send")
    expect(phone.get_by_text("That was quite short")).to_be_visible()
    choose(phone, "How was the speech", "Less stuttering")
    press(phone, "Continue")
    follow(phone, "Skip this one")
    press(phone, "Finish")
    expect(phone.get_by_text("What happens next")).to_be_visible()

    follow(page, "Go to the referral")
    follow(page, "From home: Talk about a topic")
    wait_for_draft(page, MODELS_PATIENCE_SECONDS)
    # The shipped models have learnt from this speaker: this checks the path, and is no score.
    heard = set(
        re.findall(r"[a-z]+", " ".join(page.locator("[data-word]").all_inner_texts()).lower())
    )
    said = {word for row in clips[:5] for word in row["verbatim"].split()}
    assert len(said & heard) > len(said) / 2, (said, heard)

    page.goto(f"{server.url}/referrals/")
    row = page.get_by_role("row", name="Sam Test")
    for words in ("%SS", "Draft", "Family history", "Less stuttering than usual"):
        expect(row).to_contain_text(words)
    inspect(page, "triage-queue")
    press(page, "Claim Sam Test")
    inspect(page, "triage-referral")
    follow(page, "Decide")
    page.get_by_label("Assess soon").check()
    page.get_by_label("Message to the family").fill("We would like to meet Sam next week.")
    inspect(page, "triage-decide")
    press(page, "Save decision")
    phone.goto(shared_link(page))
    press(phone, "Read the message")
    expect(phone.get_by_text("meet Sam next week")).to_be_visible()
    inspect(phone, "family-message")
    follow(page, "Patients")
    follow(page, "Sam Test")
    expect(page.get_by_text("Assess soon")).to_be_visible()
    inspect(page, "triage-patient")


def test_a_stranger_refers_from_the_public_page(server, page, phone_hearing, tmp_path):
    phone = phone_hearing(write_media(tmp_path / "muted.wav", silence(5)))
    set_up(page, server.start("--no-worker"))
    follow(page, "Settings")
    follow(page, "See the settings for referrals")
    page.get_by_label("Open a public referral page").check()
    press(page, "Save settings")
    inspect(page, "triage-settings")

    phone.goto(shared_link(page))
    press(phone, "Continue")
    inspect(phone, "family-consent")
    agree(phone)

    def look(title):
        if title.startswith(("Age", "Health")):
            inspect(phone, f"family-{title.split()[0].lower()}")

    answer_questions(phone, "Ada Test", f"{date.today().year - 9}-01-01", distress="Yes", look=look)
    press(phone, "Check the microphone")
    expect(phone.get_by_text("We cannot hear anything")).to_be_visible()
    inspect(phone, "family-microphone")
    follow(phone, "Go on without the check")
    inspect(phone, "family-picture")
    follow(phone, "Skip this one")
    record(phone, 2)
    expect(phone.get_by_text("Meg had two red boots")).to_be_in_viewport()
    expect(phone.get_by_role("button", name="Stop")).to_be_in_viewport()
    inspect(phone, "family-reading")
    press(phone, "Stop")
    press(phone, "Send")
    heading(phone, "could hardly hear")
    follow(phone, "Go on without it")
    inspect(phone, "family-finish")
    press(phone, "Finish without a recording")
    inspect(phone, "family-receipt")

    page.goto(f"{server.url}/referrals/")
    expect(page.get_by_role("row", name="Ada Test")).to_contain_text("Serious distress")
    inspect(page, "triage-queue-urgent")


def test_a_video_arrives_whole_through_a_dropped_connection_and_a_reload(server, page, tmp_path):
    link = home_link(page, server)
    inspect(page, "triage-share")
    video = write_media(tmp_path / "home.mov", np.tile(babble(2), 70), video="mpeg4")
    assert video.stat().st_size > 4 * PART_BYTES
    page.goto(link)
    agree(page)
    follow(page, "Send a video from home")
    offsets, held = [], []

    def network(route):
        """The answer to the second part is lost, and the fourth part hangs until the reload."""
        offsets.append(int(re.search(r"offset=(\d+)", route.request.url)[1]) // PART_BYTES)
        if offsets == [0, 1]:
            route.fetch()
            page.context.set_offline(True)
            route.abort("connectionreset")
        elif offsets == [0, 1, 2, 3]:
            held.append(route)
        else:
            route.continue_()

    page.route(re.compile("offset="), network)
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a video")
    chooser.value.set_files(video)
    press(page, "Send")
    expect(page.get_by_text("The connection has dropped")).to_be_visible()
    inspect(page, "family-sending")
    page.context.set_offline(False)
    wait_until(lambda: page.wait_for_timeout(50) or held)
    page.reload()
    heading(page, "it has arrived")
    assert offsets == [0, 1, 2, 3, 3, 4], "nothing that had arrived is sent again"
    checksum = hashlib.sha256(video.read_bytes()).hexdigest()
    assert server.query("SELECT sha256 FROM recordings_sample") == [(checksum,)]

    page.goto(f"{link}tasks/video/")
    expect(page.get_by_role("button", name="Choose a video")).to_be_visible()


def test_a_recording_survives_a_reload_and_a_server_restart(server, page, phone_hearing, tmp_path):
    phone = phone_hearing(write_media(tmp_path / "talk.wav", joined(*[babble(1)] * 8)))
    phone.on("dialog", lambda dialog: dialog.accept())
    phone.goto(home_link(page, server))
    agree(phone)
    follow(phone, "Give a rating")
    phone.get_by_label("4", exact=True).check()
    inspect(phone, "family-rating")
    press(phone, "Send")
    inspect(phone, "family-home")

    follow(phone, "Play together")
    record(phone, 1)
    press(phone, "Stop")
    press(phone, "Try again")
    record(phone, 6)
    phone.reload()
    phone.locator("audio").evaluate("(audio) => audio.play()")
    inspect(phone, "family-recorded")
    server.close()
    press(phone, "Send")
    expect(phone.get_by_text("The connection has dropped")).to_be_visible()
    server.start("--no-worker")
    heading(phone, "it has arrived")
    inspect(phone, "family-sent")
    ((duration_ms,),) = server.query("SELECT duration_ms FROM triage_submission")
    assert duration_ms > 3000


def test_nothing_is_lost_to_a_double_tap_a_closed_tab_or_a_new_link(
    server, page, phone_hearing, tmp_path
):
    phone = phone_hearing(write_media(tmp_path / "talk.wav", joined(*[babble(1)] * 8)))
    video = write_media(tmp_path / "home.mov", np.tile(babble(2), 36), video="mpeg4")
    set_up(page, server.start("--no-worker"))
    follow(page, "Triage")
    follow(page, "Invite a family")
    page.get_by_label("Who is being referred").fill("Sam")
    press(page, "Make the link")
    phone.goto(link := shared_link(page))
    agree(phone)
    answer_questions(phone, "Sam Test", f"{date.today().year - 4}-01-01", distress="Yes")

    follow(phone, "Go on without the check")
    double_tap(phone, "Start recording")
    expect(phone.get_by_role("timer")).to_have_text(re.compile("0:(0[3-9]|[1-5])"))
    double_tap(phone, "Stop")
    expect(phone.get_by_text("Not sent yet")).to_be_visible()

    phone.goto(f"{link}tasks/video/")
    held = []
    phone.route(re.compile(f"offset={PART_BYTES}"), lambda route: held.append(route))
    with phone.expect_file_chooser() as chooser:
        press(phone, "Choose a video")
    chooser.value.set_files(video)
    double_tap(phone, "Send")
    assert phone.get_by_role("button", name="Stop sending").is_visible()
    wait_until(lambda: phone.wait_for_timeout(50) or held)
    tab = phone.context.new_page()
    phone.close()

    tab.goto(link)
    expect(tab.get_by_role("link", name="Finish sending")).to_have_count(2)
    press(tab, "Finish without a recording")
    inspect(tab, "family-unsent")
    assert server.query("SELECT finished_at FROM triage_familylink") == [(None,)]

    open_inbox(page)
    inspect(page, "inbox-referral")
    follow(page, "Sam Test")
    follow(page, "Ask for another sample")
    press(page, "Make the link")
    tab.goto(link := shared_link(page))
    follow(tab, "Finish sending “Send a video from home”")
    heading(tab, "it has arrived")
    tab.goto(link)
    follow(tab, "Finish sending “Play together”")
    press(tab, "Send")
    heading(tab, "it has arrived")
    tab.goto(link)
    press(tab, "Finish")
    expect(tab.get_by_text("2 recordings")).to_be_visible()
    inspect(tab, "family-receipt-of-two")
    tab.goto(f"{server.url}/refer/mistyped/")
    inspect(tab, "family-not-found")
