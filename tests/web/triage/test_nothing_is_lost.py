"""What a family gives arrives, or they are told."""

import numpy as np
import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.clinic import make_patient
from tests.media import babble
from tests.referrals import AGREED, answers, born, make_referral, send, send_part, sound_file
from tests.web.pages import text_of
from webapp.history.models import DailyRating
from webapp.recordings.models import Sample
from webapp.triage import casework, inviting
from webapp.triage.models import Decision, Referral, ReferralSettings
from webapp.triage.questions import STEPS

EMERGENCY = "call your local emergency number"


def page(client, url):
    return text_of(client.get(url, follow=True))


def say(client, link, step, **changes):
    return client.post(link.url("family_question", step), answers(**changes), follow=True)


def decide(client, link, **fields):
    return client.post(reverse("decide_referral", args=[link.referral_id]), fields, follow=True)


@pytest.fixture
def answered_up_to(client, team):
    def begin(step):
        link = inviting.invite(team.clinic, name="Sam", email="known@home.example", by=team.admin)
        client.post(link.url("family_consent"), AGREED)
        for each in list(STEPS)[: list(STEPS).index(step)]:
            say(client, link, each)
        return link

    return begin


@pytest.mark.parametrize("decision", Decision)
@pytest.mark.parametrize("sign", ["neurological_signs", "serious_distress"])
def test_an_urgent_sign_given_after_a_decision_comes_first_in_the_queue(
    client, team, as_clinician, answered_up_to, decision, sign
):
    link = answered_up_to("health")
    casework.decide(link.referral, decision, recall_on=born(-1), by=team.clinician)
    assert "Health and feelings" in page(client, link.url("family"))
    assert "How much it matters" in text_of(say(client, link, "health", **{sign: "yes"}))
    shown = page(as_clinician, reverse("triage"))
    assert "1 urgent" in shown
    assert sign.replace("_", " ").capitalize() in shown


def test_an_acceptance_stands_while_a_late_answer_waits_to_be_weighed(
    client, as_clinician, answered_up_to
):
    link = answered_up_to("health")
    decide(as_clinician, link, decision="routine")
    say(client, link, "health", serious_distress="yes")
    assert "Urgent New answers" in page(as_clinician, reverse("triage"))
    assert Referral.objects.get().decision == "routine"
    decide(as_clinician, link, decision="soon", signs_seen="Serious distress")
    say(client, link, "health", serious_distress="yes")
    assert not Referral.objects.get().is_open
    say(client, link, "health", serious_distress="yes", neurological_signs="yes")
    assert Referral.objects.get().is_waiting


def test_a_decision_is_not_saved_over_a_sign_that_its_page_did_not_show(client, team, as_clinician):
    link = make_referral(team)
    say(client, link, "health", neurological_signs="yes")
    refused = decide(as_clinician, link, decision="no_action", reason="Seems mild")
    assert "has just reported this: neurological signs" in text_of(refused)
    assert Referral.objects.get().is_waiting
    shown = {field.name: field.value() or "" for field in refused.context["form"]}
    decide(as_clinician, link, **shown)
    assert "Seems mild" in page(as_clinician, link.referral.get_absolute_url())


def test_details_given_after_joining_reach_the_team_and_leave_the_record_alone(
    client, team, as_clinician, answered_up_to
):
    known, link = make_patient(team, "Secretname", birth_date=None), answered_up_to("age")
    casework.decide(link.referral, Decision.SOON, same_as=known, by=team.clinician)
    assert "Secretname" not in client.get(link.url("family_question", "speaker")).text
    say(client, link, "age", years=30)
    say(client, link, "languages")
    say(client, link, "onset", onset="after_childhood", was_sudden="yes")
    shown = page(as_clinician, link.referral.get_absolute_url())
    assert f"Date of birth: {born(30)}" in shown
    assert "sudden onset after childhood" in shown
    known.refresh_from_db()
    assert (known.name, known.birth_date) == ("Secretname", None)


def test_a_page_left_open_past_finish_still_brings_its_urgent_sign(client, team):
    link = make_referral(team)
    client.post(link.url("family_tasks"))
    say(client, link, "health", serious_distress="yes")
    assert Referral.objects.get().is_urgent


def test_asking_for_another_sample_still_asks_the_unanswered_questions(
    client, team, answered_up_to
):
    first = answered_up_to("health")
    link = inviting.ask_for_sample(first.referral, "", by=team.clinician)
    assert "was not saved" in say(client, first, "health", serious_distress="yes").text
    assert "Health and feelings" in page(client, link.url("family"))
    say(client, link, "health", serious_distress="yes")
    assert "We would like another recording" in text_of(say(client, link, "concern"))
    assert Referral.objects.get().is_urgent


