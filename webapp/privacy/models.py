from django.db import models

from webapp.accounts.models import Clinic
from webapp.core.models import Record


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
