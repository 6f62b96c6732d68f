"""The one folder that holds all of a server's state."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

OWNER_ONLY_FOLDER = 0o700
OWNER_ONLY_FILE = 0o600
SECRET_KEY_FILE = "secret-key"


def locate() -> Path:
    chosen = os.environ.get("HEARKEN_DATA_DIR")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("hearken", False)


def create(folder: Path) -> Path:
    folder.mkdir(mode=OWNER_ONLY_FOLDER, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """The folder's key, which the first process to ask makes."""
    path = folder / SECRET_KEY_FILE
    with FileLock(folder / "secret-key.lock", mode=OWNER_ONLY_FILE):
        path.touch(mode=OWNER_ONLY_FILE)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def replace_secret_key(folder: Path, key: str) -> None:
    (folder / SECRET_KEY_FILE).write_text(key)
