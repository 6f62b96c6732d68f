"""A clinic trains its own models, chooses them, and loses them with a patient's consent."""

import shutil
from types import SimpleNamespace

import pytest
from django.urls import reverse

from ml.formats.training_pair import audible
from ml.measures import measure
from ml.models.folder import ModelFolder
from ml.options import ModelSet
from ml.training.labelled_folder import read_labelled_folder
from ml.types import InputError
from tests.clinic import (
    make_draft,
    make_patient,
    make_sample,
    make_session,
    make_team,
    sign,
    signed_in,
    speech,
)
from tests.jobs import run_waiting
from tests.media import synthetic_speech, write_media
from tests.training import enough_to_train, keep_models, signed_sample
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.analysis.models import Job
from webapp.audit.models import AuditEntry
from webapp.jobs import lifecycle
from webapp.jobs.models import Queue
from webapp.patients import consent
from webapp.privacy import erasure
from webapp.records import corrections
from webapp.reports.research import pseudonym
from webapp.training import material, own_models, runs
from webapp.training.models import TrainingJob, UsedSample, Weights
from workers import clinic_models, training
from workers.training_request import Score

PAGE = "/settings/training/"
OLD, BETTER = Score(0.58, 5.6), Score(0.66, 3.8)


@pytest.fixture(autouse=True)
def scratch(settings, tmp_path):
    settings.SCRATCH_DIR = tmp_path / "scratch"
    settings.SCRATCH_DIR.mkdir()
    return settings.SCRATCH_DIR


def renamed_copy(folder):
    shutil.copytree(ModelSet.OPEN.folder, folder)
    models = ModelFolder(folder)
    models.write_manifest(**models.manifest() | {"name": "own"})
    return models


def attempt(clinic, folder, new=BETTER, meanwhile=lambda: None):
    """The worker's part, with made-up scores in place of the model process."""
    job, seen = runs.start(clinic), SimpleNamespace()

    def run(request):
        seen.learnt = {each.speaker for each in read_labelled_folder(request.learnt)}
        seen.held_out = {each.speaker for each in read_labelled_folder(request.held_out)}
        seen.request = request
        renamed_copy(request.out)
        meanwhile()
        return OLD, new

    training.attempt(lifecycle.claim_next(Queue.TRAINING, "test"), folder, run)
    job.refresh_from_db()
    return job, seen


def withdraw(sample):
    consent.withdraw(sample.session.patient, ["training"], by=sample.added_by)


def version_of_a_new_draft(team, runner):
    sample = make_sample(make_session(team))
    run_waiting(runner)
    return Job.objects.get(sample=sample).draft.analysis.models["trained set"]


def test_only_signed_recordings_of_the_clinics_patients_who_agreed_count(team, as_admin):
    signed_sample(team)
    signed_sample(team, agrees=False)
    signed_sample(make_team("south.example"))
    agreed = make_session(team, make_patient(team, consents_to_training=True))
    make_draft(agreed, speech(3), seconds=1)
    sign(make_draft(agreed, speech(3)))

    page = text_of(as_admin.post(reverse("start_training"), follow=True))

    assert "of 10 patients who agreed to training use, and the clinic has 1." in page
    assert "Start training" not in page
    assert not TrainingJob.objects.exists()


def test_two_admins_start_one_training_and_one_cancels_it(team, as_admin):
    enough_to_train(team)
    forms = [open_form(as_admin, PAGE, reverse("start_training")) for _ in range(2)]
    forms[0].send()
    assert runs.UNDER_WAY in text_of(forms[1].send(follow=True))
    job = TrainingJob.objects.get()
    cancelled = open_form(as_admin, PAGE, reverse("cancel_training", args=[job.pk]))
    assert "The last training was cancelled" in text_of(cancelled.send(follow=True))
    assert lifecycle.claim_next(Queue.TRAINING, "test") is None
    assert AuditEntry.objects.filter(what__contains="own models", by=team.admin).count() == 2


