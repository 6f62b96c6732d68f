"""What a home link asks, and what it shows to whom."""

import json
from datetime import date
from io import BytesIO
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from django.test import Client
from django.urls import reverse

from tests.clinic import (
    make_draft,
    make_member,
    make_patient,
    make_session,
    make_tap_count,
    sign,
    speech,
)
from tests.inbox import ago, make_home_link, rate_days, send_rating, with_code
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.history.models import DailyRating, Topic
from webapp.portal.models import Device, Link
from webapp.privacy.erasure import erase
from webapp.therapy import case_note
from webapp.triage import alerts
from webapp.triage.models import Alert

WEEK = "Your week"


def home(client, link):
    return text_of(client.get(link.url("family"), follow=True))


def stored():
    return list(DailyRating.objects.values_list("date", "topic", "scale", "value", "comment"))


@pytest.mark.parametrize(
    ("rater", "words"), [("parent", "your child"), ("patient", "did you feel")]
)
def test_it_asks_what_was_chosen_of_whoever_uses_it(client, team, rater, words):
    link = make_home_link(team, rater=rater, topics=["confidence", "practice"], scale="1-10")
    asked = text_of(client.get(link.url("family_rating")))
    assert words in asked
    assert ("child" in asked) == (rater == "parent")
    assert "Choose an answer, or write" in text_of(send_rating(link, severity=4))
    assert "valid choice" in text_of(send_rating(link, confidence=0))
    send_rating(link, confidence=10, practice=0, comment="A good\r\nday")
    assert stored() == [
        (ago(0), "confidence", "1-10", 10, "A good day"),
        (ago(0), "practice", "", 0, ""),
    ]


def test_the_code_opens_the_week_and_a_missed_day(team):
    link = make_home_link(team)
    rate_days(link, 8, 1, None, None, None, None, None, 4)
    phone, day = with_code(link), f"{link.url('family_rating')}?day="
    assert "2.5 on average" in home(phone, link)
    open_form(phone, f"{day}{ago(3)}").send(severity=0, comment="At the beach")
    assert "Severity 0 At the beach Not read yet" in home(phone, link)
    alerts.mark_read(Alert.objects.all(), by=team.admin)
    assert "At the beach Read at the clinic" in home(phone, link)
    assert open_form(phone, f"{day}{ago(6)}").values["severity"] == "1"
    for days_ago in (7, -1):
        assert "Choose one of these" in text_of(send_rating(link, phone, days_ago, severity=2))


def test_a_day_that_passes_while_its_page_is_open_loses_no_words(team, clock):
    link = make_home_link(team)
    left_open = open_form(with_code(link), f"{link.url('family_rating')}?day={ago(6)}")
    clock.advance(days=1)
    page = text_of(left_open.send(severity=3, comment="Please call"))
    assert "That day has passed" in page
    assert "Please call" in page


def test_the_address_alone_shows_nothing_and_still_takes_a_rating(client, team):
    link = make_home_link(team, shares_goals=True, shares_progress=True)
    link.patient.goals.create(date=ago(9), text="Secretgoal", added_by=team.clinician)
    sign(make_draft(make_session(team, link.patient), speech(100, repeated=7)))
    send_rating(link, with_code(link), severity=6, comment="Secretnote")
    day = f"{link.url('family_rating')}?day={ago(0)}"
    shown = home(client, link) + text_of(client.get(day))
    assert not [each for each in ("Secret", WEEK, "7.0", "Severity") if each in shown]
    assert "severity" not in open_form(client, day).values
    assert "has arrived" in text_of(send_rating(link, days_ago=1, severity=2))
    assert "Choose one of these" in text_of(send_rating(link, days_ago=2, severity=2))


def test_a_link_with_no_code_opens_to_none(client, team):
    link = make_home_link(team)
    Link.objects.update(code_hash="")
    page = text_of(client.post(link.url("family_code"), {"code": link.code}, follow=True))
    assert "Give a rating" in page
    assert "code" not in page
    assert WEEK not in page


def test_five_wrong_codes_pause_the_right_one_on_every_device(team, clock):
    link = make_home_link(team)
    phone, wrong = with_code(link), "0" * 8 if link.code != "0000 0000" else "1" * 8
    for _ in range(4):
        assert WEEK not in home(with_code(link, wrong), link)
    assert "too many tries" in text_of(
        open_form(Client(), link.url("family_code")).send(code=link.code)
    )
    assert WEEK in home(phone, link)
    clock.advance(minutes=16)
    assert WEEK in home(with_code(link, link.code.replace(" ", "-")), link)


def test_a_device_is_remembered_for_one_link_until_it_is_forgotten(team, as_clinician):
    link, other = make_home_link(team), make_home_link(team)
    phone, tablet = with_code(link), with_code(link)
    assert WEEK not in home(phone, other)
    assert "remembered on 2 devices" in text_of(as_clinician.get(link.patient.get_absolute_url()))
    tablet.post(link.url("family_forget"))
    assert [WEEK in home(each, link) for each in (phone, tablet)] == [True, False]

    renewed = as_clinician.post(reverse("renew_home_code", args=[link.pk]))
    assert [WEEK in home(each, link) for each in (phone, with_code(link))] == [False, False]
    assert WEEK in home(with_code(link, renewed.context["link"].code), link)


