"""The team's side: the queue, and deciding."""

import html
import re
import socket
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from tests.clinic import (
    confirm_voice,
    make_draft,
    make_patient,
    make_session,
    make_team,
    sign,
    signed_in,
    speech,
)
from tests.referrals import answers, born, make_referral, send, send_and_analyse
from tests.web.pages import text_of
from webapp.analysis.models import Draft
from webapp.patients.consent import withdraw
from webapp.patients.models import Patient, Use
from webapp.recordings.models import Sample
from webapp.triage import casework, factors, inviting
from webapp.triage.models import Decision, Priority, Referral


def act(client, name, link, **fields):
    return client.post(reverse(name, args=[link.referral_id]), fields, follow=True)


def order(client, **query):
    rows = client.get(reverse("triage"), query).context["rows"]
    return [row.referral.patient.name for row in rows]


@pytest.mark.parametrize(
    ("given", "listed"),
    [
        ({}, []),
        ({"sex": "male"}, ["Boy"]),
        ({"family_history": "yes", "weaker_skills": "unsure"}, ["Family history"]),
        ({"onset": "later", "course": "improving"}, ["Onset after 3½"]),
        ({"course": "persisting"}, ["6 months or more without easing"]),
        ({"weaker_skills": "yes"}, ["Other speech or language needs"]),
    ],
)
def test_the_persistence_factors_present_are_listed_and_none_is_urgent(team, given, listed):
    referral = make_referral(team, **given).referral
    assert factors.persistence_factors(referral) == listed
    assert not referral.is_urgent


@pytest.mark.parametrize(
    ("given", "is_urgent"),
    [
        ({"years": 30, "onset": "after_childhood", "was_sudden": "yes"}, True),
        ({"years": 30, "onset": "after_childhood", "was_sudden": "unsure"}, True),
        ({"years": 30, "onset": "unsure", "was_sudden": "yes"}, True),
        ({"years": 30, "onset": "after_childhood"}, False),
        ({"years": 30, "was_sudden": "yes"}, False),
        ({"years": 3, "onset": "unsure", "was_sudden": "yes"}, False),
        ({"neurological_signs": "yes"}, True),
        ({"serious_distress": "yes"}, True),
    ],
)
def test_which_answers_make_a_referral_urgent(team, given, is_urgent):
    assert make_referral(team, **given).referral.is_urgent == is_urgent


def test_urgent_comes_first_and_no_analysis_moves_anyone(team, as_clinician):
    failed = make_referral(team, "Failed", days_ago=9)
    unconfirmed = make_referral(team, "Unconfirmed", days_ago=8)
    low = make_referral(team, "Low", days_ago=7)
    high = make_referral(team, "High", days_ago=6)
    raised = make_referral(team, "Raised", days_ago=2)
    flagged = make_referral(team, "Flagged", neurological_signs="yes")
    act(as_clinician, "assign_referral", raised, priority=Priority.RAISED)
    act(as_clinician, "assign_referral", flagged, priority=Priority.RAISED)
    expected = ["Flagged", "Raised", "Failed", "Unconfirmed", "Low", "High"]
    assert order(as_clinician) == expected

    send_and_analyse(failed, None)
    send_and_analyse(unconfirmed, speech(30))
    Draft.objects.update(voices_confirmed=False)
    for fluent in (low, raised, flagged):
        send_and_analyse(fluent, speech(300))
    send_and_analyse(high, speech(300, repeated=60))
    assert order(as_clinician) == expected
    shown = text_of(as_clinician.get(reverse("triage")))
    for words in (
        "Neurological signs",
        "First, since the family reported an urgent sign",
        "since a clinician raised it",
        "%SS not measured Analysis failed",
        "Voice not confirmed",
        "20.0 %SS Draft",
        "1 week, 2 days",
    ):
        assert words in shown


def test_a_days_samples_are_pooled_and_are_a_draft_until_all_are_signed(team, as_clinician):
    link = make_referral(team)
    first = send_and_analyse(link, speech(100, repeated=10))
    second = make_draft(first.session, speech(300, repeated=2))
    confirm_voice(first, by=team.clinician)
    sign(first, by=team.clinician)
    assert "3.0 %SS Draft" in text_of(as_clinician.get(reverse("triage")))
    sign(second, by=team.clinician)
    assert "3.0 %SS Signed" in text_of(as_clinician.get(reverse("triage")))


