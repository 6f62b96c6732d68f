import pytest
from django.urls import reverse

from tests import learners
from tests.clinic import export_consents, make_patient, make_session, signed_in
from tests.referrals import make_referral
from tests.web.open_form import forms_in, open_form
from tests.web.pages import text_of
from webapp.accounts.models import User
from webapp.learners.models import Candidate
from webapp.patients.models import Patient, PatientSession


def test_saving_a_name_keeps_a_withdrawal_made_meanwhile(team, as_admin, as_clinician):
    patient = make_patient(team, consents_to_research=True, consents_to_training=True)
    form = open_form(as_admin, reverse("edit_patient", args=[patient.pk]))
    uses = {"uses": ["research", "training"]}
    as_clinician.post(reverse("withdraw_consent", args=[patient.pk]), uses)
    form.send(name="Test Renamed")
    patient = Patient.objects.get()
    assert patient.name == "Test Renamed"
    assert export_consents(patient) == (False, False)


def test_saving_a_date_keeps_the_notes_written_meanwhile(as_admin, as_clinician, session):
    address = reverse("edit_session", args=[session.pk])
    form = open_form(as_admin, address)
    open_form(as_clinician, address).send(notes="Line one\r\nline two")
    form.send(date="2024-06-02")
    session = PatientSession.objects.get()
    assert (session.date.day, session.notes.splitlines()) == (2, ["Line one", "line two"])


def test_two_peoples_notes_are_both_shown_before_one_replaces_the_other(
    team, as_admin, as_clinician
):
    address = reverse("edit_session", args=[make_session(team, notes="One\ntwo").pk])
    form = open_form(as_admin, address)
    open_form(as_clinician, address).send(notes="<b>Theirs</b>")
    refused = form.send(notes="Mine", date="2024-06-02")
    assert "it was changed to “<b>Theirs</b>”" in text_of(refused)
    assert PatientSession.objects.get().notes == "<b>Theirs</b>"
    forms_in(refused)[0].send()
    session = PatientSession.objects.get()
    assert (session.notes, session.date.day) == ("Mine", 2)


def test_the_same_change_made_twice_is_no_clash(team, as_admin):
    address = reverse("edit_patient", args=[make_patient(team).pk])
    tabs = [open_form(as_admin, address) for _ in range(2)]
    assert [tab.send(name="Test Renamed").status_code for tab in tabs] == [302, 302]


def test_a_role_saved_from_an_old_page_does_not_let_a_leaver_back_in(team, as_admin):
    address = reverse("membership", args=[team.clinician.pk])
    old = open_form(as_admin, address)
    open_form(as_admin, address).send(is_active=None)
    old.send(role="coordinator")
    member = User.objects.get(pk=team.clinician.pk)
    assert (member.role, member.is_active) == ("coordinator", False)


def test_a_clash_over_a_choice_names_it(team, as_admin):
    address = reverse("membership", args=[team.clinician.pk])
    old = open_form(as_admin, address)
    open_form(as_admin, address).send(role="admin")
    assert "it was changed to “Admin”." in text_of(old.send(role="coordinator"))


def test_a_candidates_mark_of_stuttering_outlasts_an_old_page(team, as_admin):
    learners.switch_on(team)
    address = reverse("edit_candidate", args=[learners.make_candidate(team).pk])
    old = open_form(signed_in(team.coordinator), address)
    open_form(as_admin, address).send(stutters="on")
    old.send(group="3B")
    assert Candidate.objects.values_list("stutters", "group").get() == (True, "3B")


def test_a_referral_is_not_taken_from_a_colleague_unseen(team, as_admin, as_clinician):
    referral = make_referral(team).referral
    assign = reverse("assign_referral", args=[referral.pk])
    old = open_form(as_admin, referral.get_absolute_url(), assign)
    as_clinician.post(reverse("claim_referral", args=[referral.pk]))
    assert "changed to “Test clinician”" in text_of(old.send(assignee=team.admin.pk))


@pytest.mark.parametrize(
    ("page", "field", "theirs", "mine"),
    [
        ("clinic_settings", "name", "Their Clinic", "My Clinic"),
        ("sign_in_rules", "idle_minutes", "10", "60"),
        ("retention_rules", "trail_years", "7", "9"),
        ("triage_settings", "care", "Their terms.", "My terms."),
        ("learner_settings", "notice", "Their notice.", "My notice."),
        ("edit_speaking_test", "title", "Their test", "My test"),
        ("edit_question", "text", "The cat sat down.", "The dog ran home."),
        ("edit_patient", "languages", "Polish, Urdu", "Irish"),
    ],
)
def test_a_setting_changed_meanwhile_is_kept_or_shown(team, as_admin, page, field, theirs, mine):
    learners.switch_on(team)
    test = learners.make_test(team)
    records = {
        "edit_speaking_test": test,
        "edit_question": test.questions.first(),
        "edit_patient": make_patient(team),
    }
    address = reverse(page, args=[records[page].pk] if page in records else [])
    untouched, clashing, other = (open_form(as_admin, address) for _ in range(3))
    other.send(**{field: theirs})
    assert untouched.send().status_code == 302
    (refused, *_) = forms_in(clashing.send(**{field: mine}))
    assert open_form(as_admin, address).values[field] == theirs
    refused.send()
    assert open_form(as_admin, address).values[field] == mine
