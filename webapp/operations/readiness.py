"""Whether a server has all that it needs. `serve`, `doctor` and the health page all ask."""

import os
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import connection

from webapp.accounts.models import Clinic
from webapp.core import data_folder, files
from webapp.operations import schema

LATER_VERSION = (
    "A newer version of Hearken has upgraded this database. "
    "Install that version, or restore a backup that this one made."
)
NO_DATABASE = (
    "There are stored recordings, and the database has no clinic. Put hearken.sqlite3 back, or "
    "check DATABASE_URL. To restore a backup or begin anew, use empty storage."
)
LOST_KEY = (
    "This is not the secret key that the clinic was set up with. Put the file secret-key back, or "
    "set HEARKEN_SECRET_KEY. If it is lost, `hearken serve --new-secret-key` goes on without it, "
    "which signs everyone out and changes the patients' codes in exports."
)
# The folders of what people gave, as against what a network share may have of its own.
_UPLOAD_FOLDERS = ("originals", "answers")


def reason_not_to_start() -> str | None:
    if schema.applied() - schema.known():
        return LATER_VERSION
    if not has_clinic():
        return NO_DATABASE if any(any(files.stored_names(f)) for f in _UPLOAD_FOLDERS) else None
    made_at = data_folder.secret_key_made_at(settings.DATA_DIR, str(settings.SECRET_KEY))
    return LOST_KEY if made_at and Clinic.objects.filter(created_at__lt=made_at).exists() else None


def has_clinic() -> bool:
    """Every member and every patient belongs to one."""
    has_table = Clinic._meta.db_table in connection.introspection.table_names()
    return has_table and Clinic.objects.exists()


def try_writing_to_database() -> None:
    """A replica, or a file that is read-only, refuses even a write that changes nothing."""
    with connection.cursor() as cursor:
        cursor.execute("UPDATE django_migrations SET name = name WHERE id < 0")


def try_writing_to_storage() -> None:
    # Empty and among the pending notes, so that one which a kill leaves is cleared with them.
    name = default_storage.save(f"{files.PENDING}/trial.{uuid4().hex}", ContentFile(b""))
    default_storage.delete(name)
    if isinstance(default_storage, FileSystemStorage):
        root = Path(default_storage.location)
        for folder in filter(Path.exists, [root, *(root / each for each in _UPLOAD_FOLDERS)]):
            if not os.access(folder, os.W_OK):
                raise PermissionError(f"{folder} cannot be written to.")