def test_the_code_is_in_no_email(team, as_clinician, settings, mailoutbox):
    settings.HEARKEN_SENDS_EMAIL = True
    form = open_form(as_clinician, reverse("home_link", args=[make_patient(team).pk]))
    made = form.send(email="parent@home.example")
    assert made.context["link"].code in text_of(made)
    assert made.context["link"].code not in mailoutbox[0].body


def test_the_week_has_nobody_elses_ratings_or_words(team):
    link = make_home_link(team)
    send_rating(
        make_home_link(team, link.patient), severity=1, comment="Secret of the other parent"
    )
    send_rating(make_home_link(team, link.patient, rater="patient"), severity=8, comment="Secret")
    typed = {"date": ago(1), "scale": "0-9", "comment": "Secret", "added_by": team.clinician}
    link.patient.daily_ratings.create(rater="clinician", value=9, **typed)
    link.patient.daily_ratings.create(rater="parent", value=2, **typed)
    page = home(with_code(link), link)
    assert "1.5 on average" in page
    assert "Secret" not in page


def test_goals_and_signed_results_show_once_shared_and_drafts_never(team, as_clinician):
    link = make_home_link(team)
    patient, phone = link.patient, with_code(link)
    for text, status in (("Order a meal", "open"), ("Secretgoal", "set_aside")):
        patient.goals.create(date=ago(9), text=text, status=status, added_by=team.clinician)
    session = make_session(team, patient, notes="Secretnote")
    sign(make_draft(session, speech(100, repeated=7)))
    make_draft(session, speech(100, repeated=31), text="another")
    later = make_session(team, patient, date=date(2024, 7, 1))
    make_draft(later, speech(100, repeated=23))
    make_tap_count(later, 100, 19)
    assert not [each for each in ("Order a meal", "in 100") if each in home(phone, link)]

    change = open_form(as_clinician, reverse("change_home_link", args=[link.pk]))
    change.send(shares_goals="on", shares_progress="on", severity=None, ease="on")
    page = home(phone, link)
    assert "Order a meal" in page
    assert "Conversation 1 Jun 2024 7.0 in 100 When your clinician asks" in page
    assert "Secret" not in page
    link.refresh_from_db()
    assert link.asked == [Topic.EASE]


def test_a_persons_export_and_erasure_reach_their_comments_and_devices(team, as_admin):
    link = make_home_link(team)
    send_rating(link, with_code(link), comment="Please call")
    export = as_admin.get(reverse("export_person", args=[link.patient_id]))
    archive = ZipFile(BytesIO(b"".join(export.streaming_content)))

    def records(name):
        return json.loads(archive.read(f"hearken-record/records/{name}.json"))

    assert [row["text"] for row in records("triage.alert")] == ["Please call"]
    assert len(records("portal.device")) == 1
    assert "code_hash" not in records("triage.familylink")[0]
    erase(link.patient)
    assert (Alert.objects.count(), Device.objects.count()) == (0, 0)


def test_a_session_shows_every_comment_of_its_week_once(team, as_clinician):
    link = make_home_link(team)
    send_rating(link, days_ago=1, comment="With no rating")
    for words in ("Said first", "Said later"):
        send_rating(link, days_ago=1, severity=3, comment=words)
    session = make_session(team, link.patient, date=ago(0))
    page = BeautifulSoup(as_clinician.get(session.get_absolute_url()).text, "html.parser")
    shown = [each.find_all("span")[1].text for each in page.select(".comments li")]
    assert shown == ["“With no rating”", "“Said first”", "“Said later”"]
    noted = case_note.of_visit(session, team.clinician).subjective
    assert [line.split(": ")[1] for line in noted if "“" in line] == shown


def test_a_rating_is_not_stored_on_another_scale_than_its_page_showed(team):
    link = make_home_link(team)
    opened = open_form(Client(), link.url("family_rating"))
    link.patient.family_links.update(scale="1-10")
    refused = opened.send(severity="1")
    assert not link.patient.daily_ratings.exists()
    assert "changed the scale" in refused.text
    assert 'name="scale" value="1-10"' in refused.text


def test_a_new_link_starts_on_the_scale_and_rater_of_the_record(team, as_clinician):
    patient = make_patient(team, birth_date=ago(12 * 366))
    patient.daily_ratings.create(date=ago(1), rater="patient", scale="1-10", value=2)
    values = open_form(as_clinician, reverse("home_link", args=[patient.pk])).values
    assert (values["scale"], values["rater"]) == ("1-10", "patient")


def test_a_students_rating_of_a_goal_is_not_shown_at_home(team):
    link = make_home_link(team, shares_goals=True)
    goal = link.patient.goals.create(date=ago(9), text="Order a meal", added_by=team.clinician)
    goal.ratings.create(date=ago(8), value=3, added_by=team.clinician)
    goal.ratings.create(date=ago(1), value=9, added_by=make_member(team, "s", is_student=True))
    assert "3 out of 10" in home(with_code(link), link)
