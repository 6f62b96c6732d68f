"""The ids of what was erased, kept outside the database so that a restore cannot undo an erasure.

The storage, which every process shares, has one small file of lines for each erasure. They are
copied into one file in the data folder, and one beside the backups. A line is a time and then
`record ID`, `recording ID`, or `merged ID KEPT_ID`.
"""

import logging
import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from webapp.core import data_folder, files
from webapp.core.storage import flush

logger = logging.getLogger(__name__)

FILE_NAME = "erased-ids.txt"
_TIME_FORMAT = "%Y%m%dT%H%M%S.%fZ"


class Kind(StrEnum):
    RECORD = "record"
    RECORDING = "recording"
    # No erasure, but an older backup has the same person under both ids.
    MERGED = "merged"


@dataclass(frozen=True, slots=True, order=True)
class Entry:
    at: datetime
    kind: Kind
    ids: tuple[UUID, ...]

    def __str__(self) -> str:
        return " ".join([f"{self.at:{_TIME_FORMAT}}", self.kind, *map(str, self.ids)])

    @property
    def stored_name(self) -> str:
        return f"{files.ERASED}/{self.at:{_TIME_FORMAT}}"


def add_records(ids: Iterable[UUID]) -> None:
    _add(Kind.RECORD, [(each,) for each in ids])


def add_recording(sample_id: UUID) -> None:
    _add(Kind.RECORDING, [(sample_id,)])


def add_merge(duplicate_id: UUID, kept_id: UUID) -> None:
    _add(Kind.MERGED, [(duplicate_id, kept_id)])


def read(path: Path) -> set[Entry]:
    return _parse(path.read_bytes()) if path.exists() else set()


def all_entries() -> set[Entry]:
    """Only what the data folder's copy lacks is fetched from the storage."""
    path = settings.DATA_DIR / FILE_NAME
    held = read(path)
    names = set(files.stored_names(files.ERASED)) - {entry.stored_name for entry in held}
    new = {entry for name in names for entry in _parse(b"".join(files.chunks(name)))} - held
    with suppress(OSError):
        _append(path, new)
    return held | new


def adopt(entries: set[Entry]) -> None:
    """Take on the list of the server that this one was restored from."""
    _store(entries - all_entries())


def update_copy(path: Path) -> None:
    _append(path, all_entries() - read(path))


def update_copies() -> None:
    for path in _copies():
        with suppress(OSError):
            update_copy(path)


def outdated_copies() -> list[Path]:
    entries = all_entries()
    return [path for path in _copies() if not entries <= read(path)]


def times_by_id(entries: Iterable[Entry]) -> tuple[dict[UUID, datetime], dict[UUID, datetime]]:
    """When each record was erased, and when each sample's recording was."""
    times: dict[Kind, dict[UUID, datetime]] = defaultdict(dict)
    records = times[Kind.RECORD]
    # Latest first, so that an erasure reaches back through a chain of merges.
    for entry in sorted(entries, reverse=True):
        if entry.kind != Kind.MERGED:
            times[entry.kind].setdefault(entry.ids[0], entry.at)
        elif entry.ids[-1] in records:
            records[entry.ids[0]] = records[entry.ids[-1]]
    return records, times[Kind.RECORDING]


def _add(kind: Kind, ids: list[tuple[UUID, ...]]) -> None:
    now = timezone.now()
    entries = {Entry(now, kind, each) for each in ids}
    _store(entries)
    for path in _copies():
        try:
            _append(path, entries)
        except OSError:
            logger.warning("An erasure could not be added to %s. The next backup adds it.", path)


def _copies() -> list[Path]:
    """A backup disk that is not mounted has none."""
    folders = [settings.DATA_DIR, *data_folder.backup_folders(settings.DATA_DIR)]
    return [path for folder in folders if os.path.isfile(path := folder / FILE_NAME)]  # noqa: PTH113


def _store(entries: set[Entry]) -> None:
    by_name = defaultdict(set)
    for entry in entries:
        by_name[entry.stored_name].add(entry)
    for name, group in by_name.items():
        default_storage.save(name, ContentFile(_as_lines(group)))


def _append(path: Path, entries: set[Entry]) -> None:
    with path.open("ab") as copy:
        copy.write(_as_lines(entries))
    # Its time then says until when it is known to be complete.
    path.touch()
    flush(path)


def _as_lines(entries: set[Entry]) -> bytes:
    """Each begins a line, so that it does not join one that a full disk has cut short."""
    return "".join(f"\n{entry}" for entry in sorted(entries)).encode()


def _parse(content: bytes) -> set[Entry]:
    entries = set()
    for line in content.decode(errors="replace").splitlines():
        with suppress(ValueError):
            at, kind, first, *others = line.split()
            time = datetime.strptime(at, _TIME_FORMAT).replace(tzinfo=UTC)
            entries.add(Entry(time, Kind(kind), tuple(map(UUID, [first, *others]))))
    return entries
