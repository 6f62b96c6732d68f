"""Ends a training, and erases its models, once a sample that it used may no longer be used."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from webapp.audit import trail
from webapp.audit.rules import Action
from webapp.jobs import lifecycle
from webapp.jobs.models import UNFINISHED
from webapp.patients import consent
from webapp.patients.models import Patient, PatientConsent, Use
from webapp.training.models import TrainingJob, Weights

ERASED = "the clinic’s own models, since a sample that they learnt from may no longer be used"


def check_consent(jobs: QuerySet[TrainingJob]) -> None:
    """Asks the records as they stand, so it also finds what a move or a merge has changed."""
    for job in jobs.filter(Q(status__in=UNFINISHED) | Q(weights__isnull=False)):
        agreeing = consent.agreeing(Patient.everything.filter(clinic=job.clinic_id), Use.TRAINING)
        if job.used.filter(sample__session__patient__in=agreeing).count() < job.sample_count:
            _revoke(job)


def after_consent(instance: PatientConsent, **_: Any) -> None:
    if instance.use == Use.TRAINING and not instance.is_given:
        check_consent(TrainingJob.objects.filter(clinic=instance.person.clinic_id))


def after_erasure(**_: Any) -> None:
    check_consent(TrainingJob.objects.all())


@transaction.atomic
def _revoke(job: TrainingJob) -> None:
    # The count has changed if the job has ended meanwhile, and let its held-out samples go.
    row = TrainingJob.objects.filter(pk=job.pk, sample_count=job.sample_count, revoked_at=None)
    if not row.update(revoked_at=timezone.now()):
        return
    lifecycle.cancel(job)
    job.used.all().delete()
    if Weights.objects.filter(job=job).delete()[0]:
        trail.write_for_server(Action.ERASED, ERASED, trail.Subject(job.clinic_id))
