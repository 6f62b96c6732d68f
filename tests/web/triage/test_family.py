"""A family's way from the link to the receipt."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.clinic import export_consents, make_patient, speech
from tests.media import babble, hiss, silence
from tests.referrals import AGREED, answers, born, make_referral, send, send_and_analyse, sound_file
from tests.web.pages import text_of
from webapp.history.models import DailyRating
from webapp.patients.consent import withdraw
from webapp.patients.models import PatientConsent, PatientSession, Use
from webapp.recordings.models import Sample
from webapp.triage import inviting, wordings
from webapp.triage.models import FamilyLink, Referral
from webapp.triage.questions import STEPS


@pytest.fixture
def link(team):
    return inviting.invite(team.clinic, name="Sam", by=team.coordinator)


def page(client, url):
    return text_of(client.get(url, follow=True))


def answer_all(client, link, **changes):
    client.post(link.url("family_consent"), AGREED)
    for step in STEPS:
        assert client.post(link.url("family_question", step), answers(**changes)).status_code == 302


def test_a_family_answers_records_and_gets_a_receipt(client, link):
    assert "not for emergencies" in page(client, link.url("family"))
    answer_all(client, link, name="Sam Test", languages="english and polish")
    assert "Check the microphone" in page(client, link.url("family"))
    after = send(link).json()["url"]
    assert "Look at a picture" in text_of(client.post(after, {"typical": "less"}, follow=True))
    assert "What happens next" in text_of(client.post(link.url("family_tasks"), follow=True))

    referral, sample = Referral.objects.get(), Sample.objects.get()
    assert referral.is_waiting
    assert (referral.patient.name, referral.patient.languages) == (
        "Sam Test",
        ["English", "Polish"],
    )
    assert (sample.session.patient, sample.job.status) == (referral.patient, "queued")
    assert sample.submission.typical == "less"
    assert send(link).status_code == 409


def test_nothing_is_taken_without_consent(client, link):
    refused = client.post(link.url("family_consent"), {**AGREED, "care": ""})
    assert "Tick this to go on" in text_of(refused)
    client.post(link.url("family_question", "speaker"), answers())
    assert send(link).status_code == 409
    assert not PatientConsent.objects.exists()
    assert Referral.objects.get().answered == []


@pytest.mark.parametrize(("said", "agrees"), [("yes", True), ("no", False)])
def test_consent_to_training_is_a_separate_choice(client, link, said, agrees):
    client.post(link.url("family_consent"), {**AGREED, "training": said})
    given = PatientConsent.objects.get(use="training")
    assert given.is_given == export_consents(given.person)[1] == agrees


def test_nobody_agrees_to_wording_that_they_did_not_see(client, link, team):
    client.get(link.url("family_consent"))
    wordings.reword(team.clinic, "New terms of care.", "New terms of training.")
    again = text_of(client.post(link.url("family_consent"), AGREED))
    assert "has just changed" in again
    assert "New terms of care." in again
    client.post(link.url("family_consent"), {**AGREED, "version": 2})
    assert PatientConsent.objects.get(use="care").wording.care == "New terms of care."


@pytest.mark.parametrize(
    ("step", "mistake", "message"),
    [
        ("contact", {"email": ""}, "an email address or a phone number"),
        ("contact", {"phone": "12"}, "the whole number"),
        ("age", {"birth_date": born(0)}, "Check the year"),
        ("languages", {"languages": " , "}, "at least one language"),
        ("onset", {"onset": "after_childhood"}, "valid choice"),
    ],
)
def test_a_slip_is_named_and_changes_nothing(client, team, step, mistake, message):
    link = make_referral(team)
    before = list(Referral.objects.values("email", "onset", "patient__birth_date"))
    assert message in text_of(client.post(link.url("family_question", step), answers(**mistake)))
    assert list(Referral.objects.values("email", "onset", "patient__birth_date")) == before


def test_an_urgent_sign_reaches_the_team_though_the_family_stops_there(client, link):
    client.post(link.url("family_consent"), AGREED)
    for step in list(STEPS)[: list(STEPS).index("health") + 1]:
        assert not Referral.objects.get().is_waiting
        client.post(link.url("family_question", step), answers(serious_distress="yes"))
    referral = Referral.objects.get()
    assert (referral.is_waiting, referral.is_urgent) == (True, True)
    assert referral.email


def test_a_link_never_shows_an_answer_to_another_browser_or_a_result_to_anyone(client, link):
    answer_all(client, link, name="Secretname", remarks="Secretnote")
    assert "Secretname" in client.get(link.url("family_question", "speaker")).text
    send_and_analyse(link, speech(300, repeated=30))
    urls = [link.url("family_question", step) for step in STEPS]
    urls += [link.url(name) for name in ("family", "family_consent", "family_tasks")]
    urls += [link.url(name, "play") for name in ("family_record", "family_sent")]

    def seen_by(browser):
        return "".join(browser.get(url, follow=True).text for url in urls)

    results = ("%SS", "syllable", "/samples/")
    assert not any(each in seen_by(client) for each in results)
    assert not any(each in seen_by(Client()) for each in ("Secret", "parent@", "checked"))
    client.post(link.url("family_tasks"))
    assert "Secret" not in seen_by(client)


@pytest.mark.parametrize(
    ("years", "tasks", "passage"),
    [
        (3, ["Play together", "Look at a picture"], None),
        (7, ["Have a chat", "Look at a picture"], None),
        (9, ["Tell a story", "Read aloud"], "The Red Boot"),
        (13, ["Talk about a topic", "Read aloud"], "The Night the Lights Went Out"),
        (40, ["Talk about a topic", "Read aloud"], "The Repair Shop"),
    ],
)
def test_the_tasks_suit_the_age(client, team, years, tasks, passage):
    link = make_referral(team, years=years)
    offered = page(client, link.url("family_tasks"))
    assert all(task in offered for task in [*tasks, "Send a video"])
    assert send(link, activity="reading").status_code == (200 if passage else 404)
    assert Sample.objects.values_list("passage_title", flat=True).first() == passage


@pytest.mark.parametrize("samples", [silence(5), hiss(5)], ids=["muted", "an empty room"])
def test_a_silent_recording_is_kept_and_another_asked_for(client, team, samples):
    after = send(make_referral(team), sound_file(samples)).json()["url"]
    assert "could hardly hear" in page(client, after)
    assert Sample.objects.count() == 1


def test_more_is_asked_for_until_the_recordings_together_are_long_enough(client, team):
    link = make_referral(team)
    after = send(link, sound_file(babble(35))).json()["url"]
    assert "quite short" in page(client, after)
    assert client.post(after, {"typical": "usual", "more": ""}).url.endswith("/tasks/play/")
    send(link, sound_file(babble(35, seed=1)))
    assert "quite short" not in page(client, after)
    assert PatientSession.objects.get().samples.count() == 2


def test_a_video_sent_twice_is_counted_once(team):
    link, video = make_referral(team), sound_file(name="a.mp4", codec="aac", video="mpeg4")
    assert "url" in send(link, video, "video").json()
    assert "already have this one" in send(link, video, "video").json()["problem"]
    assert Sample.objects.count() == 1


def test_a_link_is_stored_hashed_and_ends_when_revoked_replaced_or_expired(client, team, as_admin):
    revoked, replaced, expired, deleted, live = (make_referral(team) for _ in range(5))
    assert live.token not in str(list(FamilyLink.objects.values()))
    as_admin.post(reverse("revoke_family_link", args=[revoked.pk]))
    as_admin.post(reverse("invite_family_again", args=[replaced.referral_id]))
    FamilyLink.objects.filter(pk=expired.pk).update(expires_at=timezone.now())
    as_admin.post(reverse("delete", args=["patient", deleted.patient_id]))
    for link in (revoked, replaced, expired, deleted):
        assert client.get(link.url("family")).status_code == send(link).status_code == 404
    assert "url" in send(live).json()
    assert Sample.everything.get().session.patient == live.patient


def test_withdrawing_consent_ends_the_link_and_stops_another(client, team, as_clinician):
    link = make_referral(team)
    withdraw(link.patient, [Use.RECORDING], by=team.admin)
    assert send(link).status_code == 404
    refused = as_clinician.post(reverse("ask_for_sample", args=[link.referral_id]))
    assert "was withdrawn" in text_of(refused)
    assert "Consent was withdrawn" in page(as_clinician, reverse("triage"))


def test_a_parent_sends_ratings_and_samples_during_therapy(client, team, as_clinician):
    patient = make_patient(team, "Secretname", birth_date=born(4))
    chosen = {
        "severity": "on",
        "scale": "0-9",
        "rater": "parent",
        "note": "One video a week, please.",
    }
    made = as_clinician.post(reverse("home_link", args=[patient.pk]), chosen)
    link = made.context["link"]
    assert "Before you start" in page(client, link.url("family"))
    home = text_of(client.post(link.url("family_consent"), AGREED, follow=True))
    assert "One video a week" in home
    assert "Secretname" not in home

    today = timezone.localdate()
    yesterday = today - timedelta(days=1)
    tries = [(today, 3), (yesterday, 0), (today, 4), (today, 10), (today - timedelta(days=2), 5)]
    for day, value in tries:
        client.post(link.url("family_rating"), {"date": day, "severity": value})
    ratings = DailyRating.objects.values_list("date", "value", "rater", "scale")
    assert list(ratings) == [(yesterday, 0, "parent", "0-9"), (today, 4, "parent", "0-9")]

    send_and_analyse(link, speech(50))
    assert "Secretname" in page(as_clinician, reverse("inbox"))
    assert "Home samples and ratings" in page(as_clinician, patient.get_absolute_url())
    client.post(link.url("family_question", "speaker"), answers("Another Name"))
    patient.refresh_from_db()
    assert patient.name == "Secretname"


def test_a_family_whose_link_is_dead_is_told_what_to_do_in_an_emergency(client, db):
    page = client.get(reverse("family", args=["made-up"]))
    assert page.status_code == 404
    assert "call your local emergency number" in page.text
