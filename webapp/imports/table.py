"""Finds the patients' rows in a CSV file, however a spreadsheet saved it."""

import re
import unicodedata
from dataclasses import dataclass

from ml.formats.csv_rows import filled_rows, possible_headers
from ml.types import InputError

# Several times a large service's caseload.
MAX_PATIENTS = 10_000
MAX_BYTES = 5 * 2**20
# A longer row is no header, and is not searched for names.
MAX_COLUMNS = 2_000

_WHOSE = r"(?:(?:patient|client|child|student|pupil)s?)?"
# Matched against a heading's letters alone, in lower case.
_HEADINGS = {
    "name": rf"{_WHOSE}(?:full)?name|patient|client|child|student|pupil",
    "given": rf"{_WHOSE}(?:(?:first|given|fore)names?|first)",
    "middle": rf"{_WHOSE}middlenames?",
    "family": rf"{_WHOSE}(?:(?:last|family|sur)name|last)",
    "birth_date": rf"{_WHOSE}(?:dob|dateofbirth|birthdate|birthday|born)(?:[dmy]{{4,8}})?",
    "languages": r"(?:home|spoken)?languages?(?:spoken)?",
    "record_number": rf"{_WHOSE}(?:(?:medical)?record|chart|file|nhs|case)?(?:number|no|id)"
    r"|mrn|record",
}
# What people type in a cell to say that they do not know.
_NOTHING = re.compile(r"n/?a|#n/a|none|null|unknown|not known|[-–—?]+", re.IGNORECASE)
_FOOTER = re.compile(
    r"# |```|(?:(?:grand |sub)?totals?|exported|generated|printed|end of)\b|page \d"
    r"|(?:source|notes?):|\(?\d+ (?:rows|records|patients)\b",
    re.IGNORECASE,
)
# Workbooks have a zero byte this near their start. Later ones are an export's padding.
_SIGNATURE = 16
SAVE_AS_CSV = "In your spreadsheet, save it as “CSV UTF-8”."


@dataclass(frozen=True, slots=True)
class TableRow:
    line: int
    name: str
    birth_date: str
    languages: str
    record_number: str
    # More cells than headings, so no cell can be trusted to be in its column.
    overflows: bool


@dataclass(frozen=True, slots=True)
class Table:
    rows: list[TableRow]
    unused_columns: list[str]
    # Totals and notes below the header, by line.
    unused_lines: dict[int, str]


def read_table(text: str) -> Table:
    """Raises InputError for a file that is no patient list."""
    if "\0" in text[:_SIGNATURE] or text.startswith("%PDF"):
        raise InputError(f"This is a workbook or a document, not a CSV file. {SAVE_AS_CSV}")
    text = unicodedata.normalize("NFC", text).replace("\0", " ")
    delimiter, header_line, header = _find_header(text)
    columns = _columns(header)
    rows: list[TableRow] = []
    unused_lines = {}
    for line, cells in filled_rows(text, delimiter):
        if line <= header_line or cells == header:
            continue
        cells = [" ".join(cell.split()) for cell in cells]
        filled = [cell for cell in cells if cell]
        if _FOOTER.match(filled[0]) and not any(map(str.isalpha, "".join(filled[1:]))):
            unused_lines[line] = " ".join(filled)
            continue
        if len(rows) == MAX_PATIENTS:
            raise InputError(f"The list is over the limit of {MAX_PATIENTS:,} patients. Split it.")
        rows.append(_row(line, cells, columns, len(header)))
    if not rows:
        raise InputError("The list has headings, but no patients beneath them.")
    used = {place for places in columns.values() for place in places}
    unused = [heading for place, heading in enumerate(header) if heading and place not in used]
    return Table(rows, unused, unused_lines)


def _find_header(text: str) -> tuple[str, int, list[str]]:
    """The delimiter, line and cells of the row that names the most columns."""
    found = [
        (delimiter, line, cells)
        for delimiter, line, cells in possible_headers(text)
        if len(cells) <= MAX_COLUMNS and {"name", "given", "family"} & set(map(_meaning, cells))
    ]
    if not found:
        raise InputError(
            "No heading says which column holds the names. Put “Name”, or “First name” and "
            "“Last name”, in a row above the patients."
        )
    return max(found, key=lambda each: sum(_meaning(cell) is not None for cell in each[2]))


def _meaning(heading: str) -> str | None:
    letters = re.sub(r"\(.*?\)|[^a-z]", "", heading[:100].lower().replace("#", "no"))
    return next((key for key, known in _HEADINGS.items() if re.fullmatch(known, letters)), None)


def _columns(header: list[str]) -> dict[str, list[int]]:
    """For each of a row's fields, the places of the cells that make it up."""
    places: dict[str | None, list[int]] = {}
    for place, heading in enumerate(header):
        places.setdefault(_meaning(heading), []).append(place)
    for key, rivals in places.items():
        if key not in (None, "languages") and len(rivals) > 1:
            first, second = (header[place] for place in rivals[:2])
            raise InputError(
                f"The columns “{first}” and “{second}” could hold the same thing. "
                "Remove or rename the one that is not wanted."
            )
    if "family" in places and "given" not in places:  # "Name" beside "Surname"
        places["given"] = places.pop("name", [])
    parts = [place for key in ("given", "middle", "family") for place in places.get(key, [])]
    columns = {key: places.get(key, []) for key in ("birth_date", "languages", "record_number")}
    return {"name": places.get("name", parts), **columns}


def _row(line: int, cells: list[str], columns: dict[str, list[int]], width: int) -> TableRow:
    def field(key: str, between: str = " ") -> str:
        found = [cells[place] for place in columns[key] if place < len(cells) and cells[place]]
        # Na and Null are real names.
        return between.join(cell for cell in found if key == "name" or not _NOTHING.fullmatch(cell))

    return TableRow(
        line=line,
        name=field("name"),
        birth_date=field("birth_date"),
        languages=field("languages", ", "),
        record_number=field("record_number"),
        overflows=len(cells) > width,
    )
