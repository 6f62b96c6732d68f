"""Builders of clinics that can train, and of models that they have trained."""

from django.utils import timezone

from tests.clinic import make_draft, make_patient, make_session, sign, speech
from webapp.training import own_models
from webapp.training.models import TrainingJob, Weights


def signed_sample(team, name="Test Child", *, agrees=True, analysis=None):
    session = make_session(team, make_patient(team, name, consents_to_training=agrees))
    sample = make_draft(session, analysis or speech(12, blocks=10), seconds=4, task="monologue")
    sign(sample)
    return sample


def enough_to_train(team):
    return [signed_sample(team, f"Test Child {number}") for number in range(10)]


def keep_models(clinic, samples, archive=bytes(range(256)), **fields):
    """A training that has ended well, with made-up figures."""
    packaged = own_models.packaged_version(clinic.model_set)
    job = TrainingJob.objects.create(
        clinic=clinic,
        status="done",
        queued_at=timezone.now(),
        sample_count=len(samples),
        start_version=packaged,
        old_version=packaged,
        new_version="open, with a clinic's own data 0123456789ab",
        **{"old_f1": 0.58, "new_f1": 0.66, "old_error": 5.6, "new_error": 3.8},
        **{"learnt_patients": 7, "held_out_patients": 3, "held_out_stutters": 30},
        **fields,
    )
    Weights.objects.create(job=job, archive=archive)
    for sample in samples:
        job.used.create(sample=sample)
    return job
