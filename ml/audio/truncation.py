"""Tells whether a file ends before or after it says that it does, of which FFmpeg says nothing."""

import re
from os import SEEK_END
from pathlib import Path
from typing import BinaryIO

import av
from av.container import InputContainer

# A whole file's header and packets disagree by a few frames of padding at most.
_SLACK_SECONDS = 0.3
# Writers disagree on which headers and tags a stated size takes in.
_SLACK_BYTES = 1024
# Recorders that cannot go back to their header leave a size of about 2 or 4 GiB in it.
_PLACEHOLDER_SIZE = 0x7F00_0000
_HEADER_BYTES = 8192
_MOST_CHUNKS = 100
# A chunk's name or a tag, after the byte that may pad an odd length. Sound seldom spells one.
_AFTER_SOUND = re.compile(rb"\0?(?:[A-Za-z_][A-Za-z0-9]{2}[A-Za-z0-9 ]|ID3|TAG)")
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
# An MP3's Xing header with both counts present: frames, then bytes.
_XING = re.compile(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f].{4}(.{4})", re.DOTALL)
_LONGEST_OGG_PAGE = 65_307
_OGG_END_OF_STREAM = 0x04
# On a file that was joined from others, one of which was cut off.
CUT_OFF_TAG = "JOINED_FROM_CUT_OFF"


def is_cut_off(path: Path, container: InputContainer, last_time: float) -> bool:
    """`last_time` is where the last packet of any stream ends, in seconds."""
    if CUT_OFF_TAG in container.metadata:
        return True
    size, name = path.stat().st_size, container.format.name
    with path.open("rb") as file:
        match name:
            case "wav" | "avi" | "aiff" | "caf" | "asf" | "mp3":
                # FFmpeg guesses the length of these from the bit rate once they are cut.
                return size + _SLACK_BYTES < _stated_size(file, name) < _PLACEHOLDER_SIZE
            case "ogg":
                file.seek(max(0, size - _LONGEST_OGG_PAGE))
                return _ogg_is_unfinished(file.read())
            case "aac" | "amr" | "mpeg" | "mpegts":
                return False  # these state no length
    return (container.duration or 0) / av.time_base - last_time > _SLACK_SECONDS


def wav_understates(file: BinaryIO) -> bool:
    """Whether sound follows its stated end, as when the recorder stopped before saving the size."""
    size, place, is_past_sound = file.seek(0, SEEK_END), 12, False
    file.seek(0)
    if not re.match(rb"RIFF....WAVE", file.read(place), re.DOTALL):
        return False
    for _ in range(_MOST_CHUNKS):
        if place + _SLACK_BYTES > size:
            break
        file.seek(place)
        head = file.read(8)
        if is_past_sound:
            return not _AFTER_SOUND.match(head)
        is_past_sound, length = head.startswith(b"data"), int.from_bytes(head[4:], "little")
        place += 8 + length + (0 if is_past_sound else length % 2)
    return False


def _stated_size(file: BinaryIO, name: str) -> int:
    """The file's size by its own header, or 0 if that gives none."""
    head = file.read(_HEADER_BYTES)
    if name in ("wav", "avi", "aiff"):
        return int.from_bytes(head[4:8], "little" if head.startswith(b"RIFF") else "big")
    if name == "caf":
        return int.from_bytes(head.partition(b"data")[2][:8], "big")
    if name == "asf":
        return int.from_bytes(head.partition(_ASF_FILE_PROPERTIES)[2][24:32], "little")
    if head.startswith(b"ID3"):
        file.seek(sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:10]))))
        head = file.read(_HEADER_BYTES)
    xing = _XING.search(head)
    return int.from_bytes(xing[1], "big") if xing else 0


def _ogg_is_unfinished(tail: bytes) -> bool:
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < 27:
        return True
    body = 27 + page[26]
    return not page[5] & _OGG_END_OF_STREAM or len(page) < body + sum(page[27:body])
