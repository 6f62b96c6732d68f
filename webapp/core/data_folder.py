"""The one folder that holds all of a server's state."""

import hashlib
import os
import secrets
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

OWNER_ONLY_FOLDER = 0o700
OWNER_ONLY_FILE = 0o600
SECRET_KEY_FILE = "secret-key"
# When the key was made. One that is younger than a clinic has taken the place of a lost one.
SECRET_KEY_NOTE = "secret-key.made"
BACKUP_FOLDERS_FILE = "backup-folders.txt"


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
        if not path.read_text("utf-8"):
            key = secrets.token_urlsafe(50)
            note = f"{_digest(key)} {datetime.now(UTC).isoformat()}"
            (folder / SECRET_KEY_NOTE).write_text(note, "utf-8")
            path.write_text(key, "utf-8")
        return path.read_text("utf-8")


def secret_key_made_at(folder: Path, key: str) -> datetime | None:
    """None unless this folder made this key, and nobody has since accepted it."""
    note = folder / SECRET_KEY_NOTE
    digest, _, when = note.read_text("utf-8").partition(" ") if note.exists() else ("", "", "")
    return datetime.fromisoformat(when) if digest == _digest(key) else None


def accept_secret_key(folder: Path) -> None:
    (folder / SECRET_KEY_NOTE).unlink(missing_ok=True)


def replace_secret_key(folder: Path, key: str) -> None:
    (folder / SECRET_KEY_FILE).write_text(key, "utf-8")


def backup_folders(folder: Path) -> list[Path]:
    """Where this server's backups have been written."""
    path = folder / BACKUP_FOLDERS_FILE
    return [Path(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []


def add_backup_folder(folder: Path, backups: Path) -> None:
    if backups.resolve() not in backup_folders(folder):
        with (folder / BACKUP_FOLDERS_FILE).open("a", encoding="utf-8") as lines:
            print(backups.resolve(), file=lines)


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
