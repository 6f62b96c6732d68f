"""A group's candidates, typed or pasted from a spreadsheet."""

import re
import unicodedata
from dataclasses import dataclass

from ml.formats.csv_rows import filled_rows, is_note, is_nothing, possible_headers, words_of
from ml.types import InputError

_WHOSE = r"(?:student|candidate|learner|pupil)s?"
_NAME_HEADING = re.compile(rf"(?:{_WHOSE} )?(?:full )?names?|{_WHOSE}")
_PART_HEADING = re.compile(r"(?:first|given|fore|last|family|sur) ?names?")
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
    name_at = next((at for at, cell in enumerate(header) if _is_name_heading(cell)), 0)
    return [
        _line(number, cells, name_at)
        for number, cells in filled_rows(text, delimiter)
        if number > header_line and cells != header and not is_note(cells)
    ]


def _find_header(text: str) -> tuple[str, int, list[str]]:
    found = []
    for delimiter, line, cells in possible_headers(text):
        if any(_PART_HEADING.fullmatch(words_of(cell)) for cell in cells):
            raise InputError(f"Line {line} has the name in parts. Put the full name in one column.")
        if any(map(_is_name_heading, cells)):
            found.append((delimiter if len(cells) > 1 else "\t", line, cells))
    return max(found, key=lambda each: len(each[2]), default=("\t", 0, []))


def _is_name_heading(cell: str) -> bool:
    return bool(_NAME_HEADING.fullmatch(words_of(cell)))


def _line(number: int, cells: list[str], name_at: int) -> PastedLine:
    name = cells[name_at] if name_at < len(cells) else ""
    others = [cell for at, cell in enumerate(cells) if at != name_at and not is_nothing(cell)]
    emails = [cell for cell in others if "@" in cell]
    references = [" ".join(cell.split()) for cell in others if cell and "@" not in cell]
    # A second column with no digit is a surname, and would be lost from the name.
    is_plain = all(any(map(str.isdigit, cell)) for cell in references)
    is_name = any(map(str.isalpha, name)) and not _RUN_TOGETHER.search(name[:300])
    if not (is_name and is_plain) or len(emails) > 1 or len(references) > 1:
        raise InputError(
            f"Line {number} should have the full name in one column, and at most a student "
            "number and an email address in others."
        )
    return PastedLine(number, " ".join(name.split()), "".join(references), "".join(emails))
