from django.db import connection
from django.test.utils import CaptureQueriesContext

from ml.grading.types import ReferralReason
from tests import learners
from tests.clinic import (
    make_draft,
    make_sample,
    make_session,
    make_team,
    reject_event,
    sign,
    signed_in,
    speech,
)
from tests.referrals import make_referral
from webapp.jobs import lifecycle
from webapp.learners.models import Programme
from webapp.records import corrections
from webapp.review import ratings
from webapp.triage import casework
from webapp.triage.models import Decision


def lists(user):
    found = signed_in(user).get("/to-do/").context["lists"]
    return {to_do.kind.title: to_do.items for to_do in found}


def test_each_clinician_sees_what_waits_for_them_and_no_more(team, session):
    draft, begun, signed, voided = (make_draft(session, speech(9, repeated=2)) for _ in range(4))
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
        "Second ratings": [signed],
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

    assert list(lists(team.clinician).items()) == [
        ("Urgent referrals", [urgent]),
        ("Referrals to decide", [unclaimed]),
    ]
    assert lists(team.admin)["Referrals to decide"] == [unclaimed, claimed]


def test_learners_results_wait_only_while_assessing_is_on(team):
    learners.switch_on(team)
    draft = learners.make_result(team)
    referred = learners.make_result(team, learners.grade(referrals=(ReferralReason.SPEECH_FLOW,)))
    learners.make_sitting(team)

    assert lists(team.admin) == {
        "Learners’ results to check": [referred],
        "Learners’ grades to confirm": [draft],
    }
    Programme.objects.update(is_on=False)
    assert lists(team.admin) == {}


def test_more_referrals_and_results_take_no_more_queries(team, as_clinician):
    def queries_after_adding(count):
        for _ in range(count):
            make_referral(team)
            learners.make_result(team)
        as_clinician.get("/to-do/")
        with CaptureQueriesContext(connection) as made:
            as_clinician.get("/to-do/")
        return len(made)

    learners.switch_on(team)
    assert queries_after_adding(1) == queries_after_adding(2)
