from django.db import models

from webapp.accounts.models import Clinic, User
from webapp.core.models import Record
from webapp.patients.models import Patient


class Retention(Record):
    """How long a clinic keeps things. An empty rule keeps them for good."""

    clinic = models.OneToOneField(Clinic, models.CASCADE, related_name="+")
    recordings_months = models.PositiveSmallIntegerField(null=True, blank=True)
    referrals_months = models.PositiveSmallIntegerField(null=True, blank=True)
    candidates_months = models.PositiveSmallIntegerField(null=True, blank=True)
    patients_years = models.PositiveSmallIntegerField(null=True, blank=True)
    # Many places have a child's record kept until well into adulthood.
    patients_until_age = models.PositiveSmallIntegerField(null=True, blank=True, default=25)
    trail_years = models.PositiveSmallIntegerField(null=True, blank=True)


class Use(models.TextChoices):
    TRAINING = "training", "training use"
    RESEARCH = "research", "research use"
    RECORDING = "recording", "being recorded"


class Withdrawal(Record):
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="withdrawals")
    use = models.CharField(max_length=16, choices=Use)
    noted_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    # When they agreed to being recorded again. The other uses are ticked in their details.
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created_at"]
