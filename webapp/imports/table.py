"""Finds the headings and the patients' rows in a sheet."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import islice, zip_longest

from openpyxl.utils import get_column_letter

from ml.formats.csv_rows import HEADER_WITHIN_ROWS, is_note, is_nothing
from ml.formats.xlsx_rows import Sheet
from ml.terms import worded
from ml.types import InputError
from webapp.imports import headings
from webapp.imports.meanings import NAME_PARTS, Column, Meaning

# Several times a large service's caseload.
MAX_PATIENTS = 10_000
# Each is a question on the page.
MAX_COLUMNS = 200
NO_HEADER = 0
# What copying from a web page leaves in a cell.
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202c\u2060\ufeff\u00ad"))


@dataclass(frozen=True, slots=True)
class Table:
    # Those that hold anything.
    columns: list[Column]
    rows: dict[int, list[str]]
    # Titles, totals and notes, by line.
    notes: dict[int, str]
    # The lines with more cells than headings, in which no cell can be trusted to be in its column.
    overflowing: set[int]


def header_score(cells: list[str]) -> int:
    """How many of the cells are known headings. A patient's row may say "Mother" too."""
    if _has_values(cells) and not _has_name_heading(cells):
        return 0
    return sum(bool(headings.meaning_of(cell)) for cell in cells[:MAX_COLUMNS] if cell)


def early_rows(sheet: Sheet) -> dict[int, list[str]]:
    return dict(islice(sheet.rows.items(), HEADER_WITHIN_ROWS))


def find_header(sheet: Sheet) -> int:
    """The line with the most known headings, or else the first that is as wide as most."""
    rows = early_rows(sheet)
    usual = max(Counter(map(len, rows.values())).most_common(), key=lambda each: each[::-1])[0]
    merits = {
        line: (_has_name_heading(cells), header_score(cells), not headings.is_group(cells[-1]))
        for line, cells in rows.items()
        # A title such as "Patients" is a known heading too.
        if len(cells) > 1 or usual == 1 or not headings.is_group(cells[0])
    }
    best = max(merits, key=merits.__getitem__)
    first = next(line for line in rows if len(rows[line]) >= usual)
    if merits[best][0]:
        is_upper_tier = any(map(headings.is_group, rows[best][:MAX_COLUMNS]))
        return best + (is_upper_tier and _has_name_heading(rows.get(best + 1, [])))
    if merits[best][1] > 1:
        return best
    return NO_HEADER if _has_values(rows[first]) else first


def _has_name_heading(cells: list[str]) -> bool:
    meanings = (headings.meaning_of(cell) for cell in cells[:MAX_COLUMNS] if cell)
    return any(each in (Meaning.NAME, *NAME_PARTS) for each in meanings)


def _has_values(cells: list[str]) -> bool:
    """Such as a date or a number."""
    return any(2 * sum(map(str.isdigit, cell[:100])) > len(cell) for cell in cells[:MAX_COLUMNS])


def best_sheet(sheets: list[Sheet]) -> int:
    """The first that is shown and has a list's headings."""

    def merit(at: int) -> tuple[bool, int]:
        header = sheets[at].rows.get(find_header(sheets[at]), [])
        return not sheets[at].is_hidden, min(header_score(header), 2)

    return max(range(len(sheets)), key=merit)


def read_table(sheet: Sheet, header_line: int, *, is_workbook: bool) -> Table:
    """Raises InputError for one with no patients, or too many."""
    header = sheet.rows.get(header_line, [])
    rows, notes, banners = {}, {}, set(sheet.banners)
    for line, written in sheet.rows.items():
        if written == header:
            continue
        cells = [_tidy(cell) if cell else "" for cell in written]
        if not any(map(str.isalnum, "".join(cells))):
            continue  # a rule drawn with dashes
        if line < header_line or line in banners or is_note(cells):
            notes[line] = " ".join(filter(None, cells))
        else:
            rows[line] = cells
        if len(rows) > MAX_PATIENTS:
            raise InputError(
                worded(f"The list is over the limit of {MAX_PATIENTS:,} patients. Split it.")
            )
    if not rows:
        raise InputError(worded("The list has headings, but no patients beneath them."))
    titles = _with_groups(header, sheet.rows.get(header_line - 1, []))
    # Only in a CSV file can a stray comma push cells along.
    is_bounded = bool(header) and not is_workbook
    overflowing = {line for line, cells in rows.items() if is_bounded and len(cells) > len(titles)}
    return Table(_columns(titles, rows, is_bounded), rows, notes, overflowing)


def _tidy(cell: str) -> str:
    lines = unicodedata.normalize("NFC", cell).translate(_INVISIBLE).splitlines()
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))


def _with_groups(header: list[str], above: list[str]) -> list[str]:
    """ "Parent" above "Name" and "Phone" belongs to both headings."""
    if not any(headings.is_group(cell) for cell in above[1:MAX_COLUMNS]):
        above = []
    titles, group = [], ""
    for own, upper in zip_longest(header, above, fillvalue=""):
        if upper:
            group = upper if own and own != upper and headings.is_group(upper) else ""
        titles.append(" ".join((f"{group} {own}" if own else upper).split()))
    return titles


def _columns(titles: list[str], rows: dict[int, list[str]], is_bounded: bool) -> list[Column]:
    filled: dict[int, list[str]] = {}
    for cells in rows.values():
        for place, cell in enumerate(cells[: len(titles)] if is_bounded else cells):
            if cell:
                filled.setdefault(place, []).append(cell)
    if len(filled) > MAX_COLUMNS:
        raise InputError(f"The list is over the limit of {MAX_COLUMNS} columns. Remove some.")
    named = dict(enumerate(titles))
    return [
        Column(
            place,
            named.get(place) or _unnamed(place),
            [cell for cell in cells if not is_nothing(cell)],
        )
        for place, cells in sorted(filled.items())
    ]


def _unnamed(place: int) -> str:
    return f"Column {get_column_letter(place + 1) if place < MAX_COLUMNS else place + 1}"
