"""The rows of an Excel workbook, with each cell as the text that a person sees in it."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import islice
from typing import Any

import openpyxl
from defusedxml.ElementTree import iterparse
from openpyxl.utils.cell import range_boundaries

from ml.types import InputError

SIGNATURE = b"PK\x03\x04"
# Room for 10,000 rows of 50 columns.
MAX_UNPACKED_BYTES = 30 * 2**20
# Styles are read far more slowly than cells.
MAX_STYLE_BYTES = 4 * 2**20
MAX_SHEETS = 100
# Each cell counts as one more than its characters, since empty ones take time too.
MAX_CHARACTERS = 8_000_000
_EXCELS_LAST_ROW = 2**20
# Stands for a formula whose result was not saved, in the style of Excel's own errors.
NOT_CALCULATED = "#FORMULA!"
_PADDED = re.compile(r"0[0 -]*0")
_FORMAT_NOISE = re.compile(r'\[.*?\]|;.*|[\\"]')
_ESCAPED_CONTROL = re.compile(r"_x00[01][0-9A-F]_")
# Excel keeps fifteen digits of a number.
_FIRST_ROUNDED = 10**15


@dataclass(slots=True)
class Sheet:
    name: str
    # Those that hold anything, by their numbers, with no empty cells at their ends.
    rows: dict[int, list[str]]
    is_hidden: bool = False
    hidden_rows: list[int] = field(default_factory=list)
    # Rows that are one cell merged across columns, as titles are.
    banners: list[int] = field(default_factory=list)


class _Allowance:
    def __init__(self) -> None:
        self._left = MAX_CHARACTERS

    def spend(self, characters: int) -> None:
        self._left -= characters
        if self._left < 0:
            raise InputError(
                f"The workbook is over the limit of {MAX_CHARACTERS:,} characters and cells. "
                "Copy the list alone to a new workbook."
            )


def read_workbook(data: bytes) -> list[Sheet]:
    """Raises InputError for one that is damaged or too large. No formula is run."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_archive(archive.infolist())
            book = openpyxl.load_workbook(
                io.BytesIO(data), read_only=True, data_only=True, keep_links=False
            )
            if len(book.worksheets) > MAX_SHEETS:
                raise InputError(f"The workbook is over the limit of {MAX_SHEETS} sheets.")
            allowance = _Allowance()
            return [_sheet(each, archive, allowance) for each in book.worksheets]
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a malformed part
        raise InputError(
            "This is no Excel workbook, or it is damaged. Open it, and save it as .xlsx."
        ) from error


def _check_archive(parts: list[zipfile.ZipInfo]) -> None:
    # Only these two methods stop unpacking at the size that the archive declares.
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise zipfile.BadZipFile
    styles = sum(part.file_size for part in parts if part.filename.endswith("styles.xml"))
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES or styles > MAX_STYLE_BYTES:
        raise InputError(
            f"Unpacked, the workbook is over the limit of {MAX_UNPACKED_BYTES // 2**20} MB, or of "
            f"{MAX_STYLE_BYTES // 2**20} MB of styles. Copy the list alone to a new workbook."
        )


def _sheet(source: Any, archive: zipfile.ZipFile, allowance: _Allowance) -> Sheet:
    sheet = Sheet(source.title, {}, is_hidden=source.sheet_state != "visible")
    source.reset_dimensions()  # which many programs write wrongly
    for number, row in enumerate(islice(source.iter_rows(), _EXCELS_LAST_ROW), 1):
        cells = [_text(cell) for cell in row]
        allowance.spend(1 + len(cells) + sum(map(len, cells)))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            sheet.rows[number] = cells
    # The reader that streams cells passes over all of this.
    with archive.open(source._worksheet_path) as xml:
        for _, element in iterparse(xml):
            tag = element.tag.rpartition("}")[2]
            if tag == "c" and len(element) and _is_uncalculated(element):
                column, number, _, _ = _bounds(element.get("r"))
                _put(sheet, number, column, NOT_CALCULATED, allowance)
            elif tag == "row":
                if element.get("hidden") in ("1", "true"):
                    sheet.hidden_rows.append(int(element.get("r", 0)))
                element.clear()
            elif tag == "mergeCell":
                _unmerge(sheet, element.get("ref"), allowance)
    sheet.rows = dict(sorted(sheet.rows.items()))
    return sheet


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(" ", value).strip()
    if isinstance(value, date):
        return (value.date() if isinstance(value, datetime) else value).isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    layout = _FORMAT_NOISE.sub("", cell.number_format or "")
    if layout.endswith("%") and not re.search(r'\\%|"\s*%', cell.number_format):
        return f"{100 * value:.12g}%"
    if abs(value) >= _FIRST_ROUNDED:
        return f"{value:.2E}"
    if value == int(value) and _PADDED.fullmatch(layout):
        return str(int(value)).zfill(layout.count("0"))
    return f"{value:.15g}"


def _is_uncalculated(cell: Any) -> bool:
    """A formula that gave an empty text has its type, as Excel saves it."""
    return cell[0].tag.endswith("}f") and cell.get("t") != "str" and not cell.findtext("{*}v")


def _unmerge(sheet: Sheet, reference: str, allowance: _Allowance) -> None:
    """A cell that spans several rows is said of each of them."""
    left, top, right, bottom = _bounds(reference)
    cells = sheet.rows.get(top, [])
    if len(cells) < left or not (value := cells[left - 1]):
        return
    if right > left and not any(cells[: left - 1] + cells[left:]):
        sheet.banners.append(top)
        return
    allowance.spend(bottom - top)
    for number in range(top + 1, bottom + 1):
        if number in sheet.rows:
            _put(sheet, number, left, value, allowance)


def _put(sheet: Sheet, number: int, column: int, value: str, allowance: _Allowance) -> None:
    allowance.spend(column + len(value))
    cells = sheet.rows.setdefault(number, [])
    cells += [""] * (column - len(cells))
    cells[column - 1] = value


def _bounds(reference: str) -> list[int]:
    return [bound or 1 for bound in range_boundaries(reference)]
