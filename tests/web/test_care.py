"""A patient's status, clinician and contacts, and the waiting list."""

import json
from datetime import timedelta
from importlib import import_module
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.urls import reverse
from django.utils import timezone

from tests.clinic import (
    make_draft,
    make_member,
    make_patient,
    make_sample,
    make_session,
    signed_in,
    speech,
)
from tests.referrals import make_referral
from tests.web.open_form import open_form
from webapp.accounts.models import Clinic, User
from webapp.accounts.services import change_membership
from webapp.patients import care
from webapp.patients.models import Contact, Patient, Programme, StatusChange
from webapp.patients.services import save_contact
from webapp.privacy.erasure import erase
from webapp.recordings.models import Sample
from webapp.records import corrections
from webapp.triage import casework
from webapp.triage.models import Decision, Referral


def ago(days):
    return timezone.localdate() - timedelta(days=days)


def fresh(patient):
    return Patient.objects.get(pk=patient.pk)


def waiting(team, days, name="Test Child", **fields):
    patient = make_patient(team, name, **fields)
    care.set_status(patient, "waiting", by=team.admin, on=ago(days))
    return patient


def care_form(client, patient):
    return open_form(client, reverse("edit_care", args=[patient.pk]))


def test_a_new_patient_is_their_clinicians_and_a_coordinators_waits(team):
    for user in (team.clinician, team.coordinator):
        open_form(signed_in(user), reverse("add_patient")).send(name=user.role)
    assert list(Patient.objects.values_list("status", "clinician", "waiting_since")) == [
        ("assessment", team.clinician.pk, None),
        ("waiting", None, ago(0)),
    ]


def test_starting_an_assessment_ends_the_wait_once_and_keeps_its_length(team, as_clinician):
    patient = waiting(team, 40, priority=1)
    for _ in range(2):
        as_clinician.post(reverse("start_assessment", args=[patient.pk]))
    ended, _ = patient.status_changes.all()
    assert (ended.date, ended.waited_since, ended.priority) == (ago(0), ago(40), 1)
    assert (fresh(patient).clinician, fresh(patient).waiting_since) == (team.clinician, None)


def test_a_slip_put_right_the_same_day_keeps_their_place(team, as_clinician):
    patient = waiting(team, 40)
    for status in ("discharged", "waiting"):
        care_form(as_clinician, patient).send(status=status)
    assert fresh(patient).waiting_since == ago(40)
    assert patient.status_changes.count() == 1


def test_a_status_can_be_dated_but_not_before_the_last(team, as_clinician):
    patient = waiting(team, 10)
    care_form(as_clinician, patient).send(since=ago(30))
    assert fresh(patient).waiting_since == ago(30)
    refused = care_form(as_clinician, patient).send(status="therapy", since=ago(31))
    assert "The status before this one began" in refused.text
    care_form(as_clinician, patient).send(status="therapy", since=ago(3))
    assert patient.status_changes.first().date == ago(3)


def test_two_open_forms_keep_each_others_changes(team, as_clinician, as_admin):
    patient = waiting(team, 10)
    first, second = care_form(as_clinician, patient), care_form(as_admin, patient)
    first.send(status="therapy", **{f"shares_{team.admin.pk}": "on"})
    second.send(due_on=ago(-7), **{f"shares_{team.clinician.pk}": "on"})
    assert (fresh(patient).status, fresh(patient).due_on) == ("therapy", ago(-7))
    assert patient.shared_with.count() == 2


def test_a_student_neither_discharges_nor_decides_a_referral(team):
    student, patient = signed_in(make_member(team, "student", is_student=True)), waiting(team, 1)
    assert "cannot discharge" in care_form(student, patient).send(status="discharged").text
    decide = reverse("decide_referral", args=[make_referral(team).referral_id])
    assert student.post(decide, {"decision": "no_action"}).status_code == 403


def test_someone_discharged_is_not_overdue(team, as_clinician):
    patient = make_patient(team, due_on=ago(3))
    assert "Overdue" in as_clinician.get(patient.get_absolute_url()).text
    care_form(as_clinician, patient).send(status="discharged")
    assert not Patient.objects.filter(care.overdue())


@pytest.mark.parametrize(
    ("decision", "answers", "priority"),
    [
        (Decision.ROUTINE, {}, "Routine"),
        (Decision.SOON, {}, "Soon"),
        (Decision.SOON, {"serious_distress": "yes"}, "Urgent"),
    ],
)
def test_an_accepted_referral_waits_from_the_day_it_came(team, decision, answers, priority):
    link = make_referral(team, days_ago=9, **answers)
    form = open_form(signed_in(team.clinician), reverse("decide_referral", args=[link.referral_id]))
    form.send(decision=decision.value)
    patient = fresh(link.patient)
    assert (patient.status, patient.waiting_since) == ("waiting", ago(9))
    assert (patient.get_priority_display(), patient.clinician) == (priority, team.clinician)
    assert list(patient.contacts.values_list("name", "email")) == [
        ("A Parent", "parent@home.example")
    ]