def test_the_queue_is_paged_and_takes_no_more_queries_as_it_grows(team, as_clinician):
    def queries():
        with CaptureQueriesContext(connection) as made:
            as_clinician.get(reverse("triage"))
        return len(made)

    send_and_analyse(make_referral(team), speech(5))
    queries()
    with_one = queries()
    for _ in range(4):
        send_and_analyse(make_referral(team), speech(5))
    for _ in range(22):
        make_referral(team)
    assert queries() == with_one
    assert (len(order(as_clinician)), len(order(as_clinician, page=2))) == (25, 2)


def test_a_coordinator_sees_who_waits_and_nothing_clinical(team):
    link = make_referral(team, serious_distress="yes", family_history="yes", remarks="Secretnote")
    send_and_analyse(link, speech(300, repeated=9))
    casework.comment(link.referral, "Secretnote", by=team.clinician)
    for url in (reverse("triage"), link.referral.get_absolute_url()):
        shown = text_of(signed_in(team.coordinator).get(url))
        assert "Test Child Urgent" in shown
        assert not re.search("distress|Family history|Secretnote|%SS", shown)


def test_clinicians_claim_assign_and_comment(team, as_clinician, as_admin):
    link, other = make_referral(team, "Zoë"), make_referral(team, "Other")
    act(as_clinician, "claim_referral", link)
    assert "Test clinician has already taken" in text_of(act(as_admin, "claim_referral", link))
    assert order(as_clinician, whose="mine") == order(as_admin, q="zoe") == ["Zoë"]
    # From a page that was opened before the claim.
    stale = {"assignee": "", "initial-assignee": "", "priority": 0, "initial-priority": 2}
    act(as_admin, "assign_referral", link, **stale)
    assert order(as_clinician, whose="mine") == ["Zoë"]

    for refused in (team.coordinator, make_team("south.example").clinician):
        act(as_admin, "assign_referral", other, assignee=refused.pk, priority=2)
        assert order(as_admin, whose="nobodys") == ["Other"]
    act(as_admin, "assign_referral", other, assignee=team.clinician.pk, priority=2)
    shown = text_of(act(as_admin, "comment_on_referral", other, comment="<b>Ring</b> first"))
    assert "Test admin assigned it to Test clinician" in shown
    assert "<b>Ring</b> first" in shown


def test_a_referral_is_in_no_patient_list_until_accepting_makes_it_a_patient(team, as_clinician):
    link = make_referral(team, "Sam Referred")
    sample = send_and_analyse(link, speech(50, repeated=2))
    lists = [reverse(name) for name in ("patients", "history")]
    assert not any("Sam Referred" in as_clinician.get(url).text for url in lists)
    assert sample.get_absolute_url() not in as_clinician.get(reverse("inbox")).text
    for url in (sample.get_absolute_url(), sample.session.get_absolute_url()):
        assert "Sam Referred" in text_of(as_clinician.get(url))
    assert as_clinician.get(link.patient.get_absolute_url()).url == link.referral.get_absolute_url()

    act(as_clinician, "decide_referral", link, decision="soon")
    assert all("Sam Referred" in as_clinician.get(url).text for url in lists)
    assert sample.get_absolute_url() in as_clinician.get(reverse("inbox")).text
    assert Patient.objects.get().birth_date == born(4)
    assert (order(as_clinician), order(as_clinician, tab="decided")) == ([], ["Sam Referred"])
    again = act(as_clinician, "decide_referral", link, decision="no_action")
    assert "already been decided" in text_of(again)


def test_a_match_is_offered_and_joined_only_once_a_person_confirms(client, team, as_clinician):
    known = make_patient(team, "O’Neil, Zoë Anne", birth_date=born(4), record_number="R7")
    make_session(team, known)
    undated = make_patient(team, "Zoe ONeil", birth_date=None)
    make_patient(team, "Zoe O'Neil", birth_date=born(9))
    stranger = make_patient(team, "Someone Else", birth_date=born(4))
    make_patient(make_team("south.example"), "Zoe O'Neil", birth_date=born(4))
    link = make_referral(team, "zoe o'neil")
    send_and_analyse(link, speech(50))
    assert set(casework.matches(link.patient, team.clinician)) == {known, undated}

    assert "same person" in text_of(act(as_clinician, "decide_referral", link, decision="routine"))
    act(as_clinician, "decide_referral", link, decision="routine", record=stranger.pk)
    assert not Referral.objects.get().decision
    act(as_clinician, "decide_referral", link, decision="routine", record=known.pk)
    assert Referral.objects.get().patient == Sample.objects.get().session.patient == known
    assert not Patient.everything.filter(is_provisional=True).exists()

    # The family, who had not finished, can still record but cannot rewrite the record.
    client.post(link.url("family_question", "speaker"), answers("Another Name"))
    assert "url" in send(link).json()
    assert Sample.objects.filter(session__patient__name=known.name).count() == 2


