from functools import cached_property
from typing import Any

from django.db import models

from ml.formats import analysis_json
from ml.types import Analysis
from webapp.core.models import Record
from webapp.recordings.models import Sample


class Draft(Record):
    """What the models made of a sample. It is written once, and never edited."""

    sample = models.ForeignKey(Sample, models.PROTECT, related_name="drafts")
    # The analysis, in the public JSON format.
    document = models.JSONField()
    playback = models.FileField(blank=True)
    # The waveform's outline, one byte a peak.
    peaks = models.BinaryField(default=b"")
    # Empty unless the original has a picture to play beside the sound.
    video_type = models.CharField(max_length=16, blank=True)
    # Derived from the document, so that a list need not read it.
    sums = models.JSONField(default=dict)
    voices_confirmed = models.BooleanField(default=True)

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A draft cannot be changed.")
        super().save(*args, **kwargs)

    @cached_property
    def analysis(self) -> Analysis:
        return analysis_json.from_dict(self.document)


class Status(models.TextChoices):
    QUEUED = "queued", "Waiting"
    RUNNING = "running", "Analysing"
    DONE = "done", "Draft"
    FAILED = "failed", "Failed"


class Job(Record):
    """The truth about a sample's analysis. A broker message only asks a worker to look here."""

    sample = models.OneToOneField(Sample, models.PROTECT, related_name="job")
    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED, db_index=True)
    queued_at = models.DateTimeField()
    # Rises with every claim and never falls, so that an earlier attempt can write nothing.
    attempt = models.PositiveIntegerField(default=0)
    # Attempts that count towards giving up. A retry by a person starts them again.
    tries = models.PositiveIntegerField(default=0)
    worker = models.CharField(max_length=255, blank=True)
    lease_until = models.DateTimeField(null=True)
    stage = models.CharField(max_length=16, blank=True)
    share_done = models.FloatField(default=0)
    failure = models.TextField(blank=True)
    draft = models.OneToOneField(Draft, models.PROTECT, null=True, related_name="+")


class WorkerStatus(models.Model):
    """A worker's sign of life, from which a waiting sample's page says what it waits for."""

    name = models.CharField(max_length=255, primary_key=True)
    seen_at = models.DateTimeField()
    # Set while it fetches and loads the models, before it takes any recording.
    stage = models.CharField(max_length=16, blank=True)
    share_done = models.FloatField(default=0)

    def __str__(self) -> str:
        return self.name
