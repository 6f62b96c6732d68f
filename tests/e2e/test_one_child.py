"""One child, from their family's referral to discharge. Every record is made in the browser."""

import os
import re
from datetime import date
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.conftest import watched_page
from tests.e2e.steps import PHONE, follow, look_at, press, set_up
from tests.e2e.test_triage import agree, answer_questions, heading, shared_link
from tests.reports import pages_of
from tests.server import ADMIN

pytestmark = pytest.mark.e2e

CHILD = "Robin Test"
# Ten syllables each.
STUTTERED = "The b-b-big dog ran to the park with a ball. "
SMOOTH = "We saw a red bus on the way to school. "
WORRY = "Much worse, please call"
# Each ends on the eve of a session.
WEEKS = [[2, 2, 3, 2, 2, 3, 7], [1, 0, 1, 0, 0, 1, 0], [0, 0, 1, 0, 0, 0, 0]]


def sees(page, words):
    expect(page.locator("main")).to_contain_text(words)


@pytest.fixture
def a_morning_after(server, page, tmp_path):
    """Lets days pass at the server, and signs the clinician in."""
    ahead = tmp_path / "days"
    ahead.write_text("0", "utf-8")
    path = [str(Path(__file__).parent / "calendar"), *filter(None, [os.environ.get("PYTHONPATH")])]
    server.variables |= {"PYTHONPATH": os.pathsep.join(path), "DAYS_AHEAD": str(ahead)}

    def morning(days):
        ahead.write_text(str(int(ahead.read_text("utf-8")) + days), "utf-8")
        page.context.clear_cookies()
        page.goto(server.url)
        page.get_by_label("Email").fill(ADMIN["email"])
        page.get_by_label("Password").fill(ADMIN["password"])
        press(page, "Sign in")
        heading(page, "Inbox")

    return morning


def test_one_child_goes_from_referral_to_discharge(server, a_morning_after, browser, page):
    set_up(page, server.start())
    add_programme(page)
    with watched_page(browser, viewport=PHONE, has_touch=True) as phone:
        refer(page, phone)
        a_morning_after(2)
        triage(page)
        a_morning_after(12)
        take_from_the_waiting_list(page)
        assess(page)
        begin_therapy(page, phone)
        for number, week in enumerate(WEEKS):
            a_morning_after(6)
            rate_at_home(phone, week, WORRY * (number == 0))
            a_morning_after(1)
            if number == 0:
                read_the_worry(page, phone)
            hold_session(page, rating=week[-1])
            sees(page, f"Mean {sum(week) / 7:.1f} over 7 days")
            sees(page, f"{number} of 2 sessions running")
        begin_maintenance(page)
        a_morning_after(15)
        discharge(page)
        a_morning_after(30)
        sees(page, "Nothing waits for you")
        read_the_outcomes(page)


def add_programme(page):
    follow(page, "Settings")
    look_at(page, "child-settings")
    follow(page, "Programmes and questionnaires")
    follow(page, "Add a programme")
    page.get_by_label("Name").fill("Preschool")
    page.get_by_label("It runs on daily severity ratings").check()
    page.get_by_label("Sessions running").fill("2")
    press(page, "Save")


def refer(page, phone):
    follow(page, "Triage")
    follow(page, "Invite a family")
    page.get_by_label("Who is being referred").fill("Robin")
    press(page, "Make the link")
    phone.goto(shared_link(page))
    agree(phone)
    answer_questions(phone, CHILD, f"{date.today().year - 5}-10-01")
    follow(phone, "Go on without the check")
    for _ in range(2):
        follow(phone, "Skip this one")
    press(phone, "Finish without a recording")
    sees(phone, "What happens next")


def triage(page):
    look_at(page, "child-inbox-referral")
    follow(page, CHILD)
    look_at(page, "child-referral")
    follow(page, "Decide")
    page.get_by_label("Assess soon").check()
    press(page, "Save decision")
    sees(page, "They are on the waiting list")


def take_from_the_waiting_list(page):
    follow(page, "Patients")
    page.get_by_role("link", name="Waiting list").click()
    expect(page.get_by_role("row", name=CHILD)).to_contain_text("Soon", ignore_case=True)
    look_at(page, "child-waiting-list")
    follow(page, CHILD)
    look_at(page, "child-waiting")
    press(page, "Start assessment")
    sees(page, "In assessment")
    press(page, "Today’s session")
    look_at(page, "child-first-session")


def count(page, stutters):
    """Of 400 syllables."""
    follow(page, "Add a sample")
    page.get_by_label("Or type or paste").fill(STUTTERED * stutters + SMOOTH * (40 - stutters))
    press(page, "Analyse")
    sees(page, "Unreviewed draft")
    look_at(page, "child-draft")
    follow(page, "Review")
    page.get_by_role("link", name="Sign off").click()
    page.get_by_label("unchecked").check()
    look_at(page, "child-sign")


