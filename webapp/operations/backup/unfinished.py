"""The file that a backup is written to. Its lock tells one in progress from one that was killed."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp
from typing import IO

from django.core.files import locks

from webapp.core.storage import flush_name

SUFFIX = ".hearken-unfinished"


@contextmanager
def writing(target: Path) -> Iterator[IO[bytes]]:
    """The target appears only once it is whole, and only its owner can read it."""
    descriptor, name = mkstemp(SUFFIX, f"{target.name}.", target.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            # Some network shares have no locks, and then nothing is removed from them.
            with suppress(OSError):
                locks.lock(file, locks.LOCK_EX)
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(name).rename(target)
    finally:
        Path(name).unlink(missing_ok=True)
    flush_name(target)


def remove_abandoned(folder: Path) -> None:
    for path in folder.glob(f"*{SUFFIX}"):
        with suppress(OSError):
            with path.open("r+b") as file:
                is_abandoned = locks.lock(file, locks.LOCK_EX | locks.LOCK_NB)
            if is_abandoned:
                path.unlink()
    # What version 0.2.0 left.
    for path in folder.glob(".*.????????/accounts.clinic"):
        if path.with_name("backup.zip").exists():
            shutil.rmtree(path.parent, ignore_errors=True)
