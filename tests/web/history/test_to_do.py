from tests.clinic import (
    make_draft,
    make_sample,
    make_session,
    reject_event,
    sign,
    signed_in,
    speech,
)
from webapp.jobs import lifecycle
from webapp.records import corrections
from webapp.review import ratings


def piles(user):
    found = signed_in(user).get("/to-do/").context["piles"]
    return {pile.title: pile.samples for pile in found}


def test_each_clinician_sees_what_waits_for_them_and_no_more(team, session):
    draft, begun, signed, voided = (make_draft(session, speech(9, repeated=2)) for _ in range(4))
    colleagues = make_draft(make_session(team, clinician=team.admin), speech(9))
    failed = make_sample(session)
    lifecycle.fail(lifecycle.claim_next("transcript", "test"), "No.")
    reject_event(begun, by=team.admin)
    rating = ratings.ask(sign(signed), team.admin)
    corrections.void(voided, reason="Noise", by=team.admin)

    assert piles(team.clinician) == {
        "Could not be analysed": [failed],
        "Reviews begun and not signed": [begun],
        "Drafts to review": [draft],
    }
    assert piles(team.admin) == {
        "Reviews begun and not signed": [begun],
        "Second ratings": [signed],
        "Drafts to review": [colleagues],
    }
    ratings.finish(rating)
    sign(begun)
    sign(colleagues)
    assert piles(team.admin) == {}
