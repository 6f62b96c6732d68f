"""What importing a list would do, worked out before anything is saved."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from django.core.exceptions import ValidationError

from ml.types import InputError
from webapp.imports import dates
from webapp.imports.table import SAVE_AS_CSV, Table, TableRow
from webapp.patients.forms import PatientForm
from webapp.patients.models import Patient, searchable

_GARBLED = re.compile("[\x00-\x1f\x7f-\x9f\ufffd]")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class PreviewRow:
    # None for a patient whom the clinic has already.
    line: int | None
    patient: Patient
    # Whom this seems to repeat.
    twin: "PreviewRow | None" = None


@dataclass(frozen=True, slots=True)
class AmbiguousDate:
    """A date that reads either way, for the person to say which way the list is written."""

    line: int
    text: str
    readings: dict[dates.DateOrder | None, date]


@dataclass(slots=True)
class Preview:
    table: Table
    new: list[PreviewRow] = field(default_factory=list)
    duplicates: list[PreviewRow] = field(default_factory=list)
    problems: dict[int, str] = field(default_factory=dict)
    question: AmbiguousDate | None = None
    is_answered: bool = True

    @property
    def is_ready(self) -> bool:
        return self.is_answered and not self.problems


def preview(
    table: Table, existing: Iterable[Patient], order: dates.DateOrder | None = None
) -> Preview:
    result, known = Preview(table), _Known(existing)
    for row in table.rows:
        try:
            found = dates.readings(row.birth_date) if row.birth_date and not row.overflows else {}
            if dates.is_ambiguous(found):
                result.question = result.question or AmbiguousDate(row.line, row.birth_date, found)
                if order is None:
                    result.is_answered = False
                    continue
            patient = _patient(row, _birth_date(row, found, order))
        except InputError as error:
            result.problems[row.line] = str(error)
            continue
        entry = PreviewRow(row.line, patient, known.twin_of(patient))
        (result.duplicates if entry.twin else result.new).append(entry)
        known.add(entry)
    return result


def _birth_date(
    row: TableRow, found: dict[dates.DateOrder | None, date], order: dates.DateOrder | None
) -> date | None:
    if order and found and not found.keys() & {order, None}:
        raise InputError(f"“{row.birth_date}” is not a date with the {order} first.")
    return found.get(order) or next(iter(found.values()), None)


def _patient(row: TableRow, born: date | None) -> Patient:
    if row.overflows:
        raise InputError(
            "It has more cells than there are headings. Put quotation marks around a cell that "
            "holds a comma, or give every column a heading."
        )
    if _GARBLED.search(row.name + row.languages + row.record_number):
        raise InputError(f"It has characters that cannot be read. {SAVE_AS_CSV}")
    if not any(map(str.isalpha, row.name)):
        raise InputError("It has no name.")
    if _ROUNDED_NUMBER.fullmatch(row.record_number):
        raise InputError(
            f"A spreadsheet has rounded the record number to {row.record_number}. "
            "Format that column as text, and export the list again."
        )
    typed = {
        "name": row.name,
        "birth_date": born,
        "languages": row.languages,
        "record_number": row.record_number,
    }
    cleaned = {}
    for name, value in typed.items():
        form_field = PatientForm.base_fields[name]
        try:
            cleaned[name] = form_field.clean(value)
        except ValidationError as error:
            label = form_field.label or name.capitalize()
            raise InputError(f"{label}: {error.messages[0]}") from error
    return Patient(**cleaned)


class _Known:
    """Finds a patient by record number, or by name where the dates of birth do not differ."""

    def __init__(self, existing: Iterable[Patient]) -> None:
        self._by_number: dict[str, PreviewRow] = {}
        self._by_name: dict[str, dict[date | None, PreviewRow]] = defaultdict(dict)
        for patient in existing:
            self.add(PreviewRow(None, patient))

    def add(self, entry: PreviewRow) -> None:
        if number := _number(entry.patient):
            self._by_number.setdefault(number, entry)
        self._by_name[_name(entry.patient)].setdefault(entry.patient.birth_date, entry)

    def twin_of(self, patient: Patient) -> PreviewRow | None:
        namesakes = self._by_name[_name(patient)]
        if patient.birth_date is None:
            namesake = next(iter(namesakes.values()), None)
        else:
            namesake = namesakes.get(patient.birth_date) or namesakes.get(None)
        return self._by_number.get(_number(patient)) or namesake


def _name(patient: Patient) -> str:
    """The same for "O’Neil, Zoë" and "zoe oneil"."""
    return " ".join(sorted(re.split(r"[\s,.-]+", searchable(patient.name).strip(" ,.-"))))


def _number(patient: Patient) -> str:
    """Spreadsheets drop leading zeros."""
    return re.sub(r"[\s-]", "", patient.record_number.casefold()).lstrip("0")
