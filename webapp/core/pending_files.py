"""Keeps a stored file only while a row names it, though the two cannot be written as one.

A note in the storage covers the gap between them. Whatever a kill leaves is found by its note.
A file with no note is never removed here, since it may be that its row is what was lost.
"""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from django.apps import apps
from django.core.exceptions import ObjectDoesNotExist
from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import QuerySet
from django.db.models.fields.files import FieldFile
from django.utils import timezone

from webapp.core import files

# Far longer than the largest file takes to reach a slow bucket.
ABANDONED_AFTER = timedelta(hours=6)


@contextmanager
def storing(file: FieldFile, name: str, content: File, *, owner: UUID) -> Iterator[None]:
    """Store the content as `file`. The block then saves its row, or else the file goes.

    `owner` is the id of a saved record, whose erasure takes the file too.
    """
    file.name = default_storage.get_available_name(name)
    with kept_if_named(file, owner=owner):
        try:
            file.save(file.name, content, save=False)
        except FileNotFoundError as error:
            raise ObjectDoesNotExist("Its owner was erased while it was being stored.") from error
        yield


@contextmanager
def kept_if_named(file: FieldFile, *, owner: UUID) -> Iterator[None]:
    """The file goes, unless its row names it once the block has ended."""
    row, field, name = file.instance, file.field.name, str(file.name)
    note = f"{files.PENDING}/{owner}.{uuid4().hex}"
    default_storage.save(note, ContentFile(json.dumps([row._meta.label, field, name]).encode()))
    may_yet_commit = False
    try:
        yield
    except (OperationalError, InterfaceError):
        # A commit can succeed after its connection has broken, so it is too soon to ask.
        may_yet_commit = connection.vendor != "sqlite"
        raise
    finally:
        # The note stays if the database cannot say, or if an outer transaction is rolled back.
        with suppress(DatabaseError):
            if not may_yet_commit:
                _remove_unless_named(type(row)._base_manager.filter(pk=row.pk), field, name)
                transaction.on_commit(lambda: default_storage.delete(note), robust=True)


def remove_abandoned() -> None:
    for note in files.stored_names(files.PENDING):
        with suppress(FileNotFoundError):
            if default_storage.get_modified_time(note) < timezone.now() - ABANDONED_AFTER:
                _settle(note)
                default_storage.delete(note)


def remove_owned_by(owners: Collection[UUID]) -> None:
    """The notes stay, since one of the files may be on its way even now."""
    prefixes = {f"{files.PENDING}/{owner}" for owner in owners}
    for note in files.stored_names(files.PENDING):
        if note.partition(".")[0] in prefixes:
            with suppress(FileNotFoundError):
                _settle(note)


def _settle(note: str) -> None:
    # A note is empty if its writer was killed before it had stored anything.
    if text := b"".join(files.chunks(note)):
        model, field, name = json.loads(text)
        _remove_unless_named(apps.get_model(model)._base_manager.all(), field, name)


def _remove_unless_named(rows: QuerySet[Any], field: str, name: str) -> None:
    if not rows.filter(**{field: name}).exists():
        default_storage.delete(name)
