"""The text of a Word document: a line for each paragraph, and tabs between a table's cells."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from docx.oxml import parse_xml
from docx.oxml.ns import qn
from lxml import etree

from ml.formats import limits
from ml.types import InputError

# Word for the web numbers it.
_BODY = re.compile(r"word/document\d?\.xml")
_SIGNATURE = b"PK\x03\x04"
_PARAGRAPH, _TABLE, _ROW, _CELL, _RUN = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:r"))
# Tracked deletions, and the old place of text that was moved.
_REMOVED = {qn("w:del"), qn("w:moveFrom")}
_UNREADABLE = (
    zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError,
    OSError, EOFError, RuntimeError, ValueError,
)  # fmt: skip


def is_word(path: Path) -> bool:
    """By its content. A larger archive is not opened, since its list of files may be vast."""
    try:
        with path.open("rb") as file:
            if file.read(len(_SIGNATURE)) != _SIGNATURE:
                return False
        if path.suffix.lower() == ".docx":
            return True
        if path.stat().st_size > limits.MAX_BYTES:
            return False
        with zipfile.ZipFile(path) as archive:
            return _body_in(archive) is not None
    except _UNREADABLE:
        return False


def word_text(path: Path) -> str:
    """Only the body is unpacked, so no header, comment or picture is ever read."""
    limits.check_size(path.stat().st_size)
    try:
        with zipfile.ZipFile(path) as archive:
            body = _body_in(archive)
            if body is None or body.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            with archive.open(body) as part:
                xml = part.read(limits.MAX_XML_BYTES + 1)
        limits.check_xml(xml)
        document = parse_xml(xml)
    except _UNREADABLE as error:
        raise InputError("This Word document is damaged. Paste its text instead.") from error
    if document.find(qn("w:body")) is None:
        raise InputError("This is a document of a kind that is not read. Paste its text instead.")
    return "\n".join(_lines(document))


def _body_in(archive: zipfile.ZipFile) -> zipfile.ZipInfo | None:
    return next((each for each in archive.infolist() if _BODY.fullmatch(each.filename)), None)


def _lines(element: etree._Element) -> Iterator[str]:
    for block in _within(element, _PARAGRAPH, _TABLE):
        if block.tag == _PARAGRAPH:
            yield "".join(run.text for run in _within(block, _RUN))
            continue
        for row in _within(block, _ROW):
            cells = ["\n".join(_lines(cell)) for cell in _within(row, _CELL)]
            yield cells[0] if len(cells) == 1 else "\t".join(" ".join(c.split()) for c in cells)


def _within(element: etree._Element, *tags: str) -> Iterator[etree._Element]:
    """The outermost of these, through links, tracked insertions and content controls."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _REMOVED:
            yield from _within(child, *tags)
