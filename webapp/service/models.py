from django.db import models

from webapp.accounts.models import Clinic


class OutcomeSnapshot(models.Model):
    """The tables of one choice of patients, as they stood at one time. It names no patient."""

    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="+")
    # As in `OutcomeFilter`.
    who = models.CharField(max_length=16, blank=True)
    grouping = models.CharField(max_length=16)
    taken_at = models.DateTimeField()
    patient_count = models.PositiveIntegerField()
    stored_tables = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["clinic", "who", "grouping"], name="one_snapshot_a_choice"
            )
        ]

    def __str__(self) -> str:
        return f"Outcomes at {self.taken_at}"
