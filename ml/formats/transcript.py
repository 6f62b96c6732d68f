"""Tell a transcript from a recording, turn it into text, and refuse what cannot be analysed."""

import codecs
from pathlib import Path

from bs4 import UnicodeDammit

from ml.formats import limits
from ml.formats.chat import is_chat, read_chat
from ml.formats.plain import Typed, read_plain
from ml.text.typography import check_plain_text, plain_typography
from ml.types import Analysis, InputError

SUFFIXES = (".txt", ".cha")

# Tried in this order, where no byte-order mark names the encoding.
_ENCODINGS = ["utf-8", "windows-1252"]
_SNIFFED_BYTES = 4096


def is_transcript(path: Path) -> bool:
    """Whether a file is CHAT, or is named as a transcript and is not a misnamed recording."""
    try:
        with path.open("rb") as file:
            head = file.read(_SNIFFED_BYTES)
    except OSError:
        head = b""
    if head.removeprefix(codecs.BOM_UTF8).startswith((b"@UTF8", b"@Begin")):
        return True
    is_text = b"\0" not in head or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return is_text and path.suffix.lower() in SUFFIXES


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from error
    _check_size(len(data))
    if not data:
        return ""  # which the decoder would log as undecodable
    return UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""


def parse(text: str, patient: str | None = None) -> Analysis | Typed:
    """CHAT as a finished analysis, or typed text as words for the tagger."""
    text = normalised(text)
    if is_chat(text):
        return read_chat(text, patient)
    typed = read_plain(text, patient)
    if not typed.words:
        raise InputError("The transcript is empty: it holds no words.")
    return typed


def normalised(text: str) -> str:
    _check_size(len(text))
    check_plain_text(text)
    return "\n".join(plain_typography(text).splitlines())


def check(text: str, patient: str | None = None) -> None:
    """Raise InputError, naming the cause, if the text cannot be analysed."""
    parse(text, patient)


def _check_size(size: int) -> None:
    if size > limits.MAX_BYTES:
        raise InputError(f"The transcript is over the limit of {limits.MAX_BYTES // 2**20} MB.")