@pytest.mark.usefixtures("storage")
def test_better_models_are_offered_and_no_speaker_is_on_both_sides(team, as_admin, tmp_path):
    samples = enough_to_train(team)
    signed_sample(team, agrees=False)

    job, seen = attempt(team.clinic, tmp_path / "first")

    codes = {pseudonym(sample.session.patient, "training"): sample for sample in samples}
    assert (len(seen.learnt), len(seen.held_out)) == (7, 3)
    assert seen.learnt | seen.held_out == set(codes)
    assert {each.sample for each in job.used.all()} == {codes[code] for code in seen.learnt}
    assert AuditEntry.objects.filter(what__contains="to train or test").count() == 10
    assert own_models.in_use(team.clinic) is None
    page = text_of(as_admin.get(PAGE))
    for words in ("0.58", "0.66", "5.6", "3.8", "30 signed stutters of 3 others", "Use these"):
        assert words in page


def test_models_in_use_are_never_scored_on_a_patient_whom_they_learnt_from(team, tmp_path):
    samples = enough_to_train(team)
    usual = runs.plan(team.clinic).held_out
    known = [sample for sample in samples if sample.session.patient in usual]
    archive = clinic_models.packed(renamed_copy(tmp_path / "own").path)
    rival = keep_models(team.clinic, known, archive, is_chosen=True)

    job, seen = attempt(team.clinic, tmp_path / "second")

    assert not seen.held_out & {pseudonym(patient, "training") for patient in usual}
    assert seen.request.options.models == ModelSet.OPEN.folder
    assert job.old_version.startswith("own ")
    assert set(own_models.usable(team.clinic)) == {rival, job}
    own_models.choose(team.clinic, keep_models(team.clinic, samples[2:]))
    with pytest.raises(InputError, match="too few are left"):
        runs.start(team.clinic)


@pytest.mark.parametrize(
    ("f1", "error", "is_better"),
    [(0.60, 5.6, True), (0.59, 1.0, False), (0.9, 5.7, False), (0.5, 1.0, False)],
)
def test_new_models_must_find_more_and_count_no_worse(f1, error, is_better):
    job = TrainingJob(old_f1=0.58, old_error=5.6, new_f1=f1, new_error=error)
    assert job.is_better is is_better


def test_models_that_did_no_better_are_not_kept(team, as_admin, tmp_path):
    enough_to_train(team)
    job, _ = attempt(team.clinic, tmp_path, Score(0.55, 6.1))
    assert not Weights.objects.exists()
    assert not UsedSample.objects.exists()
    page = text_of(as_admin.post(reverse("use_own_models", args=[job.pk]), follow=True))
    for words in (own_models.GONE, "did no better", "0.58", "0.55", "In use: the packaged"):
        assert words in page


def test_too_few_stutters_to_compare_on_are_refused_before_any_training(team, tmp_path):
    for _ in range(10):
        signed_sample(team, analysis=speech(12, blocks=2))
    with pytest.raises(InputError, match=r"needs 30 stutters .* have 6"):
        attempt(team.clinic, tmp_path)


def test_only_so_much_of_a_patient_is_taken_and_the_newest_first(team, monkeypatch):
    older = signed_sample(team)
    newer = make_draft(older.session, speech(10), seconds=3, task="monologue")
    sign(newer)
    monkeypatch.setattr(material, "MOST_MS_A_PATIENT", 4700)
    whole, part = material.newest_speech(older.session.patient)
    assert (whole.sample, part.sample) == (newer, older)
    assert (measure(part.analysis).syllables, audible(part.analysis)[-1].end_ms) == (5, 1500)


def test_a_held_out_patients_withdrawal_stops_a_training(team, as_admin, tmp_path):
    enough_to_train(team)
    patient = runs.plan(team.clinic).held_out[0]
    job, _ = attempt(
        team.clinic,
        tmp_path,
        meanwhile=lambda: consent.withdraw(patient, ["training"], by=team.admin),
    )
    assert job.status == "cancelled"
    assert not Weights.objects.exists()
    assert "The last training was discarded" in text_of(as_admin.get(PAGE))


def merge_into_one_who_never_agreed(sample):
    team = SimpleNamespace(clinic=sample.added_by.clinic, clinician=sample.added_by)
    corrections.merge(make_patient(team), sample.session.patient, by=sample.added_by)


