"""The rows of a CSV file that people have saved or typed."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from ml.types import InputError

DELIMITERS = ",;\t|"
# Titles and notes may stand above the header.
HEADER_WITHIN_ROWS = 30
SAVE_AS_UTF8 = "In your spreadsheet, save it as “CSV UTF-8”."
# What R, pandas, databases and people write in a cell that has no value.
_NOTHING = re.compile(
    r"n/?a|#n/a|(?-i:NaN|nan|NaT)|none|null|nil|\\N|unknown|not known|tb[acd]|[-–—?.]+",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"# |```|(?:(?:grand |sub)?totals?|exported|generated|printed|end of)\b|page \d"
    r"|(?:source|notes?):|\(?\d+ (?:rows|records|patients|students|candidates)\b",
    re.IGNORECASE,
)


def filled_rows(text: str, delimiter: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds anything, with its first line's number and no empty cells at its end."""
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for record in reader:
            cells = [cell.replace("\ufeff", "").strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(
                f"Line {line} has a quotation mark that is out of place or never closed."
            ) from error


def possible_headers(text: str) -> Iterator[tuple[str, int, list[str]]]:
    """The delimiter, line and cells of each early row, read with each delimiter."""
    for delimiter in DELIMITERS:
        for line, cells in islice(filled_rows(text, delimiter, strict=False), HEADER_WITHIN_ROWS):
            yield delimiter, line, cells


def is_nothing(cell: str) -> bool:
    return bool(_NOTHING.fullmatch(cell))


def is_note(cells: list[str]) -> bool:
    """A comment, a total or a page's footer."""
    first, *others = filter(None, cells)
    return bool(_NOTE.match(first)) and not any(map(str.isalpha, "".join(others)))


def words_of(heading: str) -> str:
    """The same for "Child's D.O.B." and "childDob"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", heading[:100])
    plain = re.sub(r"['’]s\b|\(s\)|(?<=\b\w)\.", "", spaced.casefold()).replace("#", " no ")
    return " ".join(re.findall(r"[^\W_]+|%", plain))
