"""What every kind of job has. `lifecycle` changes its state, and a worker does the work."""

from typing import Any, ClassVar, Self

from django.apps import apps
from django.db import models
from django.db.models.fields.files import FieldFile

from webapp.core.models import Record


class Status(models.TextChoices):
    QUEUED = "queued", "Waiting"
    RUNNING = "running", "Analysing"
    DONE = "done", "Draft"
    FAILED = "failed", "Failed"
    CANCELLED = "cancelled", "Cancelled"


UNFINISHED = (Status.QUEUED, Status.RUNNING)


class BaseJob(Record):
    """The truth about one job. A broker message only asks a worker to look here."""

    # The dotted name of the worker's function, `(claim, scratch, run)`, that makes one attempt.
    ATTEMPT: ClassVar[str]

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
    seconds_left = models.FloatField(null=True)
    # Of its sound. A worker fills it in when it needs to know what may overtake what.
    length_ms = models.PositiveBigIntegerField(null=True)
    failure = models.TextField(blank=True)

    objects: ClassVar[models.Manager[Any]] = models.Manager()

    class Meta:
        abstract = True

    @classmethod
    def of_source(cls, source: str) -> models.QuerySet[Self]:
        """The wanted jobs, in any state, for the model process of recordings or of transcripts."""
        raise NotImplementedError

    @property
    def source(self) -> str:
        raise NotImplementedError

    @property
    def sound(self) -> FieldFile | None:
        """The recording that decides how long the job takes. With none, it counts as short."""
        return None

    @property
    def has_ended(self) -> bool:
        return self.status not in UNFINISHED


def job_models() -> list[type[BaseJob]]:
    return [model for model in apps.get_models() if issubclass(model, BaseJob)]


class WorkerStatus(models.Model):
    """A worker's sign of life, from which a waiting sample's page says what it waits for."""

    name = models.CharField(max_length=255, primary_key=True)
    seen_at = models.DateTimeField()
    # Set while it fetches and loads the models, before it takes any recording.
    stage = models.CharField(max_length=16, blank=True)
    share_done = models.FloatField(default=0)

    class Meta:
        db_table = "analysis_workerstatus"

    def __str__(self) -> str:
        return self.name


class Source(models.TextChoices):
    RECORDING = "recording"
    TRANSCRIPT = "transcript"
