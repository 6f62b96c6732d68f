import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests import learners
from tests.clinic import export_consents, make_patient, signed_in
from tests.referrals import make_referral
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.learners import sittings
from webapp.learners.models import Answer, Sitting, SittingLink
from webapp.patients import consent
from webapp.patients.models import PatientConsent, Use
from webapp.portal import links
from webapp.records import corrections


def withdraw(client, person, *uses):
    open_form(client, reverse("withdraw_consent", args=[person.pk])).send(uses=uses)


def agreeing_again(client, person):
    action = reverse("allow_recording", args=[person.pk])
    return open_form(client, person.get_absolute_url(), action)


def test_each_change_adds_a_line_that_says_who_noted_it(team, as_admin, as_clinician):
    patient = make_patient(team)
    edit = reverse("edit_patient", args=[patient.pk])
    open_form(as_admin, edit).send(consents_to_research="on")
    first = PatientConsent.objects.values().get()
    open_form(as_admin, edit).send(name="Test Renamed")
    withdraw(as_clinician, patient, "research")
    assert export_consents(patient) == (False, False)
    assert list(PatientConsent.objects.values())[1:] == [first]
    page = text_of(as_admin.get(patient.get_absolute_url()))
    assert "research use was given, as noted by Test admin" in page
    assert "research use was withdrawn, as noted by Test clinician" in page


def test_an_old_page_does_not_undo_a_later_withdrawal(team, as_admin, as_clinician):
    patient = make_patient(team)
    withdraw(as_admin, patient, "recording")
    old = agreeing_again(as_clinician, patient)
    agreeing_again(as_admin, patient).send()
    withdraw(as_admin, patient, "recording")
    assert "Nothing was changed" in text_of(old.send(follow=True))
    assert consent.has_refused_recording(patient)


def test_a_family_is_asked_again_after_a_withdrawal(team, as_admin):
    link = make_referral(team)
    assert "given by A Parent" in text_of(as_admin.get(link.referral.get_absolute_url()))
    withdraw(as_admin, link.patient, "recording")
    refusal = consent.refusal_to_be_recorded(link.patient)
    consent.allow_recording(link.patient, refusal_seen=str(refusal.pk), by=team.admin)
    assert consent.agreed_uses(link.patient) == {Use.RECORDING}


def test_the_later_yes_of_one_record_does_not_override_the_others_no(team):
    kept, duplicate = make_patient(team), make_patient(team)
    consent.withdraw(kept, list(Use), by=team.admin)
    for is_given in (False, True):
        consent.note_changes(duplicate, dict.fromkeys(Use, is_given), by=team.admin)
    corrections.merge(kept, duplicate, by=team.admin)
    assert consent.agreed_uses(kept) == set()


@pytest.fixture
def sitting(team, as_clinician):
    """Of a candidate who has withdrawn."""
    learners.switch_on(team)
    sitting = learners.make_sitting(team, learners.make_candidate(team, group="3B"))
    sittings.issue_link(sitting, by=team.admin)
    withdraw(as_clinician, sitting.candidate, "recording")
    return sitting


def live_links():
    return links.live(SittingLink.objects.all())


def test_a_candidate_who_withdrew_gets_no_link_until_they_agree_again(team, as_admin, sitting):
    candidate, coordinator = sitting.candidate, signed_in(team.coordinator)
    new_link = reverse("new_test_link", args=[sitting.pk])
    assert "do not agree to being recorded" in coordinator.get(candidate.get_absolute_url()).text
    assert consent.REFUSED in text_of(coordinator.post(new_link, follow=True))
    assert not live_links()
    agreeing_again(as_admin, candidate).send()
    coordinator.post(new_link)
    assert live_links()


def test_a_groups_test_leaves_out_whoever_withdrew_and_says_so(team, as_admin, sitting):
    other = learners.make_candidate(team, "Test Other", group="3B")
    chosen = {"test": learners.make_test(team, "Another").pk}
    everyone = {"candidates": [other.pk, sitting.candidate_id]}
    page = as_admin.post(f"{reverse('set_group_test')}?group=3B", chosen | everyone)
    assert f"Test Learner: {consent.REFUSED}" in text_of(page)
    assert live_links().get().sitting.candidate == other
    assert Sitting.objects.filter(candidate=sitting.candidate).count() == 1


def test_no_answer_is_uploaded_for_a_candidate_who_withdrew(as_admin, sitting):
    form = open_form(as_admin, reverse("upload_answers", args=[sitting.pk]))
    field = form.tag.find(type="file")["name"]
    page = form.send(follow=True, **{field: SimpleUploadedFile("a.txt", b"i go to the park")})
    assert consent.REFUSED in text_of(page)
    assert not Answer.objects.exclude(answered_at=None).exists()
