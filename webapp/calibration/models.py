from django.db import models

from webapp.accounts.models import User
from webapp.core.models import Record
from webapp.recordings.models import Sample


class CalibrationSample(Record):
    """A signed sample that the team rates for practice. Its ratings are `review.Review` rows."""

    sample = models.ForeignKey(Sample, models.CASCADE, related_name="in_calibration")
    # What the team calls it, in place of the patient's name.
    number = models.PositiveIntegerField()
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    # Once it is taken out, the ratings that were finished stay in their raters' history.
    removed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["sample"], name="one_place_in_calibration")]
