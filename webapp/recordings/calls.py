"""The files of one call, a file for each person, taken as one upload."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django import forms
from django.core.files.uploadedfile import TemporaryUploadedFile

from ml.audio.call import CALL_SUFFIX, join_call
from ml.audio.container import MAX_BYTES, MAX_TRACKS
from ml.formats.transcript import is_transcript
from ml.types import InputError
from webapp.recordings.services import checksum_of

CALL_TOO_LARGE = f"A call's files may come to {MAX_BYTES // 2**30} GiB in all."
HOW_MANY = f"A call takes from 2 to {MAX_TRACKS} recordings, one for each person."
_LONGEST_NAME = 240


class _SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class CallFilesField(forms.Field):
    widget = _SeveralFiles

    def to_python(self, value: Any) -> list[TemporaryUploadedFile]:
        return list(value or ())


def by_checksum(files: Sequence[TemporaryUploadedFile]) -> dict[str, TemporaryUploadedFile]:
    """In the order of their names, so that the same files always make the same call."""
    if not 2 <= len(files) <= MAX_TRACKS:
        raise InputError(HOW_MANY)
    if sum(file.size or 0 for file in files) > MAX_BYTES:
        raise InputError(CALL_TOO_LARGE)
    found: dict[str, TemporaryUploadedFile] = {}
    for file in sorted(files, key=lambda each: each.name or ""):
        if is_transcript(Path(file.temporary_file_path())):
            raise InputError(f"{file.name} is a transcript. {HOW_MANY}")
        if (first := found.setdefault(checksum_of(file), file)) is not file:
            raise InputError(f"{file.name} is the same file as {first.name}. {HOW_MANY}")
    return found


def joined(files: Sequence[TemporaryUploadedFile]) -> TemporaryUploadedFile:
    """The caller closes it, which removes it."""
    call = TemporaryUploadedFile(f"call{CALL_SUFFIX}", "video/x-matroska", 0, None)
    path = Path(call.temporary_file_path())
    try:
        join_call([(str(file.name), Path(file.temporary_file_path())) for file in files], path)
    except BaseException:
        call.close()
        raise
    names = " + ".join(str(file.name) for file in files)
    call.name, call.size = f"{names[:_LONGEST_NAME]} (call){CALL_SUFFIX}", path.stat().st_size
    return call
