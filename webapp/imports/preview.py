"""What importing a list would do, worked out before anything is saved."""

import hashlib
from dataclasses import dataclass, field
from uuid import UUID

from ml.types import InputError
from webapp.accounts.models import User
from webapp.imports.additions import Addition, additions
from webapp.imports.duplicates import Known, KnownPatients, is_same
from webapp.imports.rows import Detail, NewPatient, RowReader, identity
from webapp.imports.table import Table

_OVERFLOWS = (
    "It has more cells than there are headings. Put quotation marks around a cell that holds a "
    "comma, or give every column a heading."
)
# What two lines about one patient may not disagree on.
_SINGLE_FIELDS = ("birth_date", "record_number", "clinician", "status", "programme", "due_on")


@dataclass(frozen=True, slots=True)
class Likeness:
    row: NewPatient
    # The surest first.
    others: list[Known]

    @property
    def sure_id(self) -> UUID | None:
        """That of the one patient of the clinic's who is like this row, if there is no doubt."""
        stored = [each.patient for each in self.others if each.line is None]
        return stored[0].pk if len(stored) == 1 and is_same(stored[0], self.row.patient) else None


@dataclass(slots=True)
class Preview:
    new: list[NewPatient] = field(default_factory=list)
    # Left out, unless the user says that they are someone else.
    duplicates: list[Likeness] = field(default_factory=list)
    # New patients whose record number is somebody else's too.
    shared_numbers: list[Likeness] = field(default_factory=list)
    # For those of the duplicates who are surely the clinic's patients.
    additions: list[Addition] = field(default_factory=list)
    problems: dict[int, str] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        """Changes when someone on the list has been added, changed or deleted meanwhile."""
        alike = [
            (each.row.line, [other.line or str(other.patient.pk) for other in each.others])
            for each in self.duplicates
        ]
        gains = [each.gains for each in self.additions]
        outcome = [[row.line for row in self.new], sorted(alike), gains, list(self.problems)]
        return hashlib.sha256(repr(outcome).encode()).hexdigest()


def preview(table: Table, reader: RowReader, viewer: User) -> Preview:
    result, known = Preview(), KnownPatients(viewer)
    firsts: dict[int | None, NewPatient] = {}
    for line, cells in table.rows.items():
        try:
            if line in table.overflowing:
                raise InputError(_OVERFLOWS)
            row = reader.read(line, cells)
        except InputError as error:
            result.problems[line] = str(error)
            continue
        others = known.like(row.patient)
        first = firsts.get(others[0].line) if others else None
        if first and _continues(first, row):
            _join(first, row)
            continue
        if others:
            result.duplicates.append(Likeness(row, others))
        else:
            result.new.append(row)
            if sharing := known.sharing_number(row.patient):
                result.shared_numbers.append(Likeness(row, sharing))
        firsts[line] = row
        known.add(Known(row.patient, line))
    for row in firsts.values():
        if row.more_lines:
            row.contacts = _once_each(row.contacts, row)
            row.scores = _once_each(row.scores, row)
    result.additions = additions(
        [(each.sure_id, each.row) for each in result.duplicates if each.sure_id]
    )
    # The doubtful ones need a person's eye.
    result.duplicates.sort(key=lambda each: is_same(each.others[0].patient, each.row.patient))
    return result


def _continues(first: NewPatient, row: NewPatient) -> bool:
    """Lists often give a patient a line for each score or each parent."""
    pairs = [(getattr(first.patient, name), getattr(row.patient, name)) for name in _SINGLE_FIELDS]
    agree = all(one == other for one, other in pairs if one and other)
    return agree and is_same(first.patient, row.patient)


def _join(first: NewPatient, row: NewPatient) -> None:
    patient = first.patient
    for name in _SINGLE_FIELDS:
        setattr(patient, name, getattr(patient, name) or getattr(row.patient, name))
    patient.languages = list(dict.fromkeys([*patient.languages, *row.patient.languages]))
    patient.priority = min(patient.priority, row.patient.priority)
    first.since = first.since or row.since
    first.more_lines.append(row.line)
    first.contacts += row.contacts
    first.scores += row.scores


def _once_each(records: list[Detail], row: NewPatient) -> list[Detail]:
    for record in records:
        record.patient = row.patient
    return list({identity(record): record for record in records}.values())
