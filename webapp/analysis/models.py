from functools import cached_property
from typing import Any, Self

from django.db import models
from django.db.models import Case, Value, When
from django.db.models.fields.files import FieldFile

from ml.formats import analysis_json
from ml.types import Analysis
from webapp.core.models import Record
from webapp.jobs.models import QUEUE_BY_LENGTH, BaseJob, Queue, Source
from webapp.recordings.models import Sample


class Draft(Record):
    """What the models made of a sample. It is written once, and never edited."""

    sample = models.ForeignKey(Sample, models.PROTECT, related_name="drafts")
    # The analysis, in the public JSON format.
    document = models.JSONField()
    playback = models.FileField(blank=True)
    # The waveform's outline, one byte a peak.
    peaks = models.BinaryField(default=b"")
    # Empty unless the original has a picture. A `VideoJob`'s copy is played in its place.
    video_type = models.CharField(max_length=16, blank=True)
    # Derived from the document, so that a list need not read it.
    sums = models.JSONField(default=dict)
    voices_confirmed = models.BooleanField(default=True)
    warning_codes = models.JSONField(default=list)
    # Of the counting rules that gave `sums`, here and in the draft's reviews.
    rules_version = models.PositiveSmallIntegerField(default=1, db_index=True)

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A draft cannot be changed.")
        super().save(*args, **kwargs)

    @cached_property
    def analysis(self) -> Analysis:
        return analysis_json.from_dict(self.document)


class Job(BaseJob):
    """A sample's analysis."""

    TASK = "hearken.analyse_sample"
    QUEUE = Case(
        When(sample__source=Source.TRANSCRIPT.value, then=Value(Queue.TRANSCRIPT.value)),
        default=QUEUE_BY_LENGTH,
    )

    sample = models.OneToOneField(Sample, models.PROTECT, related_name="job")
    draft = models.OneToOneField(Draft, models.PROTECT, null=True, related_name="+")

    @classmethod
    def wanted(cls) -> models.QuerySet[Self]:
        """A deleted or voided sample's job stays queued, and is taken if the sample comes back."""
        return cls.objects.filter(Sample.is_standing("sample"))

    @property
    def sound(self) -> FieldFile | None:
        return self.sample.original if self.sample.is_recording else None
