"""Starting a training, and storing what it used and made."""

from collections.abc import Collection

from django.conf import settings
from django.db import transaction

from ml.types import InputError
from webapp.accounts.models import Clinic
from webapp.audit import trail
from webapp.audit.rules import Action
from webapp.jobs import lifecycle
from webapp.jobs.models import UNFINISHED
from webapp.recordings.models import Sample
from webapp.training import material, own_models, revoking
from webapp.training.models import TrainingJob, UsedSample, Weights

SERVERS_OWN = "This server uses a folder of its own models for every clinic, so none can train."
UNDER_WAY = "A training is already under way."
RESULT_FIELDS = (
    "sample_count", "learnt_patients", "held_out_patients", "held_out_stutters", "start_version",
    "old_version", "new_version", "old_f1", "new_f1", "old_error", "new_error",
)  # fmt: skip


def plan(clinic: Clinic) -> material.Split:
    """Raises InputError with the reason why the clinic cannot train."""
    if settings.HEARKEN_MODELS:
        raise InputError(SERVERS_OWN)
    return material.split(clinic, own_models.in_use(clinic))


@transaction.atomic
def start(clinic: Clinic) -> TrainingJob:
    own_models.lock(clinic)
    if clinic.trainings.filter(status__in=UNFINISHED).exists():
        raise InputError(UNDER_WAY)
    plan(clinic)
    clinic.trainings.filter(weights=None, is_chosen=False).delete()
    job = TrainingJob(clinic=clinic)
    lifecycle.start(job)
    return job


@transaction.atomic
def note_used(claim: lifecycle.Claim, samples: Collection[Sample]) -> bool:
    """From now a withdrawal or an erasure stops the job. False: it has been stopped."""
    if not claim.job.update(sample_count=len(samples)):
        return False
    UsedSample.objects.filter(job=claim.job_id).delete()
    for sample in Sample.everything.filter(pk__in=[each.pk for each in samples]):
        UsedSample.objects.create(job_id=claim.job_id, sample=sample)
        if subject := trail.subject_of(sample):
            what = "a signed recording, to train or test the clinic’s own models"
            trail.write_for_server(Action.PLAYED, what, subject)
    revoking.check_consent(claim.job)
    return claim.job.exists()


@transaction.atomic
def store(
    claim: lifecycle.Claim, job: TrainingJob, learnt: Collection[Sample], archive: bytes
) -> None:
    """`job` bears the figures. Models that did no better are not kept."""

    def save() -> None:
        kept = [sample.pk for sample in learnt] if job.is_better else []
        job.used.exclude(sample__in=kept).delete()
        job.sample_count = len(kept)
        job.save(update_fields=RESULT_FIELDS)
        earlier = job.clinic.trainings.exclude(pk=job.pk)
        serving = own_models.usable(job.clinic).filter(is_chosen=True)
        outdated = earlier.exclude(pk__in=serving)
        if job.is_better:
            Weights.objects.create(job=job, archive=archive)
        else:
            outdated = outdated.exclude(pk__in=own_models.usable(job.clinic))
        outdated.delete()

    own_models.lock(job.clinic)
    revoking.check_consent(claim.job)
    lifecycle.finish(claim, save)
