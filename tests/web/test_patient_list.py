"""The list of patients, changing several at once, and the search box."""

from datetime import date

import pytest
from django.urls import reverse

from tests.clinic import (
    make_member,
    make_patient,
    make_session,
    make_team,
    signed_in,
    token_of,
    with_token,
)
from tests.referrals import make_referral
from tests.web.open_form import open_form
from tests.web.test_care import ago, fresh, waiting
from webapp.accounts.models import Clinic, User
from webapp.audit.models import AuditEntry
from webapp.caseload.bulk import tick_of
from webapp.caseload.site_map import pages_for
from webapp.learners import models as learners
from webapp.patients.models import Contact, Programme
from webapp.patients.services import save_contact


def listed(client, **query):
    return [each.name for each in client.get(reverse("patients"), query).context["page"]]


def found(client, query):
    groups = client.get(reverse("search"), {"q": query}).context["groups"]
    return {group.kind: [hit.title for hit in group.shown] for group in groups}


def change(client, ticks, **chosen):
    return client.post(reverse("change_patients"), {"patient": ticks, **chosen}, follow=True)


def test_the_list_opens_on_my_current_patients_if_i_have_any(team, as_clinician):
    make_patient(team, "Own", clinician=team.clinician)
    make_patient(team, "Gone", clinician=team.clinician, status="discharged")
    make_patient(team, "Shared", clinician=team.admin).shared_with.add(team.clinician)
    make_patient(team, "Other")
    assert listed(as_clinician) == ["Own", "Shared"]
    assert listed(signed_in(team.coordinator)) == ["Other", "Own", "Shared"]
    assert listed(as_clinician, q="o") == ["Gone", "Other", "Own"]


def test_the_waiting_list_is_by_priority_and_then_by_wait(team, as_clinician):
    for name, days, priority in [("A", 90, 2), ("B", 5, 1), ("C", 1, 0), ("D", 30, 1)]:
        waiting(team, days, name, priority=priority)
    make_patient(team, "E", status="therapy", priority=0)
    assert listed(as_clinician, status="waiting") == list("CDBA")
    assert listed(as_clinician, sort="wait") == list("ADBCE")


def test_each_filter_and_order(team, as_admin):
    programme = Programme.objects.create(clinic=team.clinic, name="Test programme")
    make_session(team, make_patient(team, "A", due_on=ago(-8)))
    make_patient(team, "B", due_on=ago(0), clinician=team.clinician, status="maintenance")
    make_patient(team, "C", due_on=ago(1), programme=programme, status="therapy")
    for query, names in [
        ({"due": "overdue"}, "C"),
        ({"due": "week"}, "CB"),
        ({"programme": programme.pk}, "C"),
        ({"programme": "none"}, "AB"),
        ({"clinician": team.clinician.pk}, "B"),
        ({"clinician": "none"}, "AC"),
        ({"status": "none"}, "A"),
        ({"sort": "status"}, "CBA"),
        ({"sort": "due"}, "CBA"),
        ({"sort": "clinician"}, "ACB"),
        ({"sort": "programme"}, "CAB"),
        ({"sort": "seen"}, "ABC"),
        ({"sort": "password"}, ""),
        ({"clinician": "12"}, ""),
    ]:
        assert listed(as_admin, **query) == list(names), query


def test_several_patients_change_at_once_and_each_is_in_the_trail(team, as_admin):
    ticked, left = [waiting(team, 9), make_patient(team)], make_patient(team)
    form = open_form(as_admin, reverse("patients"), reverse("change_patients"))
    form.send(patient=list(map(tick_of, ticked)), status="therapy", clinician=team.clinician.pk)
    assert {(fresh(p).status, fresh(p).clinician) for p in ticked} == {("therapy", team.clinician)}
    assert fresh(left).status == ""
    assert ticked[0].status_changes.first().waited_since == ago(9)
    noted = AuditEntry.objects.filter(action="changed").values_list("person_id", flat=True)
    assert set(noted) == {each.pk for each in ticked}


