"""Whom a row of a list seems to repeat."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from webapp.accounts.models import User
from webapp.core.formatting import day
from webapp.patients.access import visible_to
from webapp.patients.models import Patient, searchable
from webapp.records.models import Action, Change

# Past this many, one more namesake tells nothing, and comparing them all would be slow.
_MOST_COMPARED = 50


@dataclass(frozen=True, slots=True)
class Known:
    """A patient of the clinic's, or one on an earlier line."""

    patient: Patient
    line: int | None = None
    # What the patient's history says of the records that were merged into theirs.
    merged_records: str = ""


class KnownPatients:
    def __init__(self, viewer: User) -> None:
        self._by_number: dict[str, list[Known]] = defaultdict(list)
        self._by_name: dict[str, list[Known]] = defaultdict(list)
        seen = Patient.objects.filter(visible_to(viewer), is_demo=False, is_provisional=False)
        merges = Change.objects.filter(visible_to(viewer, "patient"), action=Action.MERGED)
        merged: dict[object, str] = defaultdict(str)
        for patient_id, details in merges.values_list("patient", "subject"):
            merged[patient_id] += details
        for patient in seen.only("name", "birth_date", "record_number", "aliases"):
            self.add(Known(patient, merged_records=merged.get(patient.pk, "")))

    def add(self, known: Known) -> None:
        patient = known.patient
        for name in {name_key(each) for each in (patient.name, *patient.aliases)}:
            self._by_name[name].append(known)
        for number in {number_key(each) for each in (patient.record_number, *patient.aliases)}:
            if number:
                self._by_number[number].append(known)

    def like(self, patient: Patient) -> list[Known]:
        """Those who may be this patient, the surest first."""
        namesakes = self._by_name.get(name_key(patient.name), [])[-_MOST_COMPARED:]
        found = [each for each in namesakes if _may_be_born_on(each, patient.birth_date)]
        found += [
            each
            for each in self.sharing_number(patient)
            if not _is_someone_else(each, patient) and not any(each is one for one in found)
        ]
        return sorted(found, key=lambda each: not is_same(each.patient, patient))

    def sharing_number(self, patient: Patient) -> list[Known]:
        return self._by_number.get(number_key(patient.record_number), [])[-_MOST_COMPARED:]


def is_same(one: Patient, other: Patient) -> bool:
    """The name and one more detail agree, and none differs."""
    pairs = [
        (one.birth_date, other.birth_date),
        (number_key(one.record_number), number_key(other.record_number)),
    ]
    agree = [first == second for first, second in pairs if first and second]
    return bool(agree) and all(agree) and name_key(one.name) == name_key(other.name)


def name_key(name: str) -> str:
    """The same for "O’Neil, Zoë" and "zoe oneil"."""
    return " ".join(sorted(re.split(r"[\s,.-]+", searchable(name).strip(" ,.-"))))


def number_key(number: str) -> str:
    """Spreadsheets drop leading zeros."""
    return re.sub(r"[\s-]", "", number.casefold()).lstrip("0")


def _may_be_born_on(known: Known, born: date | None) -> bool:
    if born is None or known.patient.birth_date in (None, born):
        return True
    return bool(known.merged_records) and f"born {day(born)}" in known.merged_records


def _is_someone_else(known: Known, patient: Patient) -> bool:
    """With another name and another birthday, it is the number that is wrong."""
    names = {name_key(each) for each in (known.patient.name, *known.patient.aliases)}
    return name_key(patient.name) not in names and not _may_be_born_on(known, patient.birth_date)