def test_an_answer_out_of_its_turn_is_said_not_to_be_saved(client, answered_up_to):
    assert "was not saved" in text_of(say(client, answered_up_to("age"), "health"))


def test_a_blank_erases_only_what_the_family_was_shown(client, answered_up_to):
    link, phone = answered_up_to("contact"), "0100 000 000"
    say(client, link, "contact", email="", phone=phone)
    assert "known@" not in client.get(link.url("family_question", "contact")).text
    assert Referral.objects.values_list("email", "phone").get() == ("known@home.example", phone)
    say(Client(), link, "contact", email="new@home.example")
    assert Referral.objects.values_list("email", "phone").get() == ("new@home.example", phone)
    assert link.referral.entries.filter(text="It was known@home.example.").exists()
    say(client, link, "contact", email="new@home.example")
    assert Referral.objects.get().phone == ""


@pytest.fixture
def half_sent(team):
    link, video = make_referral(team), sound_file(np.tile(babble(2), 20))
    send_part(link.url("family_upload", "video"), "k", video, 0)
    return link


def test_finish_waits_for_a_half_sent_video_until_the_family_leaves_it_out(
    client, as_clinician, half_sent
):
    assert client.get(half_sent.url("family"), follow=True).context["interrupted"] == {"video"}
    assert "You have finished" not in text_of(client.post(half_sent.url("family_tasks")))
    assert "only partly arrived" in page(as_clinician, reverse("triage"))
    receipt = client.post(half_sent.url("family_tasks"), {"without_unsent": "on"}, follow=True)
    assert "your answers and no recordings" in text_of(receipt)
    assert "a recording left unsent" in page(as_clinician, half_sent.referral.get_absolute_url())


def test_another_video_takes_the_place_of_a_half_sent_one(client, half_sent):
    send(half_sent, activity="video")
    receipt = client.post(half_sent.url("family_tasks"), follow=True)
    assert "your answers and 1 recording " in text_of(receipt)


@pytest.mark.parametrize("ending", ["deleted_at", "voided_at"])
def test_a_file_that_the_clinic_no_longer_has_is_taken_again(team, ending):
    link, video = make_referral(team), sound_file()
    send(link, video, key="same")
    Sample.objects.update(**{ending: timezone.now()})
    for _ in range(2):
        assert "url" in send(link, video, key="same").json()
    assert Sample.objects.get().original.read() == video


def test_a_decision_says_when_nothing_goes_to_the_family(team, as_clinician, settings, mailoutbox):
    settings.HEARKEN_SENDS_EMAIL = True
    link = make_referral(team)
    typed = decide(as_clinician, link, decision="soon", email="other@home.example")
    assert "Write a message to send to that address" in text_of(typed)
    left = decide(as_clinician, link, decision="soon", email=link.referral.email)
    assert "Nothing was sent to the family" in text_of(left)
    assert not mailoutbox


def test_a_day_has_one_rating_from_home_and_a_correction_keeps_its_comment(client, team):
    patient, chosen = (
        make_patient(team),
        {"scale": "0-9", "rater": "parent", "topics": ["severity"]},
    )
    first, second = (inviting.for_home(patient, **chosen, by=team.clinician) for _ in range(2))
    client.post(first.url("family_consent"), AGREED)

    def rate(link, **fields):
        rating = {"date": timezone.localdate(), **fields}
        return client.post(link.url("family_rating"), rating, follow=True)

    thanks = rate(first, severity=3, comment="Tired")
    assert "Your rating has arrived" in text_of(thanks)
    bookmark, _ = thanks.redirect_chain[-1]
    assert "has arrived" not in page(client, bookmark)
    assert "Sent today" in page(client, second.url("family"))
    assert "replaces the earlier one" in text_of(rate(second, severity=5))
    assert DailyRating.objects.values_list("value", "comment").get() == (5, "Tired")


def test_no_dead_end_leaves_a_family_without_the_emergency_line(client, team):
    link, closed = make_referral(team), ReferralSettings.of(team.clinic).get_absolute_url()
    mistyped = [f"{link.url('family')}abou", link.url("family_question", "x"), "/refer/none/"]
    for url in (closed, *mistyped):
        shown = client.get(url, follow=True)
        assert shown.status_code == 404
        assert EMERGENCY in shown.text
        assert "excluded" not in shown.text
    without_cookies = Client(enforce_csrf_checks=True)
    assert EMERGENCY in without_cookies.post(link.url("family_question", "health")).text
