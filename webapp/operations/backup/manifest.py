"""The layout of a backup, and its list of contents."""

import hashlib
import json
import zlib
from dataclasses import asdict, dataclass
from typing import IO
from zipfile import BadZipFile, ZipFile

from ml.types import InputError

FORMAT = 1
MANIFEST = "manifest.json"
SECRET_KEY = "secret-key"
RECORDS = "records/"
FILES = "files/"


@dataclass(frozen=True, slots=True)
class Manifest:
    made_at: str
    # Each is "app.name".
    migrations: list[str]
    # By model.
    rows: dict[str, int]
    # The SHA-256 of every other member of the zip.
    checksums: dict[str, str]
    # Files that the server had lost, or whose content had changed, before this backup was made.
    faults: list[str]
    format: int = FORMAT

    @property
    def files(self) -> list[str]:
        return [name.removeprefix(FILES) for name in self.checksums if name.startswith(FILES)]

    def write(self, archive: ZipFile) -> None:
        archive.writestr(MANIFEST, json.dumps(asdict(self), indent=1))

    @classmethod
    def read(cls, archive: ZipFile) -> "Manifest":
        try:
            fields = json.loads(archive.read(MANIFEST))
            if fields["format"] == FORMAT:
                return cls(**fields)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError("This is not a backup that `hearken backup` made.") from error
        raise InputError("This backup needs a newer version of Hearken.")


def verify(source: IO[bytes]) -> Manifest:
    """Read all of a backup, and raise InputError unless it is as it was written."""
    try:
        with ZipFile(source) as archive:
            manifest = Manifest.read(archive)
            for member, checksum in manifest.checksums.items():
                with archive.open(member) as content:
                    found = hashlib.file_digest(content, "sha256")  # type: ignore[call-overload]
                if found.hexdigest() != checksum:
                    raise InputError(f"The backup is damaged: {member} has changed.")
    except (BadZipFile, EOFError, KeyError, NotImplementedError, zlib.error) as error:
        raise InputError(f"This is not a backup, or it is damaged or cut off: {error}") from error
    return manifest


def records_of(label: str) -> str:
    return f"{RECORDS}{label}.jsonl"
