from typing import Any

from django.db import models
from django.urls import reverse

from ml.formats.limits import MAX_NAME_LENGTH
from webapp.accounts.models import User
from webapp.core.deletion import Deletable
from webapp.core.formatting import clock
from webapp.jobs.models import Source
from webapp.patients.models import PatientSession


class Task(models.TextChoices):
    CONVERSATION = "conversation"
    READING = "reading"
    MONOLOGUE = "monologue"


class Place(models.TextChoices):
    CLINIC = "clinic"
    HOME = "home"
    CALL = "call"


class Sample(Deletable):
    """One stretch of speech on one task, as it was given. The original is never changed."""

    HIDDEN_BY = ("deleted_at", "voided_at", "session__deleted_at", "session__patient__deleted_at")

    session = models.ForeignKey(PatientSession, models.PROTECT, related_name="samples")
    task = models.CharField(max_length=16, choices=Task)
    # Where it was made. Empty where nobody said.
    place = models.CharField(max_length=16, choices=Place, blank=True, default="", db_default="")
    source = models.CharField(max_length=16, choices=Source)
    # Stored under the sample's id. People name files after patients, so that name stays here.
    original = models.FileField()
    original_name = models.CharField(max_length=255, blank=True)
    sha256 = models.CharField(max_length=64, db_index=True)
    passage_title = models.CharField(max_length=200, blank=True)
    passage_text = models.TextField(blank=True)
    # The patient's name or code in a transcript, where the file does not make it plain.
    patient_code = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    # How many people speak in a recording, if whoever added it said so.
    people = models.PositiveSmallIntegerField(null=True, blank=True)
    # The text of a transcript that came with a recording.
    transcript = models.TextField(blank=True)
    # Whether a transcript has the words as they were said. If nobody said, the words decide.
    verbatim = models.BooleanField(null=True, blank=True)
    # Its part of a recording that was split into tasks. With no end, it runs to the file's.
    part_start_ms = models.PositiveIntegerField(default=0)
    part_end_ms = models.PositiveIntegerField(null=True, blank=True)
    # "Excluded" on screen. Such a sample is kept for the record, and counts nowhere.
    voided_at = models.DateTimeField(null=True, blank=True)
    # Nobody, for what a family sent from home.
    added_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="samples")
    # Only `SignOff.save` sets it, so that an index can find the drafts. Ask `webapp.review.status`.
    was_signed = models.BooleanField(default=False, db_default=False, editable=False)

    class Meta:
        ordering = ["created_at"]
        indexes = [
            models.Index(
                fields=["session"], condition=models.Q(was_signed=False), name="unsigned_samples"
            )
        ]

    @classmethod
    def is_standing(cls, path: str) -> models.Q:
        """For rows that lead to a sample by this path: it is neither deleted nor voided."""
        return models.Q(**{f"{path}__{field}__isnull": True for field in cls.HIDDEN_BY})

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding and kwargs.get("update_fields") is None:
            # It may have been signed since it was read.
            spared = {"id", "was_signed", *self.get_deferred_fields()}
            kwargs["update_fields"] = {each.attname for each in self._meta.fields} - spared
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("sample", args=[self.pk])

    @property
    def is_recording(self) -> bool:
        return self.source == Source.RECORDING

    @property
    def is_part(self) -> bool:
        return self.part_start_ms > 0 or self.part_end_ms is not None

    @property
    def part(self) -> str:
        """In words, and empty for a sample that is the whole file."""
        end = "the end" if self.part_end_ms is None else clock(self.part_end_ms)
        return f"{clock(self.part_start_ms)} to {end}" if self.is_part else ""

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [self.original_name or "Typed transcript", self.part]))
