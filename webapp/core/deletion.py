"""Records that can be deleted and brought back."""

from datetime import datetime, timedelta
from functools import cache
from typing import Any, TypeVar

from django.conf import settings
from django.db import models
from django.db.models.sql import Query

from webapp.core.models import Record

# Long enough to span a holiday, after which a slip is noticed or never will be.
KEPT_FOR = timedelta(days=30)

Row = TypeVar("Row", bound=models.Model)


class NotDeletedManager(models.Manager[Row]):
    """Leaves out each row that has a time in any of its model's `HIDDEN_BY` fields."""

    def get_queryset(self) -> models.QuerySet[Row]:
        # Copying a query takes a tenth of the time that working out its joins does.
        rows = super().get_queryset()
        rows.query = _standing(self.model).chain()
        return rows


@cache
def _standing(model: Any) -> Query:
    hidden = {f"{field}__isnull": True for field in model.HIDDEN_BY}
    return models.QuerySet(model).filter(**hidden).query


class Deletable(Record):
    """`objects`, and so every relation's manager, has what stands. `everything` has the rest too.

    Only the record that a person deleted is marked. What it holds is hidden through it, so
    bringing it back restores exactly what was there.
    """

    HIDDEN_BY: tuple[str, ...] = ("deleted_at",)

    deleted_at = models.DateTimeField(null=True, blank=True, editable=False, db_index=True)
    deleted_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, editable=False, related_name="+"
    )

    objects = NotDeletedManager()
    everything = models.Manager()

    class Meta:
        abstract = True

    @property
    def purged_at(self) -> datetime | None:
        return self.deleted_at + KEPT_FOR if self.deleted_at else None
