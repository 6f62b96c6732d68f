"""Fills an empty server from a backup, which may be of an earlier version or another database."""

from typing import IO
from zipfile import ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DataError, connection, transaction
from django.db.models import Model

from ml.types import InputError
from webapp.core import data_folder
from webapp.core.files import stored_names
from webapp.operations import schema
from webapp.operations.backup import records
from webapp.operations.backup.manifest import FILES, SECRET_KEY, Manifest, records_of, verify
from webapp.operations.readiness import has_clinic
from webapp.privacy import erased_list, erasure

NOT_EMPTY = "A backup is restored only into an empty server, so that nothing is overwritten."


def restore(source: IO[bytes], erased: set[erased_list.Entry]) -> tuple[Manifest, int]:
    """Also returns how many of its records had since been erased, and were erased again.

    The rows go in last, all or none, so a restore that is cut short can be run again. If it
    stops after that, `hearken serve` finishes the upgrade and the erasures.
    """
    if has_clinic():
        raise InputError(f"This server's database holds a clinic. {NOT_EMPTY}")
    manifest = verify(source)
    migrations = {(app, name) for app, name in (m.split(".", 1) for m in manifest.migrations)}
    if not (migrations | schema.applied()) <= schema.known():
        raise InputError("This backup, or this database, needs a newer version of Hearken.")
    if not set(stored_names()) <= set(manifest.files):
        raise InputError(f"This server's storage holds other files. {NOT_EMPTY}")
    with ZipFile(source) as archive:
        _adopt_key(archive.read(SECRET_KEY).decode())
        data_folder.accept_secret_key(settings.DATA_DIR)
        erased_list.adopt(erased)
        schema.drop_tables()
        schema.migrate_to(migrations)
        for name in manifest.files:
            default_storage.delete(name)
            with archive.open(FILES + name) as content:
                default_storage.save(name, File(content))
        models = schema.models_at(migrations)
        _load(archive, [model for model in models if model._meta.label_lower in manifest.rows])
    schema.migrate()
    return manifest, erasure.erase_again()


def _adopt_key(key: str) -> None:
    if key == settings.SECRET_KEY:
        return
    if data_folder.secret_key(settings.DATA_DIR) != settings.SECRET_KEY:
        raise InputError(
            "HEARKEN_SECRET_KEY is not the key of the server that was backed up. "
            f"Unset it, or set it to the text of `{SECRET_KEY}` in the backup's zip."
        )
    data_folder.replace_secret_key(settings.DATA_DIR, key)
    settings.SECRET_KEY = key


@transaction.atomic
def _load(archive: ZipFile, models: list[type[Model]]) -> None:
    # A migration may have put rows of its own in a table, which the backup has too.
    with connection.cursor() as cursor:
        for model in models:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
    for model in models:
        label = model._meta.label_lower
        try:
            with archive.open(records_of(label)) as lines:
                records.load(model, lines)
        except DataError as error:
            cause = str(error).splitlines()[0]
            raise InputError(f"This database refuses a row of {label}: {cause}") from error
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
