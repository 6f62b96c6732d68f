from datetime import timedelta

from django.db import models
from django.db.models import Value
from django.urls import reverse
from django.utils import timezone

from webapp.accounts.models import User
from webapp.core.models import Record
from webapp.jobs.models import BaseJob, Queue
from webapp.live.activities import ACTIVITIES, Activity
from webapp.patients.models import Patient, PatientSession
from webapp.recordings.models import Sample, Task

# Its page reports twice a second, even while paused.
SILENT_AFTER = timedelta(seconds=3)


class LiveRecording(Record):
    """A recording that arrives as it is made. At its end it becomes a sample with the same id.

    From then it belongs to the sample and not to the patient, so that it follows a move.
    """

    patient = models.ForeignKey(Patient, models.CASCADE, null=True, related_name="live_recordings")
    sample = models.OneToOneField(Sample, models.CASCADE, null=True, related_name="live_recording")
    # The one that it was begun from, if any. Otherwise it goes in the clinician's one of `date`.
    session = models.ForeignKey(PatientSession, models.SET_NULL, null=True, related_name="+")
    date = models.DateField()
    clinician = models.ForeignKey(User, models.PROTECT, related_name="live_recordings")
    activity_name = models.CharField(max_length=64, default=Task.CONVERSATION.value)
    # The browser's name for its take. Another take's sound would not join on.
    key = models.CharField(max_length=36, blank=True)
    received = models.PositiveBigIntegerField(default=0)
    # By the browser's clock, as the taps are.
    length_ms = models.PositiveIntegerField(default=0)
    # For each, when the key went down and when it came up.
    taps = models.JSONField(default=list)
    # When a page last said that its microphone was open.
    live_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["created_at"]

    def get_absolute_url(self) -> str:
        return reverse("live_recording", args=[self.pk])

    @classmethod
    def unfinished(cls) -> "models.QuerySet[LiveRecording]":
        return cls.objects.filter(sample=None, patient__deleted_at=None)

    @property
    def activity(self) -> Activity:
        return ACTIVITIES[self.activity_name]

    @property
    def is_live(self) -> bool:
        return self.live_at is not None and timezone.now() - self.live_at < SILENT_AFTER


class Chunk(Record):
    """Half a second of sound. As a row it is stored in one step with the count of what has come."""

    recording = models.ForeignKey(LiveRecording, models.CASCADE, related_name="chunks")
    offset = models.PositiveBigIntegerField()
    content = models.BinaryField()

    class Meta:
        ordering = ["offset"]
        constraints = [models.UniqueConstraint(fields=["recording", "offset"], name="one_chunk")]


class LiveJob(BaseJob):
    """A draft of the sound so far. It is queued again and again while the recording grows."""

    TASK = "hearken.follow_recording"
    QUEUE = Value(Queue.RECORDING.value)

    recording = models.OneToOneField(LiveRecording, models.CASCADE, related_name="job")
    # It is not queued again before this.
    due_at = models.DateTimeField()
    # How much sound the latest draft was made from, and what it counted there.
    drafted_ms = models.PositiveIntegerField(default=0)
    sums = models.JSONField(null=True)
