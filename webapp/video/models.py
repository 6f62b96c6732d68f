from typing import Self

from django.db import models
from django.db.models import Value

from webapp.jobs.models import BaseJob, Queue
from webapp.recordings.models import Sample


class VideoJob(BaseJob):
    """The making of a copy that browsers play, for a video that they cannot."""

    TASK = "hearken.copy_video"
    QUEUE = Value(Queue.VIDEO.value)

    sample = models.OneToOneField(Sample, models.PROTECT, related_name="video_job")
    # Set where a browser failed on a picture that it should know, so its packets will not do.
    must_encode = models.BooleanField(default=False)
    copy = models.FileField(blank=True)
    copy_type = models.CharField(max_length=16, blank=True)

    @classmethod
    def wanted(cls) -> models.QuerySet[Self]:
        return cls.objects.filter(Sample.is_standing("sample"))
