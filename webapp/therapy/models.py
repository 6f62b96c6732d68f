from django.db import models

from webapp.core.models import Record
from webapp.patients.models import Programme


def lidcombe_gaps() -> list[int]:
    return [2, 2, 4, 4, 8, 8, 16, 16]


class Criteria(Record):
    """When a programme that runs on severity ratings moves to maintenance, and its schedule.

    The defaults are the Lidcombe Program's. Ratings are counted in steps above no stuttering, so
    the criteria hold on a scale that starts at 1 too.
    """

    programme = models.OneToOneField(Programme, models.CASCADE, related_name="criteria")
    visits_running = models.PositiveSmallIntegerField(default=3)
    # These three are of the parent's ratings in the seven days before a visit.
    days_rated = models.PositiveSmallIntegerField(default=7)
    days_without_stuttering = models.PositiveSmallIntegerField(default=4)
    parent_highest = models.PositiveSmallIntegerField(default=1)
    clinician_highest = models.PositiveSmallIntegerField(default=1)
    weeks_between_visits = models.JSONField(default=lidcombe_gaps)
