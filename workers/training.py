"""One attempt at training a clinic's own models."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ml.measures import measure
from ml.models.folder import ModelFolder
from ml.types import Stage
from webapp.analysis.options import options_for
from webapp.jobs import lifecycle
from webapp.patients.models import Patient
from webapp.recordings.models import Sample
from webapp.training import material, runs
from webapp.training.models import TrainingJob
from workers import clinic_models
from workers.messages import Run
from workers.training_request import Train


def attempt(claim: lifecycle.Claim, scratch: Path, run: Run) -> None:
    job = TrainingJob.objects.get(pk=claim.job_id)
    # Always from the packaged set, so that nothing of an earlier training's patients is handed on.
    request = Train(options_for(job.clinic), clinic_models.options_in_use(job.clinic), scratch)
    split = runs.plan(job.clinic)
    learnt = _write(claim, split.learnt, request.learnt)
    held_out = _write(claim, split.held_out, request.held_out)
    job.learnt_patients, job.held_out_patients = _patient_count(learnt), _patient_count(held_out)
    job.held_out_stutters = sum(held_out.values())
    material.check_enough(job)
    if not runs.note_used(claim, [*learnt, *held_out]):
        return
    old, new = run(request)
    job.old_f1, job.old_error = old.f1, old.percent_ss_error
    job.new_f1, job.new_error = new.f1, new.percent_ss_error
    folders = (request.options.models, request.in_use.models, request.out)
    job.start_version, job.old_version, job.new_version = (
        ModelFolder(folder).version() for folder in folders
    )
    runs.store(claim, job, learnt, clinic_models.packed(request.out))


def _write(claim: lifecycle.Claim, patients: Sequence[Patient], folder: Path) -> dict[Sample, int]:
    """Returns each sample that is in the folder, with how many stutters it has there."""
    written: dict[Sample, int] = {}
    for pair in (pair for patient in patients for pair in material.newest_speech(patient)):
        if not lifecycle.renew(claim, Stage.LOADING, 0):
            break
        # A lost recording is left out, as it is from the export.
        with suppress(FileNotFoundError), pair.playback.open("rb") as sound:
            for name, content in pair.files(sound).items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with (folder / name).open("wb") as file:
                    file.writelines(content)
            written[pair.sample] = measure(pair.analysis).stuttered_syllables
    return written


def _patient_count(samples: dict[Sample, int]) -> int:
    return len({sample.session.patient_id for sample in samples})
