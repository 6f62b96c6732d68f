import io
import json
import zipfile
from datetime import date, timedelta

import pytest
from django.apps import apps
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone

from tests.clinic import (
    make_draft,
    make_patient,
    make_sample,
    make_session,
    make_tap_count,
    make_team,
    reject_event,
    sign,
    signed_in,
    speech,
)
from tests.reports import pages_of
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.audit.models import AuditEntry
from webapp.core import people
from webapp.core.files import stored_names
from webapp.learners.models import Candidate, Sitting, SittingLink
from webapp.patients.models import Patient
from webapp.portal.links import issue
from webapp.portal.models import Link, Part, Upload
from webapp.privacy import erasure, retention
from webapp.privacy.models import Retention
from webapp.recordings.models import Sample
from webapp.records import corrections, deletion
from webapp.review import ratings
from webapp.triage.models import FamilyLink, Referral

NAME = "Zoë Secretname"


def everything_stored():
    return str([list(model._base_manager.values()) for model in apps.get_models()])


def full_record(team, name=NAME, **fields):
    """A signed recording, a voided sample, a deleted one and a tap count."""
    session = make_session(team, make_patient(team, name, **fields), notes=f"Note on {name}")
    sample = make_draft(session, speech(6, repeated=2), seconds=1, original_name=f"{name}.wav")
    reject_event(sample)
    sign(sample, narrative=f"Narrative on {name}")
    corrections.void(make_draft(session, speech(2), text="voided"), reason=name, by=team.admin)
    deletion.delete(make_draft(session, speech(2), text="deleted"), by=team.admin)
    make_tap_count(session, 10, 1)
    return sample


def export_of(client, person):
    answer = client.get(reverse("export_person", args=[person.pk]))
    assert "Secretname" not in answer["Content-Disposition"]
    archive = zipfile.ZipFile(io.BytesIO(answer.getvalue()))
    return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


@pytest.mark.usefixtures("storage")
def test_an_export_has_all_that_is_held_on_one_person_and_nothing_on_another(team, as_admin):
    sample = full_record(team)
    full_record(team, "Test Othername")
    as_admin.get(sample.get_absolute_url())
    files = export_of(as_admin, sample.session.patient)

    assert files[f"files/originals/{sample.pk}.wav"] == sample.original.read()
    assert len(json.loads(files["records/recordings.sample.json"])) == 3
    assert json.loads(files["records/patients.patient.json"])[0]["name"] == NAME
    assert len(json.loads(files["records/review.loggededit.json"])) == 1
    assert b"viewed" in files["audit-trail.csv"]
    (report,) = (content for name, content in files.items() if name.endswith("-signed.pdf"))
    assert f"Narrative on {NAME}" in " ".join(pages_of(report))
    everything = b"".join(files.values())
    assert b"Othername" not in everything
    assert team.admin.password.encode() not in everything


@pytest.mark.usefixtures("storage")
def test_an_export_says_which_file_is_missing(as_admin, session):
    default_storage.delete(name := make_sample(session).original.name)
    assert name.encode() in export_of(as_admin, session.patient)["MISSING.txt"]


def test_an_admin_who_is_rating_blind_cannot_read_the_result_from_an_export(team, as_admin):
    sample = full_record(team)
    ratings.ask(sample.sign_offs.get(), team.admin)
    page = as_admin.get(reverse("export_person", args=[sample.session.patient_id]), follow=True)
    assert "rating one of their samples blind" in text_of(page)


@pytest.mark.usefixtures("storage")
def test_erasure_leaves_no_row_file_or_id_of_theirs_and_all_of_another(team, as_admin):
    other = full_record(team, "Test Othername")
    others_rows, others_files = people.Holdings(other.session.patient).ids, set(stored_names())
    sample = full_record(team)
    ratings.ask(sample.sign_offs.get(), team.admin)
    patient = sample.session.patient
    default_storage.save(f"playback/{sample.pk}/9.wav", ContentFile(b"left by a killed worker"))
    scratch = settings.SCRATCH_DIR / "attempts" / f"{sample.job.pk}.1"
    scratch.mkdir(parents=True)
    as_admin.get(reverse("sample_audio", args=[sample.pk]))
    ids = people.Holdings(patient).record_ids

    place = reverse("erase_person", args=[patient.pk])
    assert "not the name" in text_of(as_admin.post(place, {"name": "Test Othername"}))
    as_admin.post(place, {"name": " zoe  secretname"}, follow=True)

    stored = everything_stored()
    assert not [each for each in ("Secretname", *map(str, ids)) if each in stored]
    assert set(stored_names()) == others_files
    assert not scratch.exists()
    assert people.Holdings(other.session.patient).ids == others_rows
    trail = text_of(as_admin.get("/audit/"))
    assert "Played a recording since erased Test admin" in trail
    assert "Erased a person's whole record" in trail


