"""Copies a running server: its records as they stood at one instant, and the files they name."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from ml.types import InputError
from webapp.core import data_folder, files
from webapp.core.storage import chunks_of
from webapp.operations import schema
from webapp.operations.backup import encryption, records, unfinished
from webapp.operations.backup.manifest import FILES, SECRET_KEY, Manifest, records_of
from webapp.operations.inventory import named_files
from webapp.privacy import erased_list

# Nobody stays signed in on a restored server, and it has workers of its own.
# Their table belonged to `analysis` until 0.2.0, whose database can be backed up too.
LEFT_OUT = {"sessions.session", "analysis.workerstatus", "jobs.workerstatus"}
# Each further round copies only what is new, so a file seldom vanishes in more than the first.
MOST_ROUNDS = 5


def back_up(target: Path, public_keys: Sequence[str] = ()) -> Manifest:
    """Encrypted if there are keys. The list of erasures is kept beside it from then on."""
    if target.exists():
        raise InputError(f"{target} exists already. Give a new name.")
    recipients = encryption.recipients(public_keys)
    # A server whose disk is full needs its backup most.
    with suppress(OSError):
        data_folder.add_backup_folder(settings.DATA_DIR, target.parent)
    unfinished.remove_abandoned(target.parent)
    erased_list.update_copy(target.with_name(erased_list.FILE_NAME))
    with (
        unfinished.writing(target) as file,
        encryption.encrypting(file, recipients) if recipients else nullcontext(file) as plain,
        ZipFile(plain, "w") as archive,
        # It has no name, so a kill leaves nothing of it.
        TemporaryFile(dir=settings.SCRATCH_DIR if recipients else target.parent) as dumped,
    ):
        return _Backup(archive, dumped).write()


class _Backup:
    def __init__(self, archive: ZipFile, dumped: IO[bytes]) -> None:
        self._archive = archive
        # Every table's lines, and which bytes are whose.
        self._dumped = dumped
        self._places: dict[str, range] = {}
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
        for label, place in self._places.items():
            self._add(records_of(label), chunks_of(self._dumped, place), ZIP_DEFLATED)
        self._add(SECRET_KEY, [str(settings.SECRET_KEY).encode()])
        migrations = sorted(".".join(migration) for migration in self._migrations)
        manifest = Manifest(made_at, migrations, rows, self._checksums, faults)
        manifest.write(self._archive)
        return manifest

    def _copy_consistently(self) -> tuple[str, dict[str, int], dict[str, str]]:
        """If a file was deleted before its turn came, the records that name it are read again."""
        for _ in range(MOST_ROUNDS):
            self._dumped.seek(0)
            with _one_instant():
                made_at = timezone.now().isoformat()
                rows = {model._meta.label_lower: self._dump(model) for model in self._models}
                named = named_files(self._models)
            missing = {name for name in named if not self._copy(name)}
            if not missing or missing <= named_files(self._models).keys():
                return made_at, rows, named
        raise InputError("Files were being deleted all through the backup. Try again later.")

    def _dump(self, model: type[Model]) -> int:
        start = self._dumped.tell()
        count = records.dump(model, self._dumped)
        self._places[model._meta.label_lower] = range(start, self._dumped.tell())
        return count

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
