"""What a list says of the clinic's own patients that their records lack. Nothing is replaced."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Any
from uuid import UUID

from webapp.core.formatting import day
from webapp.history.models import OutsideCount, Score
from webapp.imports.rows import Detail, NewPatient, identity
from webapp.patients.models import CareStatus, Contact, Patient, searchable

# Not the date of birth, on which earlier sessions and their ranges rest.
_FILLED_IF_EMPTY = {
    "clinician": "clinician_id",
    "programme": "programme_id",
    "status": "status",
    "due_on": "due_on",
}


@dataclass(slots=True)
class Addition:
    patient: Patient
    values: dict[str, Any] = field(default_factory=dict)
    since: date | None = None
    languages: list[str] = field(default_factory=list)
    contacts: list[Contact] = field(default_factory=list)
    scores: list[Score | OutsideCount] = field(default_factory=list)

    @property
    def gains(self) -> list[str]:
        shown = dict(self.values)
        if "status" in shown:
            shown["status"] = CareStatus(shown["status"]).label
        if "due_on" in shown:
            shown["due_on"] = day(shown["due_on"])
        return [
            *(f"{name.replace('_', ' ')}: {value}" for name, value in shown.items()),
            *(f"language: {each}" for each in self.languages),
            *(f"contact: {each.name} {each.phone} {each.email}".strip() for each in self.contacts),
            *(f"{_measure(each)}: {each.in_words}, {day(each.date)}" for each in self.scores),
        ]


def additions(rows: list[tuple[UUID, NewPatient]]) -> list[Addition]:
    """Each row comes with the id of the patient whom it is surely about."""
    ids = {pk for pk, _ in rows}
    found = {pk: Addition(each) for pk, each in Patient.objects.in_bulk(ids).items()}
    held: dict[UUID, set[tuple[object, ...]]] = defaultdict(set)
    # Also deleted scores, which would otherwise come back.
    records: Iterable[Any]
    for records in (Contact.objects.all(), Score.everything.all(), OutsideCount.everything.all()):
        for record in records.filter(patient__in=ids):
            held[record.patient_id].add(identity(record))
    for pk, row in rows:
        addition = found[pk]
        _fill(addition, row)
        addition.contacts += _unheld(row.contacts, held[pk])
        addition.scores += _unheld(row.scores, held[pk])
    return [found[pk] for pk in dict.fromkeys(pk for pk, _ in rows) if found[pk].gains]


def _measure(score: Score | OutsideCount) -> str:
    return score.questionnaire.name if isinstance(score, Score) else score.task


def _fill(addition: Addition, row: NewPatient) -> None:
    patient = addition.patient
    for name, stored in _FILLED_IF_EMPTY.items():
        if getattr(row.patient, stored) and not getattr(patient, stored):
            addition.values.setdefault(name, getattr(row.patient, name))
    if addition.values.get("status", patient.status) == CareStatus.DISCHARGED:
        addition.values.pop("due_on", None)
    addition.since = addition.since or row.since
    spoken = set(map(searchable, [*patient.languages, *addition.languages]))
    addition.languages += [each for each in row.patient.languages if searchable(each) not in spoken]


def _unheld(records: list[Detail], held: set[tuple[object, ...]]) -> list[Detail]:
    new = {identity(each): each for each in records if identity(each) not in held}
    held.update(new)
    return list(new.values())