def test_an_erasure_that_is_cut_short_hides_the_record_and_is_finished_later(team, monkeypatch):
    sample = full_record(team)

    def fail(name):
        raise OSError

    with monkeypatch.context() as broken:
        broken.setattr(default_storage, "delete", fail)
        with pytest.raises(OSError):  # noqa: PT011
            erasure.erase(sample.session.patient)
    assert not Patient.objects.exists()
    deletion.purge_expired()
    assert not Patient.everything.exists()
    assert not default_storage.exists(sample.original.name)


def test_an_admin_erases_a_deleted_patient_without_waiting(team, as_admin, session):
    deletion.delete(session.patient, by=team.admin)
    place = reverse("erase_person", args=[session.patient_id])
    assert place in as_admin.get(reverse("deleted")).text
    as_admin.post(place, {"name": session.patient.name})
    assert not Patient.everything.exists()


def test_every_stored_file_belongs_to_a_person():
    reached = {model for kind in people.person_models() for model in people.routes(kind)}
    with_files = {model for model in apps.get_models() if people.file_fields(model)}
    assert Sample in with_files
    assert with_files <= reached


@pytest.mark.usefixtures("storage")
def test_without_its_recording_a_result_stands_and_says_so(team, as_admin):
    sample = full_record(team)
    stored = [sample.original.name, sample.job.draft.playback.name]
    as_admin.post(reverse("remove_recordings", args=[sample.session.patient_id]), {"name": NAME})
    assert not any(map(default_storage.exists, stored))
    assert as_admin.get(reverse("sample_audio", args=[sample.pk])).status_code == 404
    page = text_of(as_admin.post(reverse("analyse_again", args=[sample.pk]), follow=True))
    for words in ("Signed by", "recording has been removed", "cannot be analysed again"):
        assert words in page
    assert as_admin.get(reverse("review", args=[sample.pk])).status_code == 200
    assert as_admin.get(reverse("sample_exports", args=[sample.pk]), {"pdf": ""}).status_code == 200


def test_a_withdrawal_takes_a_patient_out_of_that_export_alone(team, as_admin, as_clinician):
    patient = full_record(
        team, consents_to_training=True, consents_to_research=True
    ).session.patient
    place = reverse("withdraw_consent", args=[patient.pk])
    page = as_clinician.post(place, {"uses": ["training"]}, follow=True)
    assert "consent to training use was withdrawn, as noted by Test clinician" in text_of(page)
    exports = as_admin.get(reverse("clinic_exports")).context
    assert (exports["for_training"], exports["for_research"]) == (0, 1)


def test_no_sample_is_added_until_they_agree_to_being_recorded_again(as_clinician, session):
    def add_sample():
        fields = {"task": "conversation", "text": "the b-ball"}
        as_clinician.post(reverse("add_sample", args=[session.pk]), fields)
        return Sample.objects.count()

    as_clinician.post(reverse("withdraw_consent", args=[session.patient_id]), {"uses": "recording"})
    assert add_sample() == 0
    agrees = reverse("allow_recording", args=[session.patient_id])
    open_form(as_clinician, session.patient.get_absolute_url(), agrees).send()
    assert add_sample() == 1


def test_nothing_is_removed_until_a_clinic_sets_a_rule_of_its_own(team, as_admin, clock):
    full_record(team)
    as_admin.post(reverse("retention_rules"), {})
    other = make_team("south.example").clinic
    periods = {"recordings_months": 1, "patients_years": 1, "trail_years": 1}
    Retention.objects.create(clinic=other, patients_until_age=None, **periods)
    clock.advance(days=365 * 60)
    before = everything_stored()
    retention.apply()
    assert everything_stored() == before


def test_a_rule_removes_recordings_once_they_are_old_enough(team, clock):
    Retention.objects.create(clinic=team.clinic, recordings_months=6)
    old = full_record(team)
    clock.advance(days=183)
    new = make_draft(old.session, speech(3), seconds=1, text="newer")
    retention.apply()
    assert default_storage.exists(old.original.name)
    clock.advance(days=2)
    retention.apply()
    kept = [default_storage.exists(each.original.name) for each in (old, new)]
    assert kept == [False, True]
    assert Sample.everything.filter(original="").get() == old
    assert AuditEntry.objects.get(action="erased").record_id == old.pk


