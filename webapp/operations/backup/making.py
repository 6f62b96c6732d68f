"""Copies a running server: its records as they stood at one instant, and the files they name."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from ml.types import InputError
from webapp.core import data_folder, files
from webapp.core.storage import CHUNK_BYTES, flush, flush_name
from webapp.operations import schema
from webapp.operations.backup import records
from webapp.operations.backup.manifest import FILES, SECRET_KEY, Manifest, records_of
from webapp.operations.inventory import named_files

# Nobody stays signed in on a restored server, and it has workers of its own.
LEFT_OUT = {"sessions.session", "analysis.workerstatus"}
# Each further round copies only what is new, so a file seldom vanishes in more than the first.
MOST_ROUNDS = 5


def back_up(target: Path) -> Manifest:
    """The file appears only once it is whole."""
    if target.exists():
        raise InputError(f"{target} exists already. Give a new name.")
    with TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as folder:
        unfinished = Path(folder, "backup.zip")
        unfinished.touch(mode=data_folder.OWNER_ONLY_FILE)
        with ZipFile(unfinished, "w") as archive:
            manifest = _Backup(archive, Path(folder)).write()
        flush(unfinished)
        unfinished.rename(target)
    flush_name(target)
    return manifest


class _Backup:
    def __init__(self, archive: ZipFile, scratch: Path) -> None:
        self._archive = archive
        self._scratch = scratch
        self._checksums: dict[str, str] = {}
        self._migrations = schema.applied()
        if not self._migrations <= schema.known():
            raise InputError("A newer version of Hearken runs this server. Back it up with that.")
        models = schema.models_at(self._migrations)
        self._models = [model for model in models if model._meta.label_lower not in LEFT_OUT]

    def write(self) -> Manifest:
        made_at, rows, named = self._copy_consistently()
        faults = [
            _fault(name, copied)
            for name, noted in named.items()
            if (copied := self._checksums.get(FILES + name)) is None or noted not in ("", copied)
        ]
        # An earlier round may have copied a file that has since been erased.
        self._checksums = {
            member: checksum
            for member, checksum in self._checksums.items()
            if member.removeprefix(FILES) in named
        }
        for label in rows:
            with (self._scratch / label).open("rb") as lines:
                pieces = iter(partial(lines.read, CHUNK_BYTES), b"")
                self._add(records_of(label), pieces, ZIP_DEFLATED)
        self._add(SECRET_KEY, [str(settings.SECRET_KEY).encode()])
        migrations = sorted(".".join(migration) for migration in self._migrations)
        manifest = Manifest(made_at, migrations, rows, self._checksums, faults)
        manifest.write(self._archive)
        return manifest

    def _copy_consistently(self) -> tuple[str, dict[str, int], dict[str, str]]:
        """If a file was deleted before its turn came, the records that name it are read again."""
        for _ in range(MOST_ROUNDS):
            with _one_instant():
                made_at = timezone.now().isoformat()
                rows = {model._meta.label_lower: self._dump(model) for model in self._models}
                named = named_files(self._models)
            missing = {name for name in named if not self._copy(name)}
            if not missing or missing <= named_files(self._models).keys():
                return made_at, rows, named
        raise InputError("Files were being deleted all through the backup. Try again later.")

    def _dump(self, model: type[Model]) -> int:
        with (self._scratch / model._meta.label_lower).open("wb") as lines:
            return records.dump(model, lines)

    def _copy(self, name: str) -> bool:
        if FILES + name not in self._checksums:
            try:
                self._add(FILES + name, files.chunks(name))
            except FileNotFoundError:
                return False
        return True

    def _add(self, member: str, pieces: Iterable[bytes], compression: int = ZIP_STORED) -> None:
        entry = ZipInfo(member, timezone.now().timetuple()[:6])
        entry.compress_type = compression
        checksum = hashlib.sha256()
        with self._archive.open(entry, "w", force_zip64=True) as target:
            for piece in pieces:
                checksum.update(piece)
                target.write(piece)
        self._checksums[member] = checksum.hexdigest()


def _fault(name: str, copied: str | None) -> str:
    return f"{name} {'has changed since it was uploaded' if copied else 'is missing'}"


@contextmanager
def _one_instant() -> Iterator[None]:
    """A transaction that sees no later change, and keeps no writer waiting."""
    # `atomic` would take SQLite's one write lock.
    if connection.vendor == "sqlite":
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.rollback()
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
