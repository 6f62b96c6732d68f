"""A backup in the age format, which only the holder of a private key can open."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import pyrage
from pyrage.x25519 import Identity, Recipient

from ml.types import InputError
from webapp.core import data_folder

SUFFIX = ".age"
_FIRST_BYTES = b"age-encryption.org/"


def recipients(public_keys: Iterable[str]) -> list[Recipient]:
    try:
        return [Recipient.from_str(key.strip()) for key in public_keys]
    except pyrage.RecipientError as error:
        # It is not quoted, since it may be the private key.
        raise InputError("A public key begins with age1, as `age-keygen` prints it.") from error


@contextmanager
def encrypting(target: IO[bytes], to: list[Recipient]) -> Iterator[IO[bytes]]:
    """Through a pipe, so that nothing readable reaches the backup's disk."""
    reading, writing = os.pipe()

    def encrypt() -> None:
        with os.fdopen(reading, "rb") as source:
            pyrage.encrypt_io(source, target, to)

    with ThreadPoolExecutor(1) as pool:
        encrypted = pool.submit(encrypt)
        try:
            with os.fdopen(writing, "wb") as plain:
                yield plain
        finally:
            # If it failed, that is why the pipe broke.
            if error := encrypted.exception():
                raise OSError(str(error)) from error


@contextmanager
def opened(source: Path, key_file: Path | None, scratch: Path) -> Iterator[IO[bytes]]:
    """The backup as a zip. One that was encrypted is read from a file that has no name."""
    with source.open("rb") as backup:
        if not backup.peek(len(_FIRST_BYTES)).startswith(_FIRST_BYTES):
            yield backup
            return
        if not key_file:
            raise InputError("This backup is encrypted. Give its private key's file with --key.")
        with TemporaryFile(dir=data_folder.create(scratch)) as plain:
            try:
                pyrage.decrypt_io(backup, plain, _identities(key_file))
            except (pyrage.DecryptError, OSError) as error:
                raise InputError(
                    f"This key is another's, or the backup is damaged: {error}"
                ) from error
            yield plain


def _identities(key_file: Path) -> list[Identity]:
    lines = key_file.read_text("utf-8-sig", "replace").splitlines()
    try:
        return [Identity.from_str(line.strip()) for line in lines if line.strip()[:1] not in "#"]
    except pyrage.IdentityError as error:
        raise InputError(f"{key_file} is not a private key as `age-keygen` writes it.") from error
