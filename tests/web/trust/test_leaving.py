from django.urls import reverse

from tests.clinic import make_draft, sign, signed_in, speech, token_of, with_token
from tests.web.pages import text_of
from webapp.accounts.models import User
from webapp.inbox.listing import Inbox
from webapp.review import ratings
from webapp.triage.models import Referral


def colleague(team, name):
    return User.objects.create_user(
        clinic=team.clinic, role="clinician", email=f"{name}@north.example", name=name, password="x"
    )


def change(client, member, **fields):
    answer = client.post(reverse("membership", args=[member.pk]), {"role": "clinician", **fields})
    assert answer.status_code == 302


def to_do(member):
    return [sample for section in Inbox(member).sections() for sample in section.items]


def test_a_removed_members_sign_ins_and_tokens_stay_dead_if_they_return(team, as_admin):
    browser, program = signed_in(team.clinician), with_token(token_of(team.clinician))
    change(as_admin, team.clinician)
    change(as_admin, team.clinician, is_active="on")
    assert browser.get("/patients/").status_code == 302
    assert program.get("/api/v1/patients").status_code == 401
    assert signed_in(team.clinician).get("/patients/").status_code == 200


def test_their_work_passes_from_successor_to_successor_and_their_name_stays(
    team, as_admin, session
):
    waiting = make_draft(session, speech(3))
    signed = sign(make_draft(session, speech(3), text="another")).sample
    second = colleague(team, "second")
    change(as_admin, team.clinician, successor=second.pk)
    assert (to_do(second), to_do(team.admin)) == ([waiting], [])
    change(as_admin, second)
    assert to_do(team.admin) == [waiting]
    assert "Signed by Test clinician" in text_of(as_admin.get(signed.get_absolute_url()))
    session.refresh_from_db()
    assert session.clinician == team.clinician


def test_a_clinician_made_coordinator_hands_on_their_work_until_they_return(
    team, as_admin, session
):
    waiting = make_draft(session, speech(3))
    change(as_admin, team.clinician, role="coordinator", is_active="on")
    assert to_do(team.admin) == [waiting]
    change(as_admin, team.clinician, is_active="on")
    assert (to_do(team.admin), to_do(team.clinician)) == ([], [waiting])


def test_a_blind_rating_that_they_had_not_begun_is_withdrawn(team, as_admin, session):
    rater = colleague(team, "rater")
    ratings.ask(sign(make_draft(session, speech(3), seconds=1)), rater)
    change(as_admin, rater)
    assert not rater.second_ratings.exists()


def test_their_open_referrals_are_handed_on_and_decided_ones_stay_theirs(team, as_admin, session):
    for decision in ("", "routine"):
        Referral.objects.create(patient=session.patient, assignee=team.clinician, decision=decision)
    change(as_admin, team.clinician)
    assignees = dict(Referral.objects.values_list("decision", "assignee"))
    assert assignees == {"": team.admin.pk, "routine": team.clinician.pk}


def test_work_cannot_go_to_a_coordinator(team, as_admin):
    fields = {"role": "clinician", "successor": team.coordinator.pk}
    page = as_admin.post(reverse("membership", args=[team.clinician.pk]), fields)
    assert "valid choice" in text_of(page)
