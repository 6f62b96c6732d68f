"""Nothing that a family writes goes unread, and nothing urgent is without an owner."""

import pytest
from django.urls import reverse

from tests.clinic import make_member, make_patient, make_team, signed_in, speech
from tests.inbox import ago, lists, make_home_link, rate_days, sections, send_rating
from tests.referrals import make_referral, send_and_analyse
from tests.web.open_form import forms_in, open_form
from tests.web.pages import text_of
from webapp.accounts.models import Clinic, User
from webapp.audit.models import AuditEntry
from webapp.history.models import DailyRating
from webapp.inbox.watching import watch_inboxes
from webapp.patients import care
from webapp.portal import links
from webapp.records import corrections
from webapp.triage import casework
from webapp.triage.models import Alert, Decision, FamilyLink

INBOX, READ = reverse("inbox"), reverse("read_alerts")
WROTE, RISES, STOPPED = "Families wrote", "Sharp rises in ratings", "Ratings that have stopped"


def texts(user, title=WROTE, **query):
    return [alert.text for alert in lists(user, **query).get(title, [])]


def test_a_comment_waits_until_someone_marks_it_as_read(team, as_clinician):
    link = make_home_link(team)
    send_rating(link, severity=3, comment="Much worse, <b>please</b> call")
    for address in (INBOX, link.patient.get_absolute_url()):
        assert "Much worse, &lt;b&gt;please" in as_clinician.get(address).text
    colleagues = open_form(signed_in(team.admin), link.patient.get_absolute_url(), READ)

    assert "Nothing waits" in text_of(open_form(as_clinician, INBOX, READ).send(follow=True))
    assert "Test clinician had already read that" in text_of(colleagues.send(follow=True))
    assert "Read by Test clinician" in text_of(as_clinician.get(link.patient.get_absolute_url()))
    noted = AuditEntry.objects.filter(what__contains="marking it as read")
    assert [line.person_id for line in noted] == [link.patient_id]


def test_a_changed_comment_is_unread_again_and_the_first_is_not_lost(team, as_clinician):
    link = make_home_link(team)
    send_rating(link, severity=3, comment="Tired")
    left_open = open_form(as_clinician, INBOX, READ)
    for _ in range(2):
        send_rating(link, severity=3, comment="Please call")
    assert texts(team.clinician) == ["Please call", "Tired"]
    left_open.send()
    assert texts(team.clinician) == ["Please call"]
    open_form(as_clinician, INBOX, READ).send()
    send_rating(link, comment="Please call")
    assert texts(team.clinician) == ["Please call"]


def test_a_referrals_remarks_are_read_even_if_it_is_decided_without_them(client, team):
    link = make_referral(team, remarks="He is teased")
    casework.decide(link.referral, Decision.NO_ACTION, by=team.admin)
    later = {"concern": "little", "impact": "little", "remarks": "He has stopped talking"}
    client.post(link.url("family_question", "concern"), later)
    assert texts(team.admin) == ["He has stopped talking", "He is teased"]
    assert "He is teased" in text_of(signed_in(team.admin).get(link.referral.get_absolute_url()))
    as_coordinator = signed_in(team.coordinator).get(link.referral.get_absolute_url())
    assert "teased" not in text_of(as_coordinator)


def test_a_comment_outlives_its_rating_its_link_and_a_merge(team):
    link, kept = make_home_link(team), make_patient(team, clinician=team.clinician)
    send_rating(link, severity=3, comment="Please call")
    DailyRating.objects.all().delete()
    links.revoke(FamilyLink.objects.all())
    corrections.merge(kept, link.patient, by=team.admin)
    assert [alert.patient for alert in lists(team.clinician)[WROTE]] == [kept]


def test_reading_a_page_of_comments_leaves_the_rest_unread(team, as_clinician):
    link = make_home_link(team)
    for number in range(27):
        send_rating(link, comment=f"Comment {number}")
    forms_in(as_clinician.get(INBOX, {"kind": "comments"}))[-1].send()
    assert texts(team.clinician) == ["Comment 1", "Comment 0"]


def test_nobody_reads_a_comment_that_they_may_not_see(team):
    send_rating(make_home_link(team), comment="Please call")
    Clinic.objects.update(own_caseloads_only=True)
    for member in (make_member(team, "colleague"), make_team("south.example").admin):
        member.refresh_from_db()
        assert lists(member, whose="everyone") == {}
        sent = {"alerts": Alert.objects.get().pk, "next": "//elsewhere.example/"}
        assert signed_in(member).post(READ, sent)["Location"] == INBOX
    assert texts(team.clinician) == ["Please call"]


def test_an_item_falls_to_a_successor_then_a_lead_then_an_admin(team):
    own, heir = make_member(team, "own"), make_member(team, "heir")
    lead = make_member(team, "lead", is_lead=True)
    send_rating(make_home_link(team, make_patient(team, clinician=own)), comment="Please call")
    User.objects.filter(pk=own.pk).update(successor=heir)

    # The clinician made the link.
    in_turn = [own, heir, team.clinician, lead, team.admin]
    while in_turn:
        assert [member for member in in_turn if texts(member)] == in_turn[:1]
        assert sections(team.admin, whose="everyone")[0].entries[0].owner == in_turn[0]
        User.objects.filter(pk=in_turn.pop(0).pk).update(is_active=False)


