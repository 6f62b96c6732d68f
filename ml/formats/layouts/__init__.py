"""Reads each layout that a transcript comes in, into one `Dialogue` of speakers and turns."""

from textwrap import dedent

from ml.formats import limits
from ml.formats.layouts import captions, elan, salt, tables
from ml.formats.layouts.dialogue import Dialogue, Layout
from ml.formats.layouts.lines import read_lines
from ml.formats.layouts.residue import check_understood
from ml.text.typography import check_plain_text

__all__ = ["Dialogue", "Layout", "read_format", "read_plain_layout"]


def read_format(text: str) -> Dialogue | None:
    """None unless the text is in one of the formats that announce themselves."""
    if elan.is_elan(text):
        return elan.read_elan(text)
    check_plain_text(text)
    if captions.is_captions(text):
        return check_understood(captions.read_captions(_lines(text)))
    text = dedent(text)  # in SALT, an indented line goes on with the one before
    return salt.read_salt(_lines(text)) if salt.is_salt(text) else None


def read_plain_layout(text: str) -> Dialogue:
    lines = _lines(text)
    return check_understood(tables.read_table(lines) or read_lines(lines))


def _lines(text: str) -> list[str]:
    limits.check_bulk(text)
    return text.split("\n")