def test_a_rule_erases_only_patients_who_are_long_gone_and_grown_up(team, clock):
    Retention.objects.create(clinic=team.clinic, patients_years=8, patients_until_age=25)
    adult, child = date(1980, 1, 1), timezone.localdate()
    full_record(team, "Test Gone", birth_date=adult)
    returned = make_session(team, make_patient(team, "Test Returned", birth_date=adult))
    make_patient(team, "Test Child", birth_date=child)
    make_patient(team, "Test Ageless", birth_date=None)
    clock.advance(days=365 * 5)
    make_tap_count(returned, 10, 1)
    clock.advance(days=365 * 4)
    retention.apply()
    left = set(Patient.everything.values_list("name", flat=True))
    assert left == {"Test Returned", "Test Child", "Test Ageless"}


def test_rules_that_would_remove_something_are_shown_before_they_are_saved(team, clock):
    full_record(team)
    clock.advance(days=100)
    client, place = signed_in(team.admin), reverse("retention_rules")
    page = client.post(place, {"recordings_months": 2})
    assert "1 recording" in text_of(page)
    confirmed = page.context["asked"]
    client.post(place, {"recordings_months": 1, "confirmed": confirmed})
    assert not Retention.objects.exists()
    client.post(place, {"recordings_months": 2, "confirmed": confirmed})
    assert Retention.objects.get().recordings_months == 2


def referred(team, **fields):
    patient = make_patient(team, NAME, is_provisional=True)
    referral = Referral.objects.create(patient=patient, remarks="Secretnote", **fields)
    link = FamilyLink(clinic=team.clinic, patient=patient, referral=referral, purpose="referral")
    return patient, issue(link, timedelta(days=7))


def candidate(team):
    person = Candidate.objects.create(clinic=team.clinic, name=NAME)
    sitting = Sitting.objects.create(candidate=person, title="Secretnote", added_by=team.admin)
    return person, issue(SittingLink(clinic=team.clinic, sitting=sitting), timedelta(days=7))


@pytest.mark.usefixtures("storage")
@pytest.mark.parametrize("make", [referred, candidate])
def test_referrals_and_candidates_are_people_too(team, as_admin, make):
    person, link = make(team)
    part = Part(upload=Upload.objects.create(link=link, key="k", size=99), offset=0)
    part.file.save(f"parts/{part.pk}", ContentFile(b"Secretsound"))
    assert people.owner_of(Part, part.pk) == (person.pk, team.clinic.pk)

    exported = b"".join(export_of(as_admin, person).values())
    assert b"Secretnote" in exported
    assert b"Secretsound" in exported
    assert link.token_hash.encode() not in exported

    as_admin.post(reverse("withdraw_consent", args=[person.pk]), {"uses": "recording"})
    assert not Link.objects.get().is_live

    as_admin.post(reverse("erase_person", args=[person.pk]), {"name": NAME})
    assert "Secret" not in everything_stored()
    assert not Link.objects.exists()
    assert not default_storage.exists(part.file.name)


def test_rules_erase_old_candidates_and_closed_referrals_but_not_one_that_waits(team, clock):
    Retention.objects.create(clinic=team.clinic, referrals_months=6, candidates_months=6)
    candidate(team)
    referred(team, decision="no_action")
    waiting, _ = referred(team, waiting_since=timezone.now())
    recalled, _ = referred(team, decision="monitor", waiting_since=timezone.now() + timedelta(365))
    patient = make_patient(team)
    clock.advance(days=200)
    retention.apply()
    assert set(Patient.everything.all()) == {waiting, recalled, patient}
    assert not Candidate.objects.exists()


def test_no_rule_erases_someone_who_waits_or_is_still_due(team, clock):
    Retention.objects.create(clinic=team.clinic, patients_years=1, patients_until_age=None)
    today = timezone.localdate()
    waiting = make_patient(team, status="waiting", waiting_since=today)
    recalled = make_patient(team, status="maintenance", due_on=today + timedelta(days=500))
    make_patient(team, status="therapy", due_on=today)
    clock.advance(days=400)
    retention.apply()
    assert set(Patient.everything.all()) == {waiting, recalled}
