"""Turns a file's bytes into text."""

from dataclasses import dataclass

from bs4 import UnicodeDammit

# Tried in this order, where no byte-order mark names the encoding.
_ENCODINGS = ["utf-8", "windows-1252"]


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    encoding: str

    @property
    def may_have_wrong_letters(self) -> bool:
        """Outside Unicode, nothing in a file says which letters its accented ones are."""
        return not (self.encoding.startswith("utf") or self.text.isascii())


def decode(data: bytes) -> Decoded:
    if not data:
        return Decoded("", "utf-8")  # which the decoder would log as undecodable
    found = UnicodeDammit(data, user_encodings=_ENCODINGS)
    return Decoded(found.unicode_markup or "", found.original_encoding or "")
