"""Text as word processors, web pages and terminals leave it, made plain or refused."""

import re
import unicodedata

from ml.types import InputError

_PLAIN = str.maketrans(
    {"’": "'", "‘": "'", "ʼ": "'", "´": "'", "`": "'", "‐": "-", "‑": "-", "−": "-", "…": "..."}
    | dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u00ad\x1a", "")
    | dict.fromkeys("\u00a0\u2009\u202f\u3000", " ")
    # Full-width forms, from a keyboard that is set for Chinese or Japanese.
    | {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}
)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,40}[mK]")
_DOCUMENT = re.compile(r"\s*(?:\{\\rtf|%PDF-|PK\x03\x04|<\?xml|<!doctype|<html)", re.IGNORECASE)
# How ↫, ≠ and curly quotes look after UTF-8 has been taken for Windows-1252.
_GARBLED = re.compile("â[†‰€]")


def plain_typography(text: str) -> str:
    """With one kind of apostrophe, hyphen and space, and nothing that cannot be seen."""
    return unicodedata.normalize("NFC", _COLOUR_CODE.sub("", text).translate(_PLAIN))


def check_plain_text(text: str) -> None:
    """Raises InputError for text whose markup or damage would be read as words."""
    if "\0" in text or _DOCUMENT.match(text):
        raise InputError(
            "This is a formatted document or other data, not plain text. Save it as a .txt file."
        )
    if _GARBLED.search(text):
        raise InputError(
            "Some characters are garbled, as if the file was once saved in the wrong encoding. "
            "Use the original file, or retype the marks and quotes that show as “â”."
        )
