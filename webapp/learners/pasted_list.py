"""A group's candidates, typed or pasted from a spreadsheet."""

import re
import unicodedata
from dataclasses import dataclass

from ml.formats.csv_rows import filled_rows, is_note, is_nothing, possible_headers, words_of
from ml.types import InputError

_WHOSE = r"(?:(?:student|candidate|learner|pupil)s? ?)?"
_HEADINGS = {
    "name": rf"{_WHOSE}(?:full )?names?|student|candidate|learner|pupil",
    "part": rf"{_WHOSE}(?:first|given|fore|last|family|sur) ?names?",
    # A bare "No." counts rows.
    "reference": rf"(?!no$){_WHOSE}(?:number|no|id|ref|reference)",
    "email": rf"{_WHOSE}e ?mail(?: address)?",
}
# A comma alone may be that of "Lee, Ann".
_RUN_TOGETHER = re.compile(r"[@;|]|,.*\d|^\d+[.)]? |  +\S*\d")


@dataclass(frozen=True, slots=True)
class PastedLine:
    number: int
    name: str
    reference: str
    email: str


def read_pasted(text: str) -> list[PastedLine]:
    """Raises InputError, naming a line that could be misread."""
    text = unicodedata.normalize("NFC", text)
    delimiter, header_line, header = _find_header(text)
    meanings = [_meaning(cell) for cell in header]
    return [
        _line(number, _in_order(cells, meanings))
        for number, cells in filled_rows(text, delimiter)
        if number > header_line and cells != header and not is_note(cells)
    ]


def _find_header(text: str) -> tuple[str, int, list[str]]:
    """Below the first line it takes two headings, since all that is above it is passed over."""
    found = []
    first = next(filled_rows(text, "\t", strict=False), (0, []))[0]
    for delimiter, line, cells in possible_headers(text):
        meanings = set(map(_meaning, cells)) - {None}
        if "part" in meanings:
            raise InputError(f"Line {line} has the name in parts. Put the full name in one column.")
        if "name" in meanings and (len(meanings) > 1 or (line == first and _meaning(cells[0]))):
            found.append((delimiter if len(cells) > 1 else "\t", line, cells))
    return max(found, key=lambda each: len(each[2]), default=("\t", 0, []))


def _meaning(heading: str) -> str | None:
    words = words_of(heading)
    return next((key for key, known in _HEADINGS.items() if re.fullmatch(known, words)), None)


def _in_order(cells: list[str], meanings: list[str | None]) -> list[str]:
    """The name, then the rest. Other columns go, once the number's and address's are known."""
    by_place = dict(enumerate(cells))
    name = by_place.pop(meanings.index("name") if meanings else 0, "")
    if {"reference", "email"} <= set(meanings):
        unknown = {at for at, meaning in enumerate(meanings) if meaning is None}
        by_place = {at: cell for at, cell in by_place.items() if at not in unknown}
    return [name, *(cell for cell in by_place.values() if cell and not is_nothing(cell))]


def _line(number: int, cells: list[str]) -> PastedLine:
    name, *others = cells
    emails = [cell for cell in others if "@" in cell]
    references = [" ".join(cell.split()) for cell in others if "@" not in cell]
    # A second column with no digit is a surname, and would be lost from the name.
    is_plain = all(any(map(str.isdigit, cell)) for cell in references)
    is_name = any(map(str.isalpha, name)) and not _RUN_TOGETHER.search(name[:300])
    if not (is_name and is_plain) or len(emails) > 1 or len(references) > 1:
        raise InputError(
            f"Line {number} should have the full name in one column, and at most a student "
            "number and an email address in others."
        )
    return PastedLine(number, " ".join(name.split()), "".join(references), "".join(emails))
