"""Finds the Vosk model that a user gave. Vosk's own lookup ends the process when it fails."""

import re
import tempfile
import zipfile
from pathlib import Path

import requests
import vosk

from ml.models.downloads import ModelUnavailable, explain_failure
from ml.types import Progress, Stage

_MODEL_NAME = re.compile(r"vosk-model-[\w.-]+")
_TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 1 << 20


def find_model(model: str, progress: Progress | None = None) -> Path:
    """A folder is used as it is. A name is looked for where Vosk keeps models, then downloaded."""
    if not model.strip():
        raise ModelUnavailable("The Vosk engine needs a model: give its folder or its name.")
    folder = Path(model).expanduser()
    if not folder.is_dir():
        if folder.is_file():
            raise ModelUnavailable(f"{model} is a file. Unzip the Vosk model and give its folder.")
        if not _MODEL_NAME.fullmatch(model):
            raise ModelUnavailable(
                f"{model} is neither a folder nor the name of a Vosk model, "
                "such as vosk-model-small-en-us-0.15."
            )
        places = [Path(place, model) for place in vosk.MODEL_DIRS if place]
        folder = next((place for place in places if place.is_dir()), places[-1])
        if not folder.is_dir():
            _download(folder, progress)
    if not any((folder / name).is_file() for name in ("am/final.mdl", "final.mdl")):
        raise ModelUnavailable(f"{folder} is not a Vosk model's folder: it has no am/final.mdl.")
    return folder


def _download(folder: Path, progress: Progress | None) -> None:
    name = folder.name
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Unpacked aside and then moved, so that a broken download never passes for a model.
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            archive = Path(scratch, "model.zip")
            _fetch(name, archive, progress)
            with zipfile.ZipFile(archive) as contents:
                contents.extractall(scratch)
            if not folder.is_dir():  # another process may have got there first
                Path(scratch, name).rename(folder)
    except (zipfile.BadZipFile, FileNotFoundError) as error:
        raise ModelUnavailable(f"The download of {name} was damaged. Try again.") from error
    except OSError as error:
        raise ModelUnavailable(explain_failure(name, error)) from error


def _fetch(name: str, target: Path, progress: Progress | None) -> None:
    url = f"{vosk.MODEL_PRE_URL}{name}.zip"
    with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response:
        if response.status_code == 404:
            raise ModelUnavailable(f"Vosk has no model named {name}. See {vosk.MODEL_PRE_URL}")
        response.raise_for_status()
        total = int(response.headers.get("Content-Length", 0))
        with target.open("wb") as file:
            for chunk in response.iter_content(_CHUNK_BYTES):
                file.write(chunk)
                if progress and total:
                    progress(Stage.DOWNLOADING, min(1.0, file.tell() / total))
