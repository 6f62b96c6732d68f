"""What every kind of job has. `lifecycle` changes its state, and a worker does the work."""

from typing import Any, ClassVar

from django.apps import apps
from django.db import models
from django.db.models import Case, Expression, Value, When
from django.db.models.fields.files import FieldFile

from webapp.core.models import Record


class Status(models.TextChoices):
    QUEUED = "queued", "Waiting"
    RUNNING = "running", "Analysing"
    DONE = "done", "Draft"
    FAILED = "failed", "Failed"
    CANCELLED = "cancelled", "Cancelled"


UNFINISHED = (Status.QUEUED, Status.RUNNING)


class Queue(models.TextChoices):
    """A worker runs one job at a time from each, so short work never waits for long work."""

    TRANSCRIPT = "transcript"
    RECORDING = "recording"
    LONG_RECORDING = "long-recording"
    TRAINING = "training"
    VIDEO = "video"


RECORDING_QUEUES = (Queue.RECORDING, Queue.LONG_RECORDING)
# A shorter recording is over too soon to be worth loading the models a second time to pass it.
LONG_MS = 10 * 60 * 1000
QUEUE_BY_LENGTH = Case(
    When(length_ms__gte=LONG_MS, then=Value(Queue.LONG_RECORDING.value)),
    default=Value(Queue.RECORDING.value),
)


class BaseJob(Record):
    """The truth about one job. A broker message holds only its id."""

    # The name of the Celery task that runs it.
    TASK: ClassVar[str]
    # Gives a row's `Queue`.
    QUEUE: ClassVar[Expression]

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
    # Of the sound to be heard. The first worker to meet the job measures it, and passes a long
    # one on.
    length_ms = models.PositiveBigIntegerField(null=True)
    failure = models.TextField(blank=True)

    objects: ClassVar[models.Manager[Any]] = models.Manager()

    class Meta:
        abstract = True

    @classmethod
    def wanted(cls) -> models.QuerySet[Any]:
        """The jobs, in any state, that a worker may run."""
        return cls.objects.all()

    @classmethod
    def with_queue(cls) -> models.QuerySet[Any]:
        return cls.wanted().annotate(queue=cls.QUEUE)

    @classmethod
    def waiting_in(cls, queue: str) -> models.QuerySet[Any]:
        return cls.with_queue().filter(queue=queue, status=Status.QUEUED)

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
    queues = models.JSONField(default=list)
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