@pytest.mark.parametrize(
    "loss",
    [
        withdraw,
        erasure.erase,
        lambda sample: erasure.erase(sample.session.patient),
        merge_into_one_who_never_agreed,
    ],
)
def test_a_withdrawal_or_erasure_erases_the_models_at_once_and_asks_for_more(
    team, as_admin, as_clinician, loss
):
    learnt, other = signed_sample(team), signed_sample(team)
    job = keep_models(team.clinic, [learnt], is_chosen=True)
    loss(other)
    assert own_models.in_use(team.clinic) == job

    loss(learnt)

    assert not Weights.objects.exists()
    assert clinic_models.options_in_use(team.clinic).models == ModelSet.OPEN.folder
    assert AuditEntry.objects.filter(action="erased", what__contains="own models").count() == 1
    assert "Train the models again" in text_of(as_admin.get(PAGE))
    assert "Models to train again" in text_of(as_admin.get(reverse("inbox")))
    assert "Models to train again" not in text_of(as_clinician.get(reverse("inbox")))
    open_form(as_admin, PAGE, reverse("use_packaged_models")).send()
    assert "Models to train again" not in text_of(as_admin.get(reverse("inbox")))


def test_models_stop_serving_when_a_sample_turns_out_to_be_of_one_who_never_agreed(team):
    sample = signed_sample(team)
    keep_models(team.clinic, [sample], is_chosen=True)
    corrections.move(sample, make_session(team), reason="Slip", by=team.admin)
    assert own_models.in_use(team.clinic) is None
    assert not Weights.objects.exists()


def test_models_from_the_full_set_do_not_serve_a_clinic_that_changes_to_open(team, as_admin):
    team.clinic.model_set = ModelSet.FULL
    job = keep_models(team.clinic, [], is_chosen=True)
    assert own_models.in_use(team.clinic) == job
    team.clinic.refresh_from_db()
    assert own_models.in_use(team.clinic) is None
    assert "Train the models again" in text_of(as_admin.get(PAGE))


def test_chosen_models_make_that_clinics_drafts_alone_until_it_goes_back(
    team, as_admin, runner, scratch, tmp_path
):
    own, sample = renamed_copy(tmp_path / "own"), signed_sample(team)
    job = keep_models(team.clinic, [sample], clinic_models.packed(own.path))
    packaged = own_models.packaged_version(ModelSet.OPEN)

    open_form(as_admin, PAGE, reverse("use_own_models", args=[job.pk])).send()
    assert version_of_a_new_draft(team, runner) == own.version()
    assert version_of_a_new_draft(make_team("south.example"), runner) == packaged
    open_form(as_admin, PAGE, reverse("use_packaged_models")).send()
    assert version_of_a_new_draft(team, runner) == packaged

    clinic_models.remove_unwanted()
    assert list(scratch.rglob("head-*"))
    withdraw(sample)
    clinic_models.remove_unwanted()
    assert not list(scratch.rglob("head-*"))


@pytest.mark.models
def test_a_real_training_scores_both_sets_and_leaves_no_file_behind(
    team, runner, scratch, monkeypatch
):
    """So little speech teaches nothing, so the new models are kept whatever they score."""
    monkeypatch.setattr(material, "FEWEST_STUTTERS", 3)
    monkeypatch.setattr(TrainingJob, "is_better", True)
    said = synthetic_speech("the the the cat sat on the mat")
    for _ in range(10):
        sample = signed_sample(team, analysis=speech(6, repeated=1))
        write_media(scratch.parent / "said.wav", said)
        shutil.copyfile(scratch.parent / "said.wav", sample.job.draft.playback.path)
    signed_in(team.admin).post(reverse("start_training"))

    run_waiting(runner)

    job = TrainingJob.objects.get()
    assert (job.status, job.failure, job.attempt) == ("done", "", 1)
    assert job.old_f1 > 0.5
    assert None not in (job.new_f1, job.old_error, job.new_error)
    assert not [file for file in scratch.rglob("*") if file.is_file()]
    own_models.choose(team.clinic, job)
    own = ModelFolder(clinic_models.options_in_use(team.clinic).models)
    assert own.version() == job.new_version
    assert own.head("1").read_bytes() != ModelFolder(ModelSet.OPEN.folder).head("1").read_bytes()
