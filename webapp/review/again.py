"""Analysing a sample again. A review stays on the draft that it began with, so nothing is lost."""

from django.db import transaction
from django.utils import timezone

from webapp.analysis import jobs
from webapp.analysis.models import Job, Status
from webapp.recordings.models import Sample


def analyse_again(sample: Sample) -> bool:
    """Queue a new draft. False if one is already on its way."""
    ended = Job.objects.filter(sample=sample, status__in=[Status.DONE, Status.FAILED])
    queued = ended.update(status=Status.QUEUED, queued_at=timezone.now(), tries=0, failure="")
    if queued:
        transaction.on_commit(lambda: jobs.nudge(sample.source))
    return bool(queued)
