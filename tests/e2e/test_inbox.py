"""A parent's week on a phone, and a clinician's inbox on Monday morning."""

from datetime import date

import pytest
from playwright.sync_api import expect

from tests.e2e.conftest import watched_page
from tests.e2e.steps import PHONE, add_patient, follow, inspect, open_inbox, press, set_up

pytestmark = pytest.mark.e2e

THE_REST_OF_THE_CLINIC = """
from datetime import timedelta
from django.utils import timezone
from tests.clinic import Team, make_draft, make_member, make_patient, make_session, sign, speech
from tests.inbox import ago, make_home_link
from tests.referrals import make_referral
from webapp.accounts.models import User
from webapp.patients.models import Patient
from webapp.triage.models import FamilyLink

admin, child = User.objects.get(), Patient.objects.get()
team = Team(admin.clinic, admin, admin, admin)
child.contacts.create(name="Test Parent", relation="mother", phone="01632 960001")
goal = child.goals.create(date=ago(30), text="Join in at circle time", added_by=admin)
goal.ratings.create(date=ago(7), value=6, added_by=admin)
for days, repeated in ((60, 24), (14, 11)):
    sign(make_draft(make_session(team, child, date=ago(days)), speech(300, repeated=repeated)))
make_draft(make_session(team, child, date=ago(2)), speech(300, repeated=30))
quiet = make_home_link(team, make_patient(team, "Test Quiet"))
FamilyLink.objects.filter(pk=quiet.pk).update(created_at=timezone.now() - timedelta(days=9))
make_patient(team, "Test Overdue", due_on=ago(5), status="therapy")
make_patient(team, "Test Colleagues", due_on=ago(2), clinician=make_member(team, "colleague"))
make_referral(team, "Test Urgent", serious_distress="yes", days_ago=1)
make_referral(team, "Test Referred", days_ago=6)
"""


def answer(phone, question, value):
    phone.get_by_role("group", name=question).get_by_label(value, exact=True).check()


def test_a_parents_bad_day_reaches_the_clinician(server, browser, page):
    set_up(page, server.start("--no-worker"))
    add_patient(page, "Test Child", date(date.today().year - 4, 1, 1))
    server.python(THE_REST_OF_THE_CLINIC)
    follow(page, "Make a link for home")
    for choice in ("Ease of speaking", "Practice done", "Goals, with", "Progress in"):
        page.get_by_label(choice).check()
    inspect(page, "home-link-form")
    press(page, "Make the link")
    inspect(page, "home-link-made")
    link, code = page.get_by_label("Link", exact=True).input_value(), page.inner_text(".link-code")

    with watched_page(browser, viewport=PHONE, has_touch=True) as phone:
        phone.goto(link)
        phone.get_by_label("I agree to this").check()
        answer(phone, "May we use", "No")
        phone.get_by_label("Your full name").fill("Test Parent")
        press(phone, "Continue")
        inspect(phone, "home-without-code")
        follow(phone, "Enter your code")
        phone.get_by_label("Your code").fill(code[:4])
        press(phone, "Continue")
        expect(phone.get_by_text("The code has 8 digits")).to_be_visible()
        inspect(phone, "home-code")
        phone.get_by_label("Your code").fill(code)
        phone.get_by_role("button", name="Continue").dblclick()

        for _ in range(2):
            phone.get_by_role("link", name="Fill in").last.click()
            answer(phone, "How much did your child stutter", "2")
            press(phone, "Send")
        follow(phone, "Rate today")
        answer(phone, "How much did your child stutter", "7")
        answer(phone, "How easy", "3")
        answer(phone, "practise", "No")
        phone.get_by_label("Comment").fill("Much worse, please call")
        inspect(phone, "home-rating")
        press(phone, "Send")
        expect(phone.get_by_text("Not read yet")).to_be_visible()
        expect(phone.get_by_text("Join in at circle time")).to_be_visible()
        inspect(phone, "home-week")

        open_inbox(page)
        expect(page.get_by_text("Severity 7, up from a usual 2")).to_be_visible()
        expect(page.get_by_text("Test Colleagues")).to_have_count(0)
        inspect(page, "inbox-mine")
        follow(page, "Everyone’s")
        expect(page.get_by_text("Test Colleagues")).to_be_visible()
        press(page, "Followed up")
        expect(page.get_by_text("Test Quiet")).to_have_count(0)
        page.get_by_role("region", name="Families wrote").get_by_role("button").dblclick()
        expect(page.get_by_text("Marked as read")).to_be_visible()
        follow(page, "Test Child")
        inspect(page, "patient-unread")
        phone.reload()
        expect(phone.get_by_text("Read at the clinic")).to_be_visible()

        press(page, "New code")
        inspect(page, "home-new-code")
        phone.reload()
        expect(phone.get_by_role("link", name="Enter your code")).to_be_visible()
        assert "Much worse" not in phone.inner_text("main")
