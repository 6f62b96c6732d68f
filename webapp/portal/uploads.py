"""A recording that arrives in parts, so that a dropped connection costs at most one of them."""

from collections.abc import Callable
from datetime import timedelta
from itertools import chain
from math import ceil
from pathlib import Path

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from ml.audio.probe import probe
from ml.types import InputError
from webapp.core import files, pending_files
from webapp.portal.models import Link, Part, Upload
from webapp.portal.rates import Rate

# About ten seconds on a poor mobile connection.
PART_BYTES = 2**20
# A test of twenty questions, sat three times over.
NEW_UPLOADS = Rate("uploads", 60, timedelta(hours=1))
# Long enough to wait for Wi-Fi over a weekend.
STALE_AFTER = timedelta(days=3)
# Ample for joining the largest file. It is waited out only if a web server dies while joining.
JOINING_BASE = timedelta(seconds=30)
JOINING_PER_PART = timedelta(seconds=0.5)

NO_ROOM = "There is no room for this recording. Please send a shorter one, or contact the clinic."
TOO_OFTEN = "That is a lot of recordings in a short time. Please try again in an hour."

# Stores the joined file. It may be called again after a crash, so it keys on the upload's id.
Accept = Callable[[Upload, Path], None]


class NotNow(InputError):
    """The file is fine, and may be taken later."""


def begin(link: Link, slot: str, key: str, size: int) -> Upload:
    """The upload with this key, begun now if it is new."""
    if known := link.uploads.filter(key=key, size=size).first():
        return known
    if size > link.file_bytes:
        raise InputError(
            f"This file is larger than the limit of {link.file_bytes // 2**20:,} MiB. "
            "Please send a shorter one."
        )
    if size > link.room_bytes():
        raise NotNow(NO_ROOM)
    if not NEW_UPLOADS.allows(link.pk):
        raise NotNow(TOO_OFTEN)
    upload, _ = link.uploads.get_or_create(key=key, defaults={"slot": slot, "size": size})
    if upload.size != size:
        raise InputError("The file changed while it was being sent. Please choose it again.")
    return upload


def add_part(link: Link, upload: Upload, offset: int, content: bytes) -> None:
    """Anything but the whole of the next part is dropped, and the sender told where to go on."""
    if offset != upload.received or len(content) != min(PART_BYTES, upload.size - offset):
        return
    if len(content) > link.room_bytes():
        raise NotNow(NO_ROOM)
    part = Part(upload=upload, offset=offset)
    with pending_files.storing(
        part.file, f"uploads/{part.pk}", ContentFile(content), owner=upload.pk
    ):
        if _advance(part, offset + len(content)):
            upload.received += len(content)


@transaction.atomic
def _advance(part: Part, received: int) -> bool:
    """Of two requests with the same part, one gets to store it."""
    waiting = Upload.objects.filter(pk=part.upload_id, received=part.offset)
    if not waiting.update(received=received, touched_at=timezone.now()):
        return False
    part.save()
    return True


def finish(upload: Upload, accept: Accept) -> bool:
    """Join the parts and hand the file over. False while another request is doing that."""
    now, row = timezone.now(), Upload.objects.filter(pk=upload.pk)
    lease = JOINING_BASE + JOINING_PER_PART * ceil(upload.size / PART_BYTES)
    free = row.filter(Q(joining_until=None) | Q(joining_until__lt=now), is_accepted=False)
    if not free.update(joining_until=now + lease, touched_at=now):
        return False
    try:
        parts = (files.chunks(str(part.file.name)) for part in upload.parts.all())
        with files.joined(chain.from_iterable(parts)) as path:
            probe(path)
            accept(upload, path)
        row.update(is_accepted=True)
    except InputError:
        discard(row)
        raise
    finally:
        row.update(joining_until=None)
    _delete(upload.parts.all())
    return True


def interrupted(**whose: object) -> QuerySet[Upload]:
    """Begun and not ended, with nothing sent in its place since."""
    later = Upload.objects.filter(
        link=OuterRef("link"),
        slot=OuterRef("slot"),
        is_accepted=True,
        touched_at__gte=OuterRef("touched_at"),
    )
    return Upload.objects.filter(~Exists(later), is_accepted=False, **whose)


def discard(uploads: QuerySet[Upload]) -> None:
    _delete(Part.objects.filter(upload__in=uploads))
    uploads.delete()


def purge_stale() -> None:
    stale = Q(touched_at__lt=timezone.now() - STALE_AFTER) | Q(link__revoked_at__isnull=False)
    discard(Upload.objects.filter(stale, is_accepted=False))
    _delete(Part.objects.filter(upload__is_accepted=True))


def _delete(parts: QuerySet[Part]) -> None:
    """Files go before their rows, so that what is cut short is finished by the next purge."""
    for part in parts:
        part.file.delete(save=False)
    parts.delete()
