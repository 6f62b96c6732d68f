from django.db import models

from ml.measures import wilson_interval
from webapp.accounts.models import User
from webapp.core.deletion import Deletable
from webapp.patients.models import Patient, PatientSession
from webapp.recordings.models import Task


class TapCount(Deletable):
    """Syllables counted live, with no recording. Its id is the browser's, so it is saved once."""

    HIDDEN_BY = ("deleted_at", "session__deleted_at", "session__patient__deleted_at")

    session = models.ForeignKey(PatientSession, models.CASCADE, related_name="tap_counts")
    task = models.CharField(max_length=16, choices=Task)
    syllables = models.PositiveIntegerField()
    stuttered_syllables = models.PositiveIntegerField()
    duration_ms = models.PositiveIntegerField()
    # The rule that the counter showed while the clinician tapped.
    count_word_repetitions = models.BooleanField()
    counted_by = models.ForeignKey(User, models.PROTECT, related_name="tap_counts")

    class Meta:
        ordering = ["created_at"]

    def get_absolute_url(self) -> str:
        return f"{self.session.get_absolute_url()}#tap-counts"

    @property
    def percent_ss(self) -> float:
        return 100 * self.stuttered_syllables / self.syllables

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.stuttered_syllables, self.syllables)


class Rater(models.TextChoices):
    CLINICIAN = "clinician"
    PARENT = "parent"
    PATIENT = "patient"


class Scale(models.TextChoices):
    """Each starts at no stuttering, so one number means different things on the two."""

    FROM_ZERO = "0-9", "0 to 9"
    FROM_ONE = "1-10", "1 to 10"

    @property
    def steps(self) -> range:
        low, high = map(int, self.value.split("-"))
        return range(low, high + 1)


class SeverityRating(Deletable):
    HIDDEN_BY = ("deleted_at", "patient__deleted_at")

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="severity_ratings")
    date = models.DateField()
    rater = models.CharField(max_length=16, choices=Rater)
    scale = models.CharField(max_length=8, choices=Scale)
    value = models.PositiveSmallIntegerField()
    comment = models.CharField(max_length=200, blank=True)
    # Nobody, for a rating that a parent sent from home.
    added_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["date", "created_at"]


class ChartNote(Deletable):
    """A day to mark on the charts, such as the start of therapy."""

    HIDDEN_BY = ("deleted_at", "patient__deleted_at")

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="chart_notes")
    date = models.DateField()
    text = models.CharField(max_length=120)
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["date", "created_at"]
