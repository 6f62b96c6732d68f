"""A preschooler's weekly visit, and an adult's goals and scores."""

import json
import subprocess
import sys
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.e2e.steps import choose, follow, inspect, press
from tests.server import ADMIN, CHECKOUT, Server

pytestmark = pytest.mark.e2e

SEED = """
import django, json; django.setup()
from django.core.management import call_command
call_command("migrate", verbosity=0)
from django.utils import timezone
from tests.clinic import *
from tests.therapy import *
team, today = make_team("clinic.example"), timezone.localdate()
ago, by = lambda weeks: today - timedelta(weeks=weeks), {"added_by": team.admin}
child = make_patient(team, birth_date=ago(220), status="therapy", clinician=team.admin)
weeks = [[5, 6, 5, 4, None, 5, 4], [3, 4, 2, 3, 2, 2, 1], [0, 1, 0, 1, 0, 1, 0], [0] * 6 + [1]]
for back, week in zip([4, 3, 2, 1], weeks):
    visit = make_session(team, child, date=ago(back), clinician=team.admin)
    rate_week(child, eve_of(visit.date), week)
    child.daily_ratings.create(
        session=visit, date=visit.date, rater="clinician", scale="0-9", value=week[-1], **by
    )
child.daily_ratings.create(
    date=ago(1), rater="parent", scale="0-9", value=1, comment="Tired after a party"
)
adult = make_patient(team, "Test Adult", birth_date=date(1990, 1, 1), status="therapy")
goal = adult.goals.create(date=ago(8), text="Lead the weekly team meeting", **by)
for back, value, place in [(8, 2, "clinic"), (4, 3, "call")]:
    goal.ratings.create(date=ago(back), value=value, **by)
    visit = make_session(team, adult, date=ago(back), clinician=team.admin)
    sign(make_draft(visit, speech(300, repeated=back * 3), place=place))
for back in (0, 1):
    last, own = eve_of(ago(back)), {"rater": "patient"}
    rate_week(adult, last, [4, 5, None, 6, 5, 7, 8 - back], topic="ease", scale="0-10", **own)
    rate_week(adult, last, [1, 0, None, 1, 1, back, 1], topic="practice", scale="", **own)
waiting = make_patient(team, "Test Waiting", status="waiting", waiting_since=ago(6))
waiting.referrals.create(
    answered=["about"], onset="early", concern="very", remarks="He has begun to give up on words."
)
misfiled = make_draft(make_session(team, waiting, notes="Spoke of work."), speech(20))
records = {"child": child, "adult": adult, "waiting": waiting, "misfiled": misfiled}
print(json.dumps({name: record.get_absolute_url() for name, record in records.items()}))
"""


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    folder = tmp_path_factory.mktemp("therapy")
    server = Server(folder)
    environment = {"DJANGO_SETTINGS_MODULE": "webapp.settings", "HEARKEN_DATA_DIR": server.data}
    seeded = subprocess.check_output([sys.executable, "-c", SEED], cwd=CHECKOUT, env=environment)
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
    follow(page, "Settings")
    follow(page, "Programmes and questionnaires")
    return urls


