"""Removing things for good. Files go before rows, so that a removal cut short can be finished."""

import shutil
from collections.abc import Iterable

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import Model, ProtectedError, QuerySet, RestrictedError
from django.utils import timezone

from webapp.analysis.models import Draft, Job
from webapp.audit import trail
from webapp.core import files
from webapp.core.deletion import KEPT_FOR, Deletable
from webapp.core.people import Holdings
from webapp.jobs import lifecycle
from webapp.jobs.models import Source
from webapp.recordings.models import Sample


def erase(record: Model) -> None:
    """A person, or any other record, with all that it holds."""
    if isinstance(record, Deletable):
        # From now it is out of sight and past bringing back, and the hourly purge would finish it.
        row = type(record).everything.filter(pk=record.pk)
        row.update(deleted_at=timezone.now() - KEPT_FOR)
    held = Holdings(record)
    _remove_files(held)
    with transaction.atomic():
        _remove_rows(held)
        trail.forget(held.record_ids)
    transaction.on_commit(empty_journal)


def with_recordings(samples: QuerySet[Sample]) -> QuerySet[Sample]:
    return samples.filter(source=Source.RECORDING).exclude(original="")


def remove_recordings(samples: Iterable[Sample]) -> None:
    """The sound, picture and waveform go. Words, counts and signatures stay."""
    for sample in samples:
        for job in Job.objects.filter(sample=sample):
            lifecycle.cancel(job)
        _remove_files(Holdings(sample))
        with transaction.atomic():
            Draft.objects.filter(sample=sample).update(playback="", peaks=b"", video_type="")
            Sample.everything.filter(pk=sample.pk).update(original="")
    transaction.on_commit(empty_journal)


def empty_journal() -> None:
    """SQLite overwrites deleted rows in its file, but earlier copies of them stay in its WAL."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _remove_files(held: Holdings) -> None:
    for name in held.file_names():
        default_storage.delete(name)
    # An attempt that was killed can leave a copy that no draft names, and a folder of its own.
    for sample_id in held.ids.get(Sample, ()):
        files.delete_folder(f"playback/{sample_id}")
    ids = set(map(str, held.record_ids))
    for folder in settings.SCRATCH_DIR.glob("*/*"):
        if folder.stem in ids:
            shutil.rmtree(folder, ignore_errors=True)


def _remove_rows(held: Holdings) -> None:
    """A model whose rows are still protected waits until the others have gone."""
    waiting = list(reversed(held.ids))
    for _ in held.ids:
        waiting = [model for model in waiting if not _try_deleting(held, model)]
    if waiting:
        raise RuntimeError("Another person's record protects this one.")


def _try_deleting(held: Holdings, model: type[Model]) -> bool:
    try:
        for rows in held.rows(model):
            rows.only("pk").delete()
    except (ProtectedError, RestrictedError):
        return False
    return True