def test_a_decision_taken_back_leaves_the_waiting_list(team):
    link = make_referral(team)
    casework.decide(link.referral, Decision.SOON, by=team.admin)
    casework.reopen(link.referral, by=team.admin)
    casework.decide(link.referral, Decision.NO_ACTION, by=team.admin)
    assert fresh(link.patient).status == "discharged"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("therapy", ("therapy", None, 0)),
        ("waiting", ("waiting", 50, 0)),
        ("discharged", ("waiting", 2, 2)),
    ],
)
def test_a_referral_of_a_known_patient_never_sets_them_back(team, before, after):
    known = make_patient(team, priority=0, clinician=team.clinician)
    care.set_status(known, before, by=team.admin, on=ago(50))
    referral = make_referral(team, days_ago=2).referral
    casework.decide(referral, Decision.ROUTINE, same_as=known, by=team.admin)
    known = fresh(known)
    assert (known.status, known.days_waited, known.priority) == after
    assert known.clinician == team.clinician


def test_a_merge_keeps_the_wait_the_contacts_and_both_clinicians(team):
    programme = Programme.objects.create(clinic=team.clinic, name="Test programme")
    kept = make_patient(team, clinician=team.admin, status="discharged")
    duplicate = waiting(team, 20, clinician=team.clinician, priority=0, programme=programme)
    for each in (kept, duplicate):
        each.shared_with.add(team.admin)
        save_contact(Contact(patient=each, name="Test Parent"))
    corrections.merge(kept, duplicate, by=team.admin)
    kept = fresh(kept)
    assert (kept.days_waited, kept.is_urgent, kept.programme) == (20, True, programme)
    assert (kept.clinician, kept.contacts.count()) == (team.admin, 2)
    assert team.clinician in kept.shared_with.all()


def test_an_export_has_the_new_records_and_erasure_leaves_none(team, as_admin):
    programme = Programme.objects.create(clinic=team.clinic, name="Test programme")
    patient = waiting(team, 5, programme=programme)
    patient.shared_with.add(team.clinician)
    save_contact(Contact(patient=patient, name="Test Parent"))
    archive = ZipFile(BytesIO(as_admin.get(reverse("export_person", args=[patient.pk])).getvalue()))
    for kind in ("contact", "statuschange", "patient_shared_with"):
        assert len(json.loads(archive.read(f"hearken-record/records/patients.{kind}.json"))) == 1
    assert b"Test programme" in archive.read("hearken-record/programmes.json")
    erase(patient)
    for model in (Contact, StatusChange, Patient.shared_with.through):
        assert not model.objects.exists()


def test_a_leavers_caseload_and_shares_go_to_their_successor(team):
    own, shared = make_patient(team, clinician=team.clinician), make_patient(team)
    shared.shared_with.add(team.clinician)
    change_membership(team.clinician, role="clinician", is_active=False, successor=team.admin)
    assert fresh(own).clinician == team.admin
    assert list(shared.shared_with.all()) == [team.admin]


def test_under_the_limit_whoever_adds_or_is_given_a_patient_can_open_them(team, as_clinician):
    Clinic.objects.update(own_caseloads_only=True)
    open_form(as_clinician, reverse("add_patient")).send(name="Added", clinician="")
    open_form(as_clinician, reverse("invite_family")).send(name="Invited")
    casework.assign(make_referral(team).referral, fresh_member(team.clinician), by=team.admin)
    booked = make_patient(team)
    booking = open_form(signed_in(team.coordinator), reverse("add_session", args=[booked.pk]))
    booking.send(clinician=team.clinician.pk)
    pages = [
        as_clinician.get(each.get_absolute_url(), follow=True) for each in Patient.objects.all()
    ]
    assert [page.status_code for page in pages] == [200] * 4


def fresh_member(member):
    return User.objects.get(pk=member.pk)


def test_under_the_limit_no_patients_page_names_another(team, as_clinician, as_admin):
    Clinic.objects.update(own_caseloads_only=True)
    own = make_session(team, make_patient(team, clinician=team.clinician, record_number="7"))
    other = make_session(team, make_patient(team, "Secretname", record_number="7"))
    moved, twin = (make_draft(other, speech(3), original_name="same.txt") for _ in range(2))
    corrections.move(Sample.objects.get(pk=moved.pk), own, reason="Misfiled", by=team.admin)
    make_sample(own)
    for record in (own.patient, moved):
        assert "Secretname" in as_admin.get(record.get_absolute_url()).text
        page = as_clinician.get(record.get_absolute_url()).text
        assert not any(str(each) in page for each in ("Secretname", other.patient_id, twin.pk))


def test_an_upgrade_gives_each_patient_what_their_record_shows(team):
    seen, never = make_patient(team), make_patient(team)
    make_session(team, seen, date=ago(90), clinician=team.admin)
    make_session(team, seen, date=ago(9))
    accepted, assessed = (make_referral(team, days_ago=30).patient for _ in range(2))
    make_session(team, assessed, date=ago(2))
    Referral.objects.update(decision="soon", decided_by=team.admin)
    import_module("webapp.patients.migrations.0009_first_caseloads").fill(apps, None)
    found = [fresh(each) for each in (seen, never, accepted, assessed)]
    assert [(each.clinician, each.status, each.days_waited) for each in found] == [
        (team.clinician, "", None),
        (None, "", None),
        (team.admin, "waiting", 30),
        (team.clinician, "", None),
    ]
