from django.db import connection
from django.test.utils import CaptureQueriesContext

from ml.grading.types import ReferralReason
from tests import learners
from tests.clinic import (
    make_draft,
    make_member,
    make_sample,
    make_session,
    make_team,
    reject_event,
    send_to_supervisor,
    sign,
    sign_assessment,
    speech,
)
from tests.inbox import lists, make_home_link, rate_days, sections, send_rating
from tests.referrals import make_referral
from webapp.accounts.models import User
from webapp.assessment.models import Assessment
from webapp.jobs import lifecycle
from webapp.learners.models import LearnerSettings
from webapp.records import corrections, deletion
from webapp.review import countersigning, ratings
from webapp.triage import casework, intake
from webapp.triage.models import Decision


def test_each_clinician_sees_what_waits_for_them_and_no_more(team, session):
    draft, begun, voided = (make_draft(session, speech(9, repeated=2)) for _ in range(3))
    signed = make_draft(session, speech(9), seconds=1)
    colleagues = make_draft(make_session(team, clinician=team.admin), speech(9))
    failed = make_sample(session)
    lifecycle.fail(lifecycle.claim_next("transcript", "test"), "No.")
    reject_event(begun, by=team.admin)
    rating = ratings.ask(sign(signed), team.admin)
    corrections.void(voided, reason="Noise", by=team.admin)

    assert lists(team.clinician) == {
        "Could not be analysed": [failed],
        "Reviews begun and not signed": [begun],
        "Drafts to review": [draft],
    }
    assert lists(team.admin) == {
        "Reviews begun and not signed": [begun],
        "Second ratings": [rating],
        "Drafts to review": [colleagues],
    }
    ratings.finish(rating)
    sign(begun)
    sign(colleagues)
    assert lists(team.admin) == {}


def test_an_urgent_referral_waits_for_everyone_and_the_rest_for_whoever_has_them(team):
    unclaimed, claimed, decided = (make_referral(team).referral for _ in range(3))
    urgent = make_referral(team, serious_distress="yes").referral
    make_referral(make_team("south.example"), serious_distress="yes")
    for referral in (claimed, urgent):
        casework.claim(referral, by=team.admin)
    casework.decide(decided, Decision.NO_ACTION, by=team.admin)

    assert lists(team.clinician) == {"Urgent referrals": [urgent]}
    assert list(lists(team.clinician, whose="everyone").items()) == [
        ("Urgent referrals", [urgent]),
        ("Referrals to decide", [unclaimed, claimed]),
    ]
    assert lists(team.admin)["Referrals to decide"] == [unclaimed, claimed]


def test_learners_results_wait_only_while_assessing_is_on(team):
    learners.switch_on(team)
    draft = learners.make_result(team)
    referred = learners.make_result(team, learners.grade(referrals=(ReferralReason.SPEECH_FLOW,)))
    learners.make_sitting(team)

    assert lists(draft.added_by) == {
        "Learners’ results to check": [referred],
        "Learners’ grades to confirm": [draft],
    }
    LearnerSettings.objects.update(is_on=False)
    assert lists(team.admin, whose="everyone") == {}


def test_more_items_take_no_more_queries(team, as_clinician):
    def queries_after_adding(count):
        for _ in range(count):
            make_referral(team, remarks="Please call", serious_distress="yes")
            link = make_home_link(team)
            send_rating(link, comment="Please call")
            rate_days(link, 1, 8)
            learners.make_result(team)
        as_clinician.get("/inbox/")
        with CaptureQueriesContext(connection) as made:
            as_clinician.get("/inbox/")
        return len(made)

    learners.switch_on(team)
    assert queries_after_adding(1) == queries_after_adding(2)


def test_a_students_work_waits_for_one_person_at_a_time(team):
    student = make_member(team, "student", is_student=True)
    asked, other = (make_member(team, name, is_supervisor=True) for name in ("asked", "other"))
    sample = make_draft(make_session(team, clinician=student), speech(9))
    request = send_to_supervisor(sample, by=student, supervisor=asked)
    waiting = {"To countersign": [request]}
    assert [lists(each) for each in (student, asked, other)] == [{}, waiting, {}]

    User.objects.filter(pk=asked.pk).update(is_supervisor=False)
    assert [lists(each) for each in (asked, other, team.admin)] == [{}, waiting, waiting]
    countersigning.send_back(request, by=other, comment="Listen again")
    assert (lists(student), lists(other)) == ({"Sent back by a supervisor": [request]}, {})


def test_a_rating_for_calibration_is_nobodys_task(team, session):
    signed = sign(make_draft(session, speech(9), seconds=1))
    ratings.begin(signed, team.admin, for_calibration=True)
    assert lists(team.admin, whose="everyone") == {}


def test_an_assessment_that_was_begun_waits_until_it_is_signed_or_deleted(team, session):
    written = {"has_sections": True, "came_for": "To talk in class."}
    begun = Assessment.objects.create(session=session, **written)
    dropped = Assessment.objects.create(session=make_session(team), **written)
    deletion.delete(dropped.session, by=team.admin)
    assert (lists(team.clinician), lists(team.admin)) == ({"Assessments not signed": [begun]}, {})
    sign_assessment(session)
    assert lists(team.clinician) == {}


def test_the_address_of_the_to_do_list_leads_to_the_inbox(as_clinician):
    assert as_clinician.get("/to-do/")["Location"] == "/inbox/"


def test_a_signed_sample_is_no_draft_though_an_earlier_reading_of_it_is_saved(team, session):
    sample = make_draft(session, speech(9))
    sign(sample)
    sample.place = "home"
    sample.save()
    assert (lists(team.clinician), session.samples.get().place) == ({}, "home")


def test_everyones_inbox_shows_a_few_and_counts_no_further_than_it_must(team, session, monkeypatch):
    monkeypatch.setattr("webapp.inbox.listing.GLIMPSED", 1)
    monkeypatch.setattr("webapp.inbox.listing.COUNTED", 2)
    made = [make_draft(session, speech(9)) for _ in range(3)]
    (few,), (every,) = (sections(team.admin, whose="everyone", kind=k) for k in ("", "drafts"))
    assert (few.items, few.total, few.has_more) == (made[:1], 2, True)
    assert (every.items, every.total, every.has_more) == (made, 3, False)


def test_a_referral_that_comes_back_is_owned_by_someone_who_can_see_it(team):
    team.clinic.own_caseloads_only = True
    team.clinic.save()
    referral, other = make_referral(team).referral, make_member(team, "other")
    casework.claim(referral, by=team.clinician)
    assert lists(team.clinician) == {"Referrals to decide": [referral]}
    casework.decide(referral, Decision.SOON, by=team.clinician)
    team.clinic.patients.update(clinician=other)
    intake.answer(referral, "concern", {"impact": "very"})
    assert lists(other) == {"Referrals to decide": [referral]}