def test_a_change_to_several_refuses_what_is_stale_or_not_ones_own(team, as_clinician):
    Clinic.objects.update(own_caseloads_only=True)
    own, other = make_patient(team, clinician=team.clinician), make_patient(team)
    outside = make_patient(make_team("south.example"))
    stale = tick_of(own)
    change(as_clinician, [stale], status="therapy")
    now = tick_of(fresh(own))
    for ticks in ([stale], [now, tick_of(other)], [now, tick_of(outside)], ["x"], []):
        assert "Nothing was saved" in change(as_clinician, ticks, status="discharged").text
    assert [fresh(each).status for each in (own, other, outside)] == ["therapy", "", ""]


def test_one_box_finds_every_kind_of_thing(team, as_clinician):
    patient = make_patient(team, "Zoë Test", record_number="AB-1")
    save_contact(Contact(patient=patient, name="Renée Test", phone="020 7946 0000"))
    make_session(team, patient, date=date(2024, 6, 1), notes="Talked about the School play")
    make_referral(team, "Referred Child")
    learners.LearnerSettings.objects.create(clinic=team.clinic, is_on=True)
    learners.Candidate.objects.create(clinic=team.clinic, name="Learner", search_text="learner one")
    for query, hits in {
        "zoe": {"Patients": ["Zoë Test"]},
        "zoe 1 Mar 2020": {"Patients": ["Zoë Test"]},
        "renee": {"Contacts": ["Renée Test"]},
        "(020) 79460000": {"Contacts": ["Renée Test"]},
        "child referred": {"Referrals": ["Referred Child"]},
        "parent@home.example": {"Referrals": ["Referred Child"]},
        "school talked": {"Sessions": ["Zoë Test, 1 Jun 2024"]},
        "1 june 2024 zoe": {"Sessions": ["Zoë Test, 1 Jun 2024"]},
        "learner one": {"Candidates": ["Learner"]},
        "waiting": {"Pages": ["Waiting list"]},
    }.items():
        assert found(as_clinician, query) == hits, query
    assert found(signed_in(team.coordinator), "school") == {}


@pytest.mark.parametrize("query", ["", ",", "%", "_", "\x00", "x " * 500, "2024-13-45", "------"])
def test_an_odd_search_finds_nothing(team, as_clinician, query):
    save_contact(Contact(patient=make_session(team).patient, name="Test Parent"))
    assert found(as_clinician, query) == {}


def test_every_page_that_search_offers_opens(team):
    learners.LearnerSettings.objects.create(clinic=team.clinic, is_on=True)
    make_member(team, "lead", is_lead=True)
    for user in User.objects.all():
        client = signed_in(user)
        for page in pages_for(user):
            assert client.get(page.url, follow=True).status_code == 200, (user.name, page)


def test_the_api_takes_and_gives_the_status_clinician_and_contacts(team):
    def post(**details):
        return program.post(address, {"name": "Test", **details}, content_type="application/json")

    program, address = with_token(token_of(team.coordinator)), reverse("api_patients")
    programme = Programme.objects.create(clinic=team.clinic, name="Test programme")
    contact = {"name": "Test Parent", "relation": "mother", "phone": "1", "email": ""}
    details = {"status": "waiting", "priority": "urgent", "due_on": str(ago(-3))}
    details |= {"clinician_id": str(team.clinician.pk), "contacts": [contact]}
    added = post(**details, programme_id=str(programme.pk)).json()
    assert added.items() >= (details | {"waiting_since": str(ago(0))}).items()
    assert added["programme"]["name"] == "Test programme"
    assert post().json()["status"] is None
    for wrong in (
        {"clinician_id": str(make_team("south.example").admin.pk)},
        {"programme_id": str(team.admin.pk)},
        {"contacts": [{"name": "Test", "email": "no"}]},
    ):
        assert post(**wrong).status_code == 422
    assert program.get(address).json()["count"] == 2
    assert program.get(address, {"status": "waiting"}).json()["items"] == [added]
