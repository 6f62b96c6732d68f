import re
from pathlib import PurePath
from typing import Any

from django.core.files.uploadhandler import TemporaryFileUploadHandler

_USUAL_EXTENSION = re.compile(r"\.[A-Za-z0-9]{1,16}")


def extension_of(name: str) -> str:
    """Nothing, unless it is one that any file system would take."""
    extension = PurePath(name).suffix
    return extension if _USUAL_EXTENSION.fullmatch(extension) else ""


class UploadHandler(TemporaryFileUploadHandler):
    """Django gives the temporary file all that follows the name's last dot, however long."""

    def new_file(self, field_name: str, file_name: str, *args: Any, **kwargs: Any) -> None:
        super().new_file(field_name, f"upload{extension_of(file_name)}", *args, **kwargs)
        self.file.name = file_name