def test_nothing_is_owned_by_someone_who_may_not_see_the_patient(team):
    link = make_home_link(team, make_patient(team))
    send_rating(link, comment="Please call")
    send_and_analyse(link, speech(20))
    assert (list(lists(team.clinician)), lists(team.admin)) == ([WROTE, "Samples from home"], {})
    Clinic.objects.update(own_caseloads_only=True)
    assert (list(lists(team.admin)), lists(team.clinician)) == ([WROTE, "Samples from home"], {})


@pytest.mark.parametrize(
    ("values", "rises"),
    [
        ([2, 2, 2, 4], []),
        ([2, 2, 2, 5], [5]),
        ([9], []),
        ([2, 8], [8]),
        ([2, 3, 4, 5, 6, 7], [7]),
        ([6, 6, 1, 6, 6], []),
        ([2, 2, 2, 2, 6, 6, 5], [6]),
        ([2, 2, 2, 2, 6, 8], [8, 6]),
        ([2, *[None] * 13, 8], [8]),
        ([2, *[None] * 14, 8], []),
    ],
)
def test_a_sharp_rise_is_three_above_the_usual_and_is_told_once(team, values, rises):
    rate_days(make_home_link(team), *values)
    assert [alert.value for alert in lists(team.clinician).get(RISES, [])] == rises


def test_a_slip_that_is_put_right_is_no_rise_and_a_day_filled_in_can_show_one(team):
    link = make_home_link(team)
    rate_days(link, 2, 9)
    assert texts(team.clinician, RISES) == [
        "Severity 9, up from a usual 2, on the scale of 0 to 9."
    ]
    rate_days(link, 2)
    assert lists(team.clinician) == {}
    other = make_home_link(team)
    rate_days(other, 7)
    rate_days(other, 1, None)
    assert len(texts(team.clinician, RISES)) == 1


def test_other_topics_raters_and_scales_make_no_rise(team):
    link = make_home_link(team, topics=["severity", "ease"])
    send_rating(link, days_ago=1, severity=1, ease=1)
    send_rating(link, ease=9)
    send_rating(make_home_link(team, link.patient, rater="patient"), severity=9)
    send_rating(make_home_link(team, link.patient, scale="1-10"), severity=4)
    assert (DailyRating.objects.count(), lists(team.clinician)) == (5, {})


def test_ratings_have_stopped_after_four_whole_days_until_followed_up(team, clock):
    link = make_home_link(team)
    rate_days(link, 2)

    def has_stopped(days_later):
        clock.advance(days=days_later)
        return lists(team.clinician).get(STOPPED) == [link]

    assert [has_stopped(4), has_stopped(1)] == [False, True]
    open_form(signed_in(team.clinician), INBOX, reverse("follow_up_ratings", args=[link.pk])).send()
    assert [has_stopped(6), has_stopped(1)] == [False, True]
    on_paper = {"rater": "parent", "scale": "0-9", "value": 2, "added_by": team.clinician}
    link.patient.daily_ratings.create(date=ago(1), **on_paper)
    assert [has_stopped(0), has_stopped(80)] == [False, True]
    assert "Their link ran out" in text_of(signed_in(team.clinician).get(INBOX))
    make_home_link(team, link.patient)
    assert not has_stopped(0)


def test_no_rating_is_expected_of_some(team, clock):
    silent, revoked, discharged, maintained = (make_home_link(team) for _ in range(4))
    make_home_link(team, scale="", topics=[])
    links.revoke(FamilyLink.objects.filter(pk=revoked.pk))
    care.set_status(discharged.patient, "discharged", by=team.admin)
    care.set_status(maintained.patient, "maintenance", by=team.admin)
    clock.advance(days=5)
    assert lists(team.clinician) == {STOPPED: [silent]}


def test_urgent_things_come_first_and_the_navigation_counts_them_all(team, as_clinician):
    overdue = make_patient(team, clinician=team.clinician, due_on=ago(1))
    make_patient(team, clinician=team.clinician, due_on=ago(0))
    send_rating(make_home_link(team), comment="Please call")
    watch_inboxes()
    assert "Inbox 2 waiting, some urgent" in text_of(as_clinician.get(reverse("patients")))
    assert list(lists(team.clinician).items())[1:] == [("Overdue", [overdue])]
    after = open_form(as_clinician, INBOX, READ).send(follow=True)
    assert "Inbox 1 waiting Triage" in text_of(after)


def test_the_navigations_count_falls_once_an_item_is_dealt_with_elsewhere(team, as_clinician):
    link = make_home_link(team)
    send_rating(link, comment="Please call")
    watch_inboxes()
    page = link.patient.get_absolute_url()
    assert "Inbox 1 waiting" in text_of(as_clinician.get(page))
    open_form(as_clinician, page, READ).send()
    assert "Inbox Triage" in text_of(as_clinician.get(page))
