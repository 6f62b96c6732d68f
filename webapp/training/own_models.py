"""Which of a clinic's own models can serve it, and which it has chosen."""

from functools import cache

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from ml.models.folder import ModelFolder
from ml.options import ModelSet
from ml.types import InputError
from webapp.accounts.models import Clinic, User
from webapp.core import locks
from webapp.training import revoking
from webapp.training.models import TrainingJob

GONE = "Those models can no longer be used, so nothing was changed."


def usable(clinic: Clinic) -> QuerySet[TrainingJob]:
    """Only those that went on from the clinic's packaged set, whose licence they share."""
    jobs = TrainingJob.objects.filter(clinic=clinic.pk)
    if settings.HEARKEN_MODELS:
        return jobs.none()
    return jobs.filter(weights__isnull=False, start_version=packaged_version(clinic.model_set))


def in_use(clinic: Clinic) -> TrainingJob | None:
    revoking.check_consent(TrainingJob.objects.filter(clinic=clinic.pk))
    return usable(clinic).filter(is_chosen=True).first()


def to_train_again(user: User) -> QuerySet[TrainingJob]:
    """The models that an admin's clinic chose, if they can no longer serve it."""
    if not user.is_admin:
        return TrainingJob.objects.none()
    return user.clinic.trainings.filter(is_chosen=True).exclude(pk__in=usable(user.clinic))


@transaction.atomic
def choose(clinic: Clinic, job: TrainingJob | None) -> None:
    """None chooses the packaged models."""
    lock(clinic)
    if job and not usable(clinic).filter(pk=job.pk).exists():
        raise InputError(GONE)
    clinic.trainings.filter(is_chosen=True).update(is_chosen=False)
    if job:
        clinic.trainings.filter(pk=job.pk).update(is_chosen=True)


def lock(clinic: Clinic) -> None:
    locks.hold(f"training {clinic.pk}")


@cache
def packaged_version(model_set: str) -> str:
    return ModelFolder(ModelSet(model_set).folder).version()
