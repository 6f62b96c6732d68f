from datetime import date

import pytest
from django.urls import reverse

from tests.clinic import (
    agree_to_exports,
    export_consents,
    make_draft,
    make_patient,
    make_session,
    make_tap_count,
    make_team,
    reject_event,
    sign,
    speech,
)
from tests.referrals import make_referral
from tests.web.pages import text_of
from webapp.analysis import drafts
from webapp.charts import series
from webapp.history.models import ChartNote
from webapp.jobs import lifecycle
from webapp.patients.consent import withdraw
from webapp.patients.models import Patient, Use
from webapp.records import deletion
from webapp.triage import casework, inviting
from webapp.triage.models import Decision


@pytest.fixture
def sample(session):
    sample = make_draft(session, speech(100, repeated=7))
    sign(sample)
    return sample


def figures(patient):
    return [(point.percent_ss, point.is_signed) for point in series.of(patient).points]


def move(client, thing, patient, kind="sample", **fields):
    fields = {"session": "new", "reason": "Wrong twin", **fields}
    return client.post(reverse("move", args=[kind, thing.pk, patient.pk]), fields)


def merge(client, kept, duplicate):
    address = reverse("merge_patients", args=[kept.pk, duplicate.pk])
    return client.post(address, {"same_person": "on"})


def test_a_signed_sample_moves_and_both_histories_say_so(team, sample, as_clinician):
    wrong, right = sample.session.patient, make_patient(team, "Test Twin")
    move(as_clinician, sample, right)
    assert (figures(wrong), figures(right)) == ([], [(7.0, True)])
    assert right.sessions.get().date == sample.session.date
    left, came = (text_of(as_clinician.get(each.get_absolute_url())) for each in (wrong, right))
    assert "Moved out: Conversation sample of 1 Jun 2024, to Test Twin" in left
    assert "Moved in: Conversation sample of 1 Jun 2024, from Test Child" in came
    assert all("By Test clinician: Wrong twin" in page for page in (left, came))


def test_a_sample_moves_to_another_of_its_patients_sessions(team, sample, as_clinician):
    patient = sample.session.patient
    other = make_session(team, patient, date=date(2024, 7, 1))
    move(as_clinician, sample, patient, session=other.pk)
    assert other.samples.get() == sample
    assert patient.changes.get().action == "refiled"


def test_a_tap_count_moves_too(team, session, as_clinician):
    right = make_patient(team, "Test Twin")
    move(as_clinician, make_tap_count(session, 100, 2), right, "tap-count")
    assert (figures(session.patient), figures(right)) == ([], [(2.0, False)])


def test_a_move_needs_a_reason_and_a_possible_place(team, sample, as_clinician):
    twin, baby = make_patient(team), make_patient(team, birth_date=date(2025, 1, 1))
    assert "Give the reason" in text_of(move(as_clinician, sample, twin, reason=" "))
    assert "date of birth" in text_of(move(as_clinician, sample, baby))
    assert "valid choice" in text_of(
        move(as_clinician, sample, twin, session=make_session(team).pk)
    )
    for patient in (make_patient(make_team("south.example")), make_patient(team, is_demo=True)):
        assert move(as_clinician, sample, patient).status_code == 404
    assert figures(sample.session.patient) == [(7.0, True)]


def test_a_voided_sample_counts_nowhere_until_it_is_reinstated(sample, as_clinician):
    patient, page = sample.session.patient, reverse("voided_sample", args=[sample.pk])
    as_clinician.post(reverse("void_sample", args=[sample.pk]), {"reason": "A sibling spoke"})
    assert figures(patient) == []
    assert as_clinician.get(sample.get_absolute_url())["Location"] == page
    assert "by Test clinician: A sibling spoke" in text_of(as_clinician.get(page))
    for record in (patient, sample.session):
        assert page in as_clinician.get(record.get_absolute_url()).text
    as_clinician.post(page, {"reason": "It was the patient"})
    assert figures(patient) == [(7.0, True)]
    assert [change.action for change in patient.changes.all()] == ["reinstated", "voided"]


