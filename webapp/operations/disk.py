"""Room on the disks that this server writes to."""

import shutil

from django.conf import settings

# Kept free of uploads, so that what was accepted can be analysed and people can still sign in.
RESERVE_BYTES = 64 * 2**20


def free_bytes() -> int:
    """On the fullest of them."""
    folders = (settings.DATA_DIR, settings.SCRATCH_DIR, settings.MEDIA_ROOT)
    return min(shutil.disk_usage(folder).free for folder in folders if folder.exists())


def has_room_for(size: int) -> bool:
    return free_bytes() - size >= RESERVE_BYTES
