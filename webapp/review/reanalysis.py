"""Analysing a sample again. A review stays on the draft that it began with, so nothing is lost."""

from webapp.jobs import lifecycle
from webapp.jobs.models import Status
from webapp.recordings.models import Sample


def analyse_again(sample: Sample) -> bool:
    """Queue a new draft. False if one is already on its way."""
    return lifecycle.restart(sample.job, [Status.DONE, Status.FAILED, Status.CANCELLED])
