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


def write_whole(target: Path, content: bytes) -> None:
    """Whole or not at all, and named on standard output."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        draft = Path(scratch, target.name)
        draft.write_bytes(content)
        draft.replace(target)
    announce(target)


def announce(result: Path) -> None:
    print(printable(str(result)), flush=True)


def tell(news: str) -> None:
    print(printable(news), file=sys.stderr, flush=True)


class DownloadProgress:
    """A line for each tenth of a download, which reads as well in a log as on a terminal."""

    def __init__(self) -> None:
        self._shown: int | None = None

    def __call__(self, stage: Stage, share: float) -> None:
        percent = int(share * 10) * 10
        if stage is Stage.DOWNLOADING and percent != self._shown:
            self._shown = percent
            tell(f"Downloading a model, once: {percent}%")


def complain(subject: Path | str, error: Exception) -> None:
    tell(f"{subject}: {cause(error)}")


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