def test_a_weekly_visit_takes_a_paper_week_and_leads_to_maintenance(page, urls):
    follow(page, "Add a programme")
    page.get_by_label("Name").fill("Lidcombe")
    page.get_by_label("It runs on daily severity ratings").check()
    inspect(page, "programme")
    press(page, "Save")
    page.goto(urls["child"])
    follow(page, "Change status or clinician")
    page.get_by_label("Programme").select_option(label="Lidcombe")
    page.locator("main form .button").first.click()
    expect(page.get_by_text("2 of 3 sessions running")).to_be_visible()
    inspect(page, "preschooler")

    press(page, "Today’s session")
    page.locator(".days .cell").nth(1).click()
    # The other six days, and then the clinician's own rating.
    for rating in "001000":
        page.keyboard.press(rating)
        page.keyboard.press("Tab")
    page.keyboard.type("1\n")
    expect(page.get_by_text("Mean 0.3 over 7 days", exact=True)).to_be_visible()
    expect(page.get_by_text("Criteria met")).to_be_visible()
    inspect(page, "visit")
    page.get_by_label("Status").select_option("maintenance")
    press(page, "In 2 weeks")
    expect(page.get_by_role("button", name="Save the session first")).to_be_disabled()
    press(page, "Save session")
    expect(page.get_by_text("Next on the schedule, after 2 weeks")).to_be_visible()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy")
    note = page.evaluate("navigator.clipboard.readText()")
    assert "1, 0, 0, 1, 0, 0, 0; mean 0.3" in note
    assert "Tired after a party" in note
    assert "3 of 3 sessions running. Maintenance began" in note
    assert "Next due" in note
    inspect(page, "visit-in-maintenance")

    page.goto(urls["child"])
    follow(page, "Enter a week")
    inspect(page, "week")
    page.goto(urls["child"])
    follow(page, "Every rating")
    inspect(page, "entries")
    follow(page, "Correct entry 2")
    inspect(page, "correct-rating")


def test_an_adults_visit_rates_goals_and_takes_a_score(page, urls):
    follow(page, "Add a questionnaire")
    page.get_by_label("Name").fill("Test impact scale")
    page.get_by_label("Lowest score").fill("20")
    page.get_by_label("Highest score").fill("100")
    page.get_by_label("Lower is better").check()
    inspect(page, "questionnaire")
    press(page, "Save")
    inspect(page, "therapy-settings")
    page.goto(urls["adult"])
    choose(page, "Add", "A %SS counted elsewhere")
    page.get_by_label("Date").fill(str(date.today() - timedelta(weeks=20)))
    page.get_by_label("Conversation").check()
    page.get_by_label("%SS").fill("11.5")
    inspect(page, "outside-count")
    press(page, "Save")
    choose(page, "Add", "A questionnaire’s score")
    page.get_by_label("Date").fill(str(date.today() - timedelta(weeks=8)))
    page.get_by_label("Questionnaire or scale").select_option(index=1)
    page.get_by_label("Score").fill("74")
    press(page, "Save")

    press(page, "Today’s session")
    page.get_by_label("Lead the weekly team meeting").fill("6")
    page.get_by_label("Notes").fill("Chaired Tuesday’s meeting.")
    press(page, "Save and add a score")
    page.get_by_label("Questionnaire or scale").select_option(index=1)
    page.get_by_label("Score").fill("58")
    press(page, "Save")
    press(page, "Save and add a goal")
    page.get_by_label("Goal").fill("Answer the phone at work")
    press(page, "Save")
    note = page.locator("#case-note").input_value()
    assert "6 of 10, from 3" in note
    assert "Test impact scale: 58" in note
    inspect(page, "adults-visit")

    page.goto(urls["adult"])
    expect(page.locator("h2.part").first).to_have_text("Goals")
    page.get_by_text("The same figures as a table").click()
    page.get_by_text("More", exact=True).click()
    inspect(page, "adult")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Delete this patient")).to_be_hidden()


def test_a_misfiled_session_moves_and_leaves_a_waiting_childs_referral(page, urls):
    page.goto(urls["misfiled"])
    follow(page, "Move")
    follow(page, "Test Adult")
    page.get_by_label("Move the whole session").check()
    page.get_by_label("Reason").fill("The wrong record was open")
    inspect(page, "move-session")
    press(page, "Move it")
    follow(page, "Session of 1 Jun 2024")
    expect(page.get_by_label("Notes")).to_have_value("Spoke of work.")
    inspect(page, "session-with-sample")
    page.goto(urls["waiting"])
    expect(page.locator("h2.part").first).to_contain_text("Referred on")
    inspect(page, "waiting-child")
