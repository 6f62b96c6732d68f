import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet

from webapp.accounts.models import Clinic
from webapp.recordings.models import Sample


def checksum_of(content: File) -> str:
    checksum = hashlib.sha256()
    for chunk in content.chunks():
        checksum.update(chunk)
    return checksum.hexdigest()


def uploads_of(checksum: str, clinic: Clinic) -> QuerySet[Sample]:
    """The samples made from this very file. Two people may well type the same words."""
    same = Sample.objects.filter(sha256=checksum, session__patient__clinic=clinic)
    return same.exclude(original_name="").select_related("session__patient")


@contextmanager
def storing(sample: Sample, content: File) -> Iterator[None]:
    """Store the original, then open a transaction. If that fails, the file goes too."""
    sample.sha256 = sample.sha256 or checksum_of(content)
    # The pipeline knows a transcript by this suffix, and every format by its content.
    suffix = "" if sample.is_recording else ".txt"
    sample.original.save(f"originals/{sample.pk}{suffix}", content, save=False)
    try:
        with transaction.atomic():
            yield
    except Exception:
        sample.original.delete(save=False)
        raise