def test_a_monitored_referral_comes_back_on_its_recall_date(team, as_clinician, clock):
    link, today = make_referral(team), timezone.localdate()
    for recall in ("", today):
        refused = act(as_clinician, "decide_referral", link, decision="monitor", recall_on=recall)
        assert "recall date after today" in text_of(refused)
    recall = today + timedelta(days=90)
    act(as_clinician, "decide_referral", link, decision="monitor", recall_on=recall)
    clock.advance(days=89)
    assert order(signed_in(team.clinician)) == []
    clock.advance(days=1)
    later = signed_in(team.clinician)
    assert "Recall due" in text_of(later.get(reverse("triage")))
    act(later, "decide_referral", link, decision="routine")
    assert not Patient.objects.get().is_provisional


def test_another_sample_is_asked_for_and_the_referral_keeps_its_place(client, team, as_clinician):
    first = make_referral(team, "First", days_ago=3)
    make_referral(team, "Second")
    link = act(as_clinician, "ask_for_sample", first, note="At tea time, please.").context["link"]
    assert "Asked for another sample" in text_of(as_clinician.get(reverse("triage")))
    assert "At tea time" in text_of(client.get(link.url("family"), follow=True))
    send_and_analyse(link, speech(100, repeated=7))
    assert order(as_clinician) == ["First", "Second"]
    assert "7.0 %SS" in text_of(as_clinician.get(first.referral.get_absolute_url()))


def test_a_closed_referral_reopens_by_hand_or_when_the_family_sends_more(team, as_clinician):
    link = make_referral(team)
    for reopen in (lambda: act(as_clinician, "reopen_referral", link), lambda: send(link)):
        act(as_clinician, "decide_referral", link, decision="no_action")
        assert order(as_clinician) == []
        reopen()
        assert order(as_clinician) == ["Test Child"]
    assert Patient.objects.get().is_provisional


def test_emails_hold_a_link_and_no_health_data(client, team, as_clinician, settings, mailoutbox):
    settings.HEARKEN_SENDS_EMAIL = True
    to = {"email": "parent@home.example"}
    as_clinician.post(reverse("invite_family"), {"name": "Secretname", **to})
    link = make_referral(team, "Secretname")
    act(as_clinician, "ask_for_sample", link, note="Secretnote", **to)
    act(as_clinician, "decide_referral", link, decision="soon", message="Secretnote", **to)
    assert [email.to for email in mailoutbox] == [["parent@home.example"]] * 3
    for email in mailoutbox:
        assert not re.search("(?i)secret|stutter|speech|assess|sample", email.subject + email.body)
    (url,) = re.findall(r"http\S+", mailoutbox[-1].body)
    assert "Secretnote" not in text_of(client.get(url))
    assert "Secretnote" in text_of(client.post(url))


def test_a_mail_server_that_is_down_is_said_and_the_link_still_shown(as_clinician, settings):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.HEARKEN_SENDS_EMAIL = True
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = deaf.getsockname()
        made = as_clinician.post(reverse("invite_family"), {"name": "A", "email": "a@home.example"})
    assert "could not be sent" in text_of(made)
    assert made.context["link"].url("family") in made.text
    history = text_of(as_clinician.get(Referral.objects.get().get_absolute_url()))
    assert "tried to email the link, which failed" in history


def test_an_invitation_waits_with_the_family(team, as_clinician):
    inviting.invite(team.clinic, name="Invited", by=team.coordinator)
    assert (order(as_clinician), order(as_clinician, tab="invited")) == ([], ["Invited"])


def test_every_link_from_a_referral_and_its_sample_opens(team, as_admin):
    link = make_referral(team)
    sample = send_and_analyse(link, speech(20, repeated=2))
    for start in (link.referral, sample, sample.session):
        page = as_admin.get(start.get_absolute_url()).text
        for url in set(re.findall(r'<a [^>]*href="(/[^"#]*)', page[page.index("<main") :])):
            assert as_admin.get(html.unescape(url), follow=True).status_code == 200, url


def test_joining_a_patient_who_refused_recording_ends_the_familys_link(team):
    known, link = make_patient(team, birth_date=born(4)), make_referral(team)
    withdraw(known, [Use.RECORDING], by=team.admin)
    casework.decide(link.referral, Decision.SOON, same_as=known, by=team.clinician)
    assert send(link).status_code == 404
