"""Stored files, whichever storage holds them."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage
from django.db.models.fields.files import FieldFile

# The storage's own folders, whose files no row names.
PENDING = "pending"
ERASED = "erased"


@contextmanager
def local_path(file: FieldFile, scratch: Path | None = None) -> Iterator[Path]:
    """The file on this machine's disk, under its own suffix, to read and not to change."""
    if isinstance(file.storage, FileSystemStorage):
        yield Path(file.path)
        return
    with TemporaryDirectory(dir=scratch or settings.SCRATCH_DIR) as folder:
        copy = Path(folder, Path(str(file.name)).name)
        with copy.open("wb") as target:
            target.writelines(chunks(str(file.name)))
        yield copy


@contextmanager
def joined(pieces: Iterable[bytes]) -> Iterator[Path]:
    """A temporary file of them. It is closed, or Windows would let nothing else open it."""
    with TemporaryDirectory(dir=settings.SCRATCH_DIR) as folder:
        path = Path(folder, "joined")
        with path.open("wb") as file:
            file.writelines(pieces)
        yield path


def chunks(name: str, part: range | None = None) -> Iterator[bytes]:
    """A stored file, or some of its bytes. With no `part`, raises FileNotFoundError at once."""
    whole_or_part = range(default_storage.size(name)) if part is None else part
    return default_storage.chunks(name, whole_or_part)  # type: ignore[attr-defined]


def stored_names(folder: str = "") -> Iterator[str]:
    """Every stored file beneath a folder, which need not exist, but for the storage's own."""
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    prefix = f"{folder}/" if folder else ""
    yield from (prefix + name for name in files)
    for name in folders:
        if prefix + name not in (PENDING, ERASED):
            yield from stored_names(prefix + name)


def delete_folder(folder: str) -> None:
    for name in list(stored_names(folder)):
        default_storage.delete(name)
    if isinstance(default_storage, FileSystemStorage):
        # On Windows a deleted file may keep its folder until its last reader has closed it.
        shutil.rmtree(default_storage.path(folder), ignore_errors=True)
