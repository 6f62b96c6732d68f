import uuid

from django.db import models
from django.db.models import Q, Value

from webapp.accounts.models import Clinic
from webapp.jobs.models import UNFINISHED, BaseJob, Queue
from webapp.recordings.models import Sample

# A smaller rise in F1 is one or two stutters among a few patients.
LEAST_GAIN = 0.02


class TrainingJob(BaseJob):
    """One training of a clinic's own models, and what came of it."""

    TASK = "hearken.train_models"
    QUEUE = Value(Queue.TRAINING.value)

    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="trainings")
    # Of its `used` rows, so that one that an erasure has taken is missed.
    sample_count = models.PositiveIntegerField(default=0)
    learnt_patients = models.PositiveIntegerField(default=0)
    held_out_patients = models.PositiveIntegerField(default=0)
    held_out_stutters = models.PositiveIntegerField(default=0)
    # Each as a draft names it: the set that it went on from, the set then in use, and its own.
    start_version = models.CharField(max_length=120, blank=True)
    old_version = models.CharField(max_length=120, blank=True)
    new_version = models.CharField(max_length=120, blank=True)
    # On the held-out patients. The errors are in %SS.
    old_f1 = models.FloatField(null=True)
    new_f1 = models.FloatField(null=True)
    old_error = models.FloatField(null=True)
    new_error = models.FloatField(null=True)
    # It stays set when the models can no longer serve, until an admin has dealt with that.
    is_chosen = models.BooleanField(default=False)
    # When it lost the right to a sample that it had used.
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["clinic"], condition=Q(is_chosen=True), name="one_chosen_training"
            ),
            models.UniqueConstraint(
                fields=["clinic"],
                condition=Q(status__in=[status.value for status in UNFINISHED]),
                name="one_training_at_a_time",
            ),
        ]

    @property
    def is_better(self) -> bool:
        """Judged on the figures as they are shown."""
        if self.old_f1 is None or self.new_f1 is None:
            return False
        gain = round(round(self.new_f1, 2) - round(self.old_f1, 2), 2)
        return gain >= LEAST_GAIN and round(self.new_error or 0, 1) <= round(self.old_error or 0, 1)


class Weights(models.Model):
    """The models' folder, zipped. As a row, it goes in the same transaction as a withdrawal."""

    job = models.OneToOneField(TrainingJob, models.CASCADE, primary_key=True)
    archive = models.BinaryField()

    def __str__(self) -> str:
        return f"Weights of {self.job_id}"


class UsedSample(models.Model):
    """One that a training has in hand, or learnt from. A date here would put off retention."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    job = models.ForeignKey(TrainingJob, models.CASCADE, related_name="used")
    sample = models.ForeignKey(Sample, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"UsedSample {self.pk}"
