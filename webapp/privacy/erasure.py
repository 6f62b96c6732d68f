"""Removing things for good. Files go before rows, so that a removal cut short can be finished."""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import Model, ProtectedError, QuerySet, RestrictedError
from django.utils import timezone

from webapp.analysis.models import Draft, Job
from webapp.audit import trail
from webapp.core import files, pending_files, people
from webapp.core.deletion import KEPT_FOR, Deletable
from webapp.core.people import Holdings
from webapp.jobs import lifecycle
from webapp.jobs.models import Source
from webapp.privacy import erased_list
from webapp.recordings.models import Sample
from webapp.video.models import VideoJob


def erase(record: Model) -> None:
    """A person, or any other record, with all that it holds."""
    if isinstance(record, Deletable):
        # From now it is out of sight and past bringing back, and the hourly purge would finish it.
        row = type(record).everything.filter(pk=record.pk)
        row.update(deleted_at=timezone.now() - KEPT_FOR)
    held = Holdings(record)
    removed = _remove_files(held)
    # Also what it holds, which an older backup may have under somebody else.
    erased_list.add_records(pk for model in _listed_models() for pk in held.ids.get(model, ()))
    with transaction.atomic():
        # An upload or an analysis may have ended meanwhile.
        held = _locked_holdings(record)
        for name in set(held.file_names()) - removed:
            default_storage.delete(name)
        _remove_rows(held)
        trail.forget(held.record_ids)
    transaction.on_commit(empty_journal)


def with_recordings(samples: QuerySet[Sample]) -> QuerySet[Sample]:
    return samples.filter(source=Source.RECORDING).exclude(original="")


def remove_recordings(samples: Iterable[Sample]) -> None:
    """The sound, picture and waveform go. Words, counts and signatures stay."""
    for sample in samples:
        video_jobs = VideoJob.objects.filter(sample=sample)
        for job in (*Job.objects.filter(sample=sample), *video_jobs):
            lifecycle.cancel(job)
        _remove_files(Holdings(sample))
        erased_list.add_recording(sample.pk)
        with transaction.atomic():
            Draft.objects.filter(sample=sample).update(playback="", peaks=b"", video_type="")
            video_jobs.delete()
            Sample.everything.filter(pk=sample.pk).update(original="")
    transaction.on_commit(empty_journal)


def erase_again() -> int:
    """Whatever is listed and has come back with a backup. Returns how many there were."""
    records, recordings = erased_list.times_by_id(erased_list.all_entries())
    count = 0
    for model in _listed_models():
        for record in _made_before(records, model._base_manager.all()):
            erase(record)
            count += 1
    samples = list(_made_before(recordings, with_recordings(Sample.everything.all())))
    remove_recordings(samples)
    return count + len(samples)


def empty_journal() -> None:
    """SQLite overwrites deleted rows in its file, but earlier copies of them stay in its WAL."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _listed_models() -> list[type[Model]]:
    """The kinds of record that can be erased by themselves, people first."""
    deletable = (model for model in apps.get_models() if issubclass(model, Deletable))
    return list(dict.fromkeys([*people.person_models(), *deletable]))


def _made_before(times: Mapping[UUID, datetime], among: QuerySet[Any]) -> Iterator[Any]:
    """A rating or a recording that a family sends again has the id that it had before."""
    for ids in people.batches(times):
        found = among.filter(pk__in=ids).only("pk", "created_at")
        yield from (row for row in found if row.created_at <= times[row.pk])


def _locked_holdings(record: Model) -> Holdings:
    """Nothing can be added to them, or taken away, until the transaction ends."""
    locked, held = None, Holdings(record)
    while held.ids != locked:
        for model in held.ids:
            for rows in held.rows(model):
                list(rows.order_by().select_for_update().values_list("pk"))
        locked, held = held.ids, Holdings(record)
    return held


def _remove_files(held: Holdings) -> set[str]:
    """Returns the names that their rows gave."""
    names = set(held.file_names())
    for name in names:
        default_storage.delete(name)
    pending_files.remove_owned_by(held.record_ids)
    # An attempt that was killed can leave a copy that no draft names, and a folder of its own.
    for sample_id in held.ids.get(Sample, ()):
        files.delete_folder(f"playback/{sample_id}")
    ids = set(map(str, held.record_ids))
    for folder in settings.SCRATCH_DIR.glob("*/*"):
        if folder.stem in ids:
            shutil.rmtree(folder, ignore_errors=True)
    return names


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
