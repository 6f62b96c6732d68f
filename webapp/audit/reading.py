"""The trail in words. Names are looked up as it is read, so that it stores no patient's."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from ml.formats.spreadsheet import stream_csv
from webapp.accounts.models import User
from webapp.audit.models import AuditEntry, Means
from webapp.core import people

COLUMNS = [
    "time",
    "by",
    "means",
    "action",
    "what",
    "about",
    "person_id",
    "record",
    "record_id",
    "detail",
]
# The records that have a page, by the name of its URL.
PAGES = {"recordings.sample": "sample", "patients.patientsession": "session"}


@dataclass(frozen=True, slots=True)
class TrailLine:
    entry: AuditEntry
    # Empty where it is about nobody in particular.
    name: str

    @property
    def who(self) -> str:
        if self.entry.by:
            return self.entry.by.name
        return "Hearken" if self.entry.means == Means.SERVER else "Someone not signed in"

    @property
    def record_url(self) -> str:
        page = PAGES.get(self.entry.record_kind)
        return reverse(page, args=[self.entry.record_id]) if page else ""


def lines_of(entries: Sequence[AuditEntry]) -> list[TrailLine]:
    names = _names({entry.person_id for entry in entries if entry.person_id})
    return [
        TrailLine(entry, "Erased" if entry.is_about_erased else names.get(entry.person_id, ""))
        for entry in entries
    ]


def as_csv(entries: QuerySet[AuditEntry]) -> Iterator[bytes]:
    """In pieces, so that years of entries need little memory."""
    batches = people.batches(entries.select_related("by").iterator())
    return stream_csv(COLUMNS, (map(_row, lines_of(batch)) for batch in batches))


def _row(line: TrailLine) -> dict[str, str]:
    entry = line.entry
    return {
        "time": timezone.localtime(entry.at).isoformat(timespec="seconds"),
        "by": line.who,
        "means": entry.means,
        "action": entry.action,
        "what": entry.what,
        "about": line.name,
        "person_id": str(entry.person_id or ""),
        "record": entry.record_kind.rpartition(".")[2],
        "record_id": str(entry.record_id or ""),
        "detail": entry.detail,
    }


def _names(ids: Iterable[UUID]) -> dict[UUID | None, str]:
    return {
        pk: name
        for model in (User, *people.person_models())
        for pk, name in model._base_manager.filter(pk__in=ids).values_list("pk", "name")
    }