def report_text(page, name):
    look_at(page, f"child-{name}")
    with page.expect_download() as download:
        press(page, "Download the PDF")
    return " ".join(pages_of(Path(download.value.path()).read_bytes(), f"child-{name}"))


def assess(page):
    count(page, stutters=32)
    press(page, "Sign only the counts, and write a full report")
    expect(page.locator("[name=history]")).to_have_value(re.compile("in the family has stuttered"))
    page.get_by_label("Beginning stuttering").check()
    page.locator("[name=recommendations]").fill("Weekly sessions with a parent.")
    look_at(page, "child-write")
    press(page, "Save and read it through")
    press(page, f"Sign as {ADMIN['name']}")
    heading(page, "Signed")
    text = report_text(page, "report")
    for words in (CHILD, "about 8 in every 100", "beginning stuttering", "Weekly sessions"):
        assert words in text
    assert "DRAFT" not in text


def begin_therapy(page, phone):
    follow(page, CHILD)
    look_at(page, "child-assessed")
    follow(page, "Change status or clinician")
    page.get_by_label("Status", exact=True).select_option("therapy")
    page.get_by_label("Programme").select_option(label="Preschool")
    page.locator("main form .button").first.click()
    follow(page, "Make a link for home")
    press(page, "Make the link")
    phone.goto(shared_link(page))
    follow(phone, "Enter your code")
    phone.get_by_label("Your code").fill(page.inner_text(".link-code"))
    press(phone, "Continue")
    sees(phone, "Rate today")


def rate_at_home(phone, week, comment):
    phone.reload()
    for day, value in enumerate(week, 1):
        if day < len(week):
            phone.get_by_role("link", name="Fill in").last.click()
        else:
            follow(phone, "Rate today")
            phone.get_by_label("Comment").fill(comment)
        phone.get_by_label(str(value), exact=True).check()
        with phone.expect_navigation():
            press(phone, "Send")


def read_the_worry(page, phone):
    sees(page, "Severity 7, up from a usual 2")
    wrote = page.get_by_role("region", name="Families wrote")
    expect(wrote).to_contain_text(WORRY)
    look_at(page, "child-inbox-worry")
    sees(phone, "Not read yet")
    wrote.get_by_role("button").click()
    sees(page, "Marked as read")
    page.get_by_role("button", name="Mark as read").click()
    sees(page, "Nothing waits for you")
    phone.reload()
    sees(phone, "Read at the clinic")
    look_at(phone, "child-home")


def hold_session(page, rating):
    follow(page, "Patients")
    follow(page, CHILD)
    press(page, "Today’s session")
    page.get_by_label("Your severity rating").fill(str(rating))
    press(page, "In 1 week")
    press(page, "Save session")
    sees(page, "The session is saved")


def begin_maintenance(page):
    sees(page, "Criteria met")
    look_at(page, "child-criteria-met")
    page.get_by_label("Status").select_option("maintenance")
    press(page, "In 2 weeks")
    press(page, "Save session")
    sees(page, "Next on the schedule, after 2 weeks")


def discharge(page):
    expect(page.get_by_role("region", name="Overdue")).to_contain_text(CHILD)
    look_at(page, "child-inbox-overdue")
    follow(page, CHILD)
    look_at(page, "child-maintenance")
    press(page, "Today’s session")
    session = page.url
    count(page, stutters=2)
    press(page, f"Sign as {ADMIN['name']}")
    look_at(page, "child-signed")
    page.goto(session)
    page.get_by_label("Your severity rating").fill("0")
    page.get_by_label("Status").select_option("discharged")
    press(page, "Save session")
    sees(page, "The session is saved")
    sees(page, "until discharge")
    look_at(page, "child-last-session")
    follow(page, CHILD)
    look_at(page, "child-discharged")
    follow(page, "Make a discharge report")
    follow(page, "Open the discharge report")
    text = report_text(page, "discharge-report")
    for words in ("Discharge report", "about 8 in every 100", "fewer than 1 in every 100"):
        assert words in text
    assert "DRAFT" not in text


def read_the_outcomes(page):
    follow(page, "Service")
    look_at(page, "child-service")
    follow(page, "Outcomes")
    row = page.get_by_role("region", name="%SS").get_by_role("row", name="Preschool")
    expect(row.get_by_role("cell")).to_have_text(["1", "8.0", "0.5", "−7.5", "1", "0", "0"])
    look_at(page, "child-outcomes")
