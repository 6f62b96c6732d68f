"""The list of answers that `hearken grade` reads, however a spreadsheet saved it."""

import re
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from ml.formats.csv_rows import SAVE_AS_UTF8, filled_rows, possible_headers
from ml.formats.transcript import read_decoded
from ml.grading.types import Answer
from ml.types import InputError

# Matched against a heading's letters alone, in lower case.
_HEADINGS = {
    "candidate": r"candidate(?:id|name)?",
    "file": r"file(?:name|path)?",
    "text": r"texts?",
    "prompt": r"prompts?",
    "stutters": r"st(?:utt|amm)er(?:s|ing)?",
}
_YES, _NO = {"yes", "y", "true", "t", "1", "1.0", "x"}, {"no", "n", "false", "f", "0", "0.0", ""}
# What R, pandas, databases and people write in a cell that has no value.
_NOTHING = re.compile(r"NA|#?N/A|n/a|NaN|nan|None|NULL|null|\\N|[-–—]+")
_NOTE = re.compile(r"#|```|(?:totals?|exported|generated|end of|page|source|notes?)\b", re.I)
_SIGNATURE = 16


@dataclass(frozen=True, slots=True)
class ManifestRow:
    candidate: str
    # As the manifest has it.
    file: str
    answer: Answer


def read_manifest(path: Path, warn: Callable[[str], None]) -> list[ManifestRow]:
    """Raises InputError, naming the line, for a manifest that is ambiguous."""
    decoded = read_decoded(path)
    text = decoded.text
    if "\0" in text[:_SIGNATURE]:
        raise InputError(f"This is a workbook, not a CSV file. {SAVE_AS_UTF8}")
    if decoded.may_have_wrong_letters:
        warn(f"The manifest is not Unicode, so its accented letters may be wrong. {SAVE_AS_UTF8}")
    delimiter, header_line, header = _find_header(text := text.replace("\0", " "))
    columns = _columns(header)
    lines = {
        line: cells
        for line, cells in filled_rows(text, delimiter)
        if line > header_line and cells != header and not _is_note(cells)
    }
    rows = [_row(line, cells, columns, len(header)) for line, cells in lines.items()]
    for name, cells in _unknown_columns(header, lines.values()).items():
        if missing := [f"“{key}”" for key in _could_be(cells, rows) if key not in columns]:
            raise InputError(
                f"The heading {name} is not known. Rename it {' or '.join(missing)}, "
                "or begin it with # to have the column ignored."
            )
        warn(f"The heading {name} is not known, so its column is ignored.")
    if not rows:
        raise InputError("The manifest has headings, but no answers beneath them.")
    # It is said of the person, so once is enough.
    stuttering = {row["candidate"] for row in rows if row["stutters"].lower() in _YES}
    return [
        ManifestRow(
            row["candidate"],
            row["file"],
            Answer(
                path.parent / row["file"].replace("\\", "/"),
                row["text"] or None,
                row["prompt"] or None,
                row["candidate"] in stuttering,
            ),
        )
        for row in rows
    ]


def _meaning(heading: str) -> str | None:
    letters = re.sub(r"\(.*?\)|[^a-z]", "", heading[:100].lower())
    return next((key for key, known in _HEADINGS.items() if re.fullmatch(known, letters)), None)


def _find_header(text: str) -> tuple[str, int, list[str]]:
    for delimiter, line, cells in possible_headers(text):
        if {"candidate", "file"} <= set(map(_meaning, cells)):
            return delimiter, line, cells
    raise InputError("The manifest needs a row of headings with “candidate” and “file” in it.")


def _columns(header: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for place, heading in enumerate(header):
        if (key := _meaning(heading)) and columns.setdefault(key, place) != place:
            raise InputError(f"Two columns could be “{key}”. Remove or rename one.")
    return columns


def _unknown_columns(header: list[str], lines: Collection[list[str]]) -> dict[str, list[str]]:
    """Their cells by their names, but for those that are empty or marked with #."""
    unknown = {}
    for place, heading in enumerate(header):
        cells = [line[place] if place < len(line) else "" for line in lines]
        cells = ["" if _NOTHING.fullmatch(cell) else cell for cell in cells]
        if any(cells) and not (_meaning(heading) or heading.startswith("#")):
            unknown[f"“{heading[:40]}”" if heading else f"of column {place + 1}"] = cells
    return unknown


def _could_be(cells: list[str], rows: list[dict[str, str]]) -> list[str]:
    """The columns under whose headings these cells would change a grade."""
    if _are_numbers(cells):
        return []
    said = [cell.lower() for cell in cells]
    is_free_speech = [not row["text"] for row in rows]
    has_words = bool(set(compress(said, is_free_speech)) - _YES - _NO)
    return ["text", "prompt"] * has_words + ["stutters"] * bool(_YES & set(said))


def _are_numbers(cells: list[str]) -> bool:
    """Such as ages or row numbers, and not ones and zeros for yes and no."""
    return not any(map(str.isalpha, "".join(cells))) and not set(cells) <= _YES | _NO


def _is_note(cells: list[str]) -> bool:
    """A comment or a total, which names no file."""
    return bool(_NOTE.match(cells[0])) and not any(map(str.isalpha, "".join(cells[1:])))


def _row(line: int, cells: list[str], columns: dict[str, int], width: int) -> dict[str, str]:
    if len(cells) > width:
        raise InputError(f"Line {line} has more cells than headings. Put its text in quotes.")
    row = dict.fromkeys(_HEADINGS, "")
    row |= {key: cells[place] for key, place in columns.items() if place < len(cells)}
    row |= {key: "" for key in ("text", "prompt", "stutters") if _NOTHING.fullmatch(row[key])}
    row |= {key: row[key].replace("\u00a0", " ") for key in ("text", "prompt")}
    row["candidate"] = " ".join(unicodedata.normalize("NFC", row["candidate"]).split())
    for key in ("candidate", "file"):
        if not row[key]:
            raise InputError(f"Line {line} has no {key}.")
    if row["stutters"].lower() not in _YES | _NO:
        raise InputError(f"Line {line} has “{row['stutters'][:20]}” for stutters. Write yes or no.")
    return row
