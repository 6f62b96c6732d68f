"""Tells whether a file ends before it says that it does. FFmpeg reads such files in silence."""

from pathlib import Path

import av
from av.container import InputContainer

# A whole file's header and packets disagree by a few frames of padding at most.
_SLACK_SECONDS = 0.3
# Recorders that cannot go back to their header leave a size of about 2 or 4 GiB in it.
_PLACEHOLDER_SIZE = 0x7F00_0000
_LONGEST_OGG_PAGE = 65_307
_OGG_END_OF_STREAM = 0x04


def is_cut_off(path: Path, container: InputContainer, last_time: float) -> bool:
    """`last_time` is where the last packet of any stream ends, in seconds."""
    match container.format.name:
        case "wav" | "aiff":
            return _chunk_is_short(path)
        case "ogg":
            return _ogg_is_unfinished(path)
        case "aac" | "amr":
            return False  # these state no length
        case "mp3" if not container.start_time:
            return False  # no Xing header, so its length is a guess from the bit rate
    return (container.duration or 0) / av.time_base - last_time > _SLACK_SECONDS


def _chunk_is_short(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(8)
    stated = int.from_bytes(head[4:], "little" if head.startswith(b"RIFF") else "big")
    # The size should leave out these 8 bytes, but some writers count them.
    return path.stat().st_size < stated < _PLACEHOLDER_SIZE


def _ogg_is_unfinished(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _LONGEST_OGG_PAGE))
        tail = file.read()
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < 27:
        return True
    body = 27 + page[26]
    return not page[5] & _OGG_END_OF_STREAM or len(page) < body + sum(page[27:body])
