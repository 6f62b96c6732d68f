"""The rows of a CSV file that people have saved or typed."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from ml.types import InputError

DELIMITERS = ",;\t|"
# Titles and notes may stand above the header.
HEADER_WITHIN_ROWS = 30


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
