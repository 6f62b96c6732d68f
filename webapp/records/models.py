from django.db import models

from webapp.accounts.models import User
from webapp.core.models import Record
from webapp.core.terms import worded_lazy
from webapp.patients.models import Patient
from webapp.recordings.models import Sample


class Action(models.TextChoices):
    MOVED_OUT = "moved_out", "Moved out"
    MOVED_IN = "moved_in", "Moved in"
    REFILED = "refiled", "Moved"
    VOIDED = "voided", "Excluded"
    REINSTATED = "reinstated", "Included again"
    TASK_CORRECTED = "task_corrected", "Task corrected"
    SPLIT = "split"
    SPEAKER_CHOSEN = "speaker_chosen", worded_lazy("Patient’s speaker chosen")
    MERGED = "merged", "Merged in"
    CORRECTED = "corrected"
    DELETED = "deleted"
    RESTORED = "restored", "Brought back"


class Change(Record):
    """One line of the account of what was done to a patient's record."""

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="changes")
    action = models.CharField(max_length=16, choices=Action)
    # In words, since the thing itself may since have been purged.
    subject = models.TextField()
    reason = models.TextField(blank=True)
    sample = models.ForeignKey(Sample, models.SET_NULL, null=True, related_name="changes")
    # The other side of a move. A link and not a name, so that a purge leaves no name behind.
    other_patient = models.ForeignKey(Patient, models.SET_NULL, null=True, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        db_table = "history_change"
        ordering = ["-created_at"]