def test_a_merge_loses_nothing(team, sample, as_clinician):
    kept = sample.session.patient
    agree_to_exports(kept)
    duplicate = make_patient(
        team,
        "Tést Chyld",
        birth_date=date(2020, 1, 3),
        languages=["Polish"],
        record_number="R-77",
        consents_to_research=True,
    )
    make_tap_count(make_session(team, duplicate, date=date(2024, 7, 1)), 100, 2)
    ChartNote.objects.create(
        patient=duplicate, date=date(2024, 7, 1), text="x", added_by=team.admin
    )
    deleted = make_session(team, duplicate)
    deletion.delete(deleted, by=team.admin)

    merge(as_clinician, kept, duplicate)

    kept = Patient.everything.get()
    assert figures(kept) == [(7.0, True), (2.0, False)]
    assert (kept.languages, kept.record_number) == (["English", "Polish"], "R-77")
    assert export_consents(kept) == (True, False)
    assert kept.chart_notes.exists()
    assert [each.patient for each in deletion.recently_deleted(team.admin)] == [kept]
    assert list(as_clinician.get("/patients/?q=chyld").context["page"]) == [kept]
    page = text_of(as_clinician.get(kept.get_absolute_url()))
    assert "The record of Tést Chyld, born 3 Jan 2020, number R-77, Polish" in page


def joined(team, referral):
    """The consents of a patient who had given both, once this referral is joined to them."""
    known = make_patient(team, consents_to_research=True, consents_to_training=True)
    casework.decide(referral, Decision.SOON, same_as=known, by=team.clinician)
    return export_consents(known)


def test_joining_a_referral_withdraws_only_what_its_family_refused(team):
    refused_training = make_referral(team).referral
    assert joined(team, refused_training) == (True, False)
    never_asked = inviting.invite(team.clinic, name="Test Child", by=team.admin).referral
    assert joined(team, never_asked) == (True, True)
    withdrew = inviting.invite(team.clinic, name="Test Child", by=team.admin).referral
    withdraw(withdrew.patient, [Use.RESEARCH], by=team.admin)
    assert joined(team, withdrew) == (False, True)


@pytest.mark.parametrize("refused", [None, "kept", "duplicate"])
def test_a_refusal_to_be_recorded_ends_the_links_of_both_merged_records(
    team, as_clinician, refused
):
    records = {"kept": make_patient(team), "duplicate": make_patient(team)}
    for each in records.values():
        inviting.for_home(each, scale="", rater="", note="", by=team.clinician)
    if refused:
        withdraw(records[refused], [Use.RECORDING], by=team.admin)
    merge(as_clinician, *records.values())
    assert [link.is_live for link in records["kept"].family_links.all()] == [not refused] * 2


def test_records_that_cannot_be_one_person_do_not_merge(team, session, as_clinician):
    baby = make_patient(team, birth_date=date(2025, 1, 1))
    assert "has a session before 1 Jan 2025" in text_of(merge(as_clinician, baby, session.patient))
    for other in (baby, make_patient(make_team("south.example"))):
        assert merge(as_clinician, baby, other).status_code == 404
    assert Patient.objects.count() == 3


def test_a_likely_duplicate_is_pointed_out(team, as_clinician):
    patient, same = make_patient(team, "Zoë Test"), make_patient(team, "zoe test")
    make_patient(team, "Zoë Test", birth_date=date(2011, 1, 1))
    make_patient(make_team("south.example"), "Zoë Test")
    assert list(as_clinician.get(patient.get_absolute_url()).context["duplicates"]) == [same]


def test_analysing_again_leaves_a_persons_edits_standing(session, as_clinician):
    sample = make_draft(session, speech(99, repeated=7))
    reject_event(sample)
    as_clinician.post(reverse("analyse_again", args=[sample.pk]))
    assert "New analysis: waiting" in text_of(as_clinician.get("/sessions/"))
    drafts.store(lifecycle.claim_next("transcript", "test"), sample, speech(100, repeated=50))
    assert sample.drafts.count() == 2
    assert figures(session.patient) == [(6.0, False)]
