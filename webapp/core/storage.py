"""Files in a folder. `s3` has the other storage, and each can stream any part of a file."""

import os
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import IO

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from ml.opening import DeletableFile

CHUNK_BYTES = 64 * 1024


class FolderStorage(FileSystemStorage):
    def chunks(self, name: str, part: range) -> Iterator[bytes]:
        with self.open(name) as stream:
            yield from chunks_of(stream, part)

    def _open(self, name: str, mode: str = "rb") -> File:
        if mode != "rb":
            return super()._open(name, mode)  # type: ignore[misc]
        return File(BufferedReader(DeletableFile(self.path(name))))

    def _save(self, name: str, content: File) -> str:
        """A file is whole and on the disk before any row names it, or it is not there at all."""
        try:
            name = super()._save(name, content)  # type: ignore[misc]
            path = Path(self.path(name))
            flush(path)
            flush_name(path)
        except OSError:
            self.delete(name)
            raise
        return name


def chunks_of(stream: IO[bytes], part: range) -> Iterator[bytes]:
    stream.seek(part.start)
    for position in part[::CHUNK_BYTES]:
        yield stream.read(min(CHUNK_BYTES, part.stop - position))


def flush(path: Path) -> None:
    """Have what was written outlast a power cut."""
    # Windows flushes a file only if it is open for writing, which a folder cannot be.
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_WRONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def flush_name(path: Path) -> None:
    # Windows and some network shares refuse to flush a folder.
    with suppress(OSError):
        flush(path.parent)
