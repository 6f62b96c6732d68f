"""An uploaded list. It travels in the preview's form, so that the server keeps none of it."""

import unicodedata
from collections import Counter
from dataclasses import dataclass

from django.core import signing

from ml.formats import xlsx_rows
from ml.formats.csv_rows import DELIMITERS, SAVE_AS_UTF8, filled_rows, possible_headers
from ml.formats.decoding import decode
from ml.formats.xlsx_rows import Sheet
from ml.types import InputError
from webapp.imports.table import header_score

MAX_BYTES = 5 * 2**20
# Empty cells and rows of notes aside, no list within the limits has so many.
_MAX_CSV_LINES = 200_000
# Other kinds of file have a zero byte this near their start. Later ones are an export's padding.
_SIGNATURE = 16
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SALT = "webapp.imports"


@dataclass(frozen=True, slots=True)
class ListFile:
    sheets: list[Sheet]
    is_workbook: bool
    may_have_wrong_letters: bool = False

    def packed(self) -> str:
        sheets = [
            [each.name, list(each.rows.items()), each.is_hidden, each.hidden_rows, each.banners]
            for each in self.sheets
        ]
        content = [sheets, self.is_workbook, self.may_have_wrong_letters]
        return signing.dumps(content, salt=_SALT, compress=True)


def unpack(packed: str) -> ListFile:
    """Raises `signing.BadSignature` for anything that `packed` did not give."""
    sheets, *marks = signing.loads(packed, salt=_SALT)
    return ListFile([Sheet(name, dict(rows), *rest) for name, rows, *rest in sheets], *marks)


def read_list(data: bytes) -> ListFile:
    """By its content, whatever its name. Raises InputError."""
    if data.startswith(_OLD_OFFICE):
        raise InputError(
            "This is an older workbook, or one with a password. Save it as .xlsx, with no password."
        )
    is_workbook = data.startswith(xlsx_rows.SIGNATURE)
    found = ListFile(xlsx_rows.read_workbook(data), True) if is_workbook else _read_csv(data)
    found.sheets[:] = [sheet for sheet in found.sheets if sheet.rows]
    if not found.sheets:
        raise InputError("The file is empty.")
    return found


def _read_csv(data: bytes) -> ListFile:
    decoded = decode(data)
    text = decoded.text
    if "\0" in text[:_SIGNATURE] or text.lstrip()[:4] in ("%PDF", "{\\rt", "<?xm", "<htm", "<!DO"):
        raise InputError(f"This is neither an .xlsx workbook nor a CSV file. {SAVE_AS_UTF8}")
    if max(text.count("\n"), text.count("\r")) > _MAX_CSV_LINES:
        raise InputError(f"The file is over the limit of {_MAX_CSV_LINES:,} lines. Split it.")
    text = unicodedata.normalize("NFC", text).replace("\0", " ")
    sheet = Sheet("", dict(filled_rows(text, _delimiter(text))))
    return ListFile([sheet], False, decoded.may_have_wrong_letters)


def _delimiter(text: str) -> str:
    """The one that gives the most known headings, and then the most rows of several cells."""
    known: Counter[str] = Counter()
    parted: Counter[str] = Counter()
    for delimiter, _, cells in possible_headers(text):
        known[delimiter] = max(known[delimiter], header_score(cells))
        parted[delimiter] += len(cells) > 1
    return max(DELIMITERS, key=lambda each: (known[each], parted[each]))
