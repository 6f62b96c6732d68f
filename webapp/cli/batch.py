"""What the commands that work through many files share."""

import sys
import unicodedata
from pathlib import Path
from tempfile import TemporaryDirectory

from ml.models.folder import ModelFolderError
from ml.types import InputError, Stage

SOME_FAILED, REFUSED, INTERRUPTED = 1, 2, 130


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryDirectory(dir=folder).cleanup()
    except OSError as error:
        raise InputError(f"{folder} cannot be used for the results: {cause(error)}") from error


class DownloadProgress:
    """A line for each tenth of a download, which reads as well in a log as on a terminal."""

    def __init__(self) -> None:
        self._shown: int | None = None

    def __call__(self, stage: Stage, share: float) -> None:
        percent = int(share * 10) * 10
        if stage is Stage.DOWNLOADING and percent != self._shown:
            self._shown = percent
            print(f"Downloading a model, once: {percent}%", file=sys.stderr, flush=True)


def complain(subject: Path | str, error: Exception) -> None:
    print(printable(f"{subject}: {cause(error)}"), file=sys.stderr, flush=True)


def cause(error: Exception) -> str:
    from ml.models.downloads import ModelUnavailable

    if isinstance(error, InputError | ModelFolderError | ModelUnavailable):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."
    return f"The analysis failed unexpectedly ({type(error).__name__}: {error})."


def printable(text: str) -> str:
    """One line, whatever a file's name or contents hold."""
    return "".join(
        ascii(letter)[1:-1] if unicodedata.category(letter) in ("Cc", "Cs") else letter
        for letter in text
    )
