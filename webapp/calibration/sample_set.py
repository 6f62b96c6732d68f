"""The signed samples that a clinic calibrates on."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Max, OuterRef, QuerySet
from django.utils import timezone

from ml.types import InputError
from webapp.accounts.models import User
from webapp.calibration.models import CalibrationSample
from webapp.core import locks
from webapp.core.terms import worded_lazy
from webapp.patients import consent
from webapp.patients.models import PatientConsent, Use
from webapp.recordings.models import Sample
from webapp.review import editing, ratings
from webapp.review.models import Review

# Some ten hours of rating for each member.
MOST_SAMPLES = 60

NO_CONSENT = worded_lazy(
    "The patient has not agreed to practice by the team. That is noted in their details."
)
SYNTHETIC = "The demo’s speech is synthetic, so it is no test of a clinician’s ear."
LEFT = "That sample is no longer in the set."


def ever_in_set(clinic_id: UUID) -> QuerySet[CalibrationSample]:
    """Not those that were deleted or excluded."""
    standing = {f"sample__{field}__isnull": True for field in Sample.HIDDEN_BY}
    return CalibrationSample.objects.filter(sample__session__patient__clinic=clinic_id, **standing)


def with_consent(clinic_id: UUID) -> QuerySet[CalibrationSample]:
    """It is asked as it stands, since a sample can be moved to another patient."""
    agrees = consent.latest_answer(Use.TEACHING, OuterRef("sample__session__patient"))
    return ever_in_set(clinic_id).alias(agrees=agrees).filter(agrees=True)


def in_set(clinic_id: UUID) -> QuerySet[CalibrationSample]:
    return with_consent(clinic_id).filter(removed_at=None).exclude(sample__original="")


def hindrance(sample: Sample) -> str:
    patient = sample.session.patient
    if patient.is_demo:
        return SYNTHETIC
    if not ratings.has_sound(sample):
        return ratings.NO_SOUND
    if not sample.sign_offs.exists():
        return "Only a signed sample can be calibrated on."
    return "" if Use.TEACHING in consent.agreed_uses(patient) else NO_CONSENT


@transaction.atomic
def add(sample: Sample, *, by: User) -> CalibrationSample:
    locks.hold(f"calibration {by.clinic_id}")
    if why := hindrance(sample):
        raise InputError(why)
    if in_set(by.clinic_id).exclude(sample=sample).count() >= MOST_SAMPLES:
        raise InputError(f"The set holds at most {MOST_SAMPLES} samples. Take one out first.")
    every = CalibrationSample.objects.filter(sample__session__patient__clinic=by.clinic_id)
    number = every.aggregate(last=Max("number", default=0))["last"] + 1
    return CalibrationSample.objects.update_or_create(
        sample=sample,
        defaults={"removed_at": None, "added_by": by},
        create_defaults={"number": number, "added_by": by},
    )[0]


@transaction.atomic
def remove(entries: QuerySet[CalibrationSample]) -> None:
    """Practice ratings that are not finished go with it."""
    for entry in entries.filter(removed_at=None).select_related("sample"):
        editing.lock(entry.sample)
        CalibrationSample.objects.filter(pk=entry.pk).update(removed_at=timezone.now())
        entry.sample.reviews.filter(for_calibration=True, finished_at=None).delete()


def after_consent(instance: PatientConsent, **_: Any) -> None:
    if instance.use == Use.TEACHING and not instance.is_given:
        remove(CalibrationSample.objects.filter(sample__session__patient=instance.person_id))


@transaction.atomic
def begin_rating(entry: CalibrationSample, rater: User) -> Review:
    """A member rates a sample once, so this gives any rating of it that they already have."""
    sample = entry.sample
    editing.lock(sample)
    if not in_set(rater.clinic_id).contains(entry):
        raise InputError(LEFT)
    earlier = sample.reviews.filter(rater=rater).first()
    return earlier or ratings.begin(sample.sign_offs.latest("version"), rater, for_calibration=True)
