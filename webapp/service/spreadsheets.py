"""The clinic's own audit. It names patients and clinicians, and needs no research consent."""

from collections.abc import Iterable
from datetime import date

from ml.formats.spreadsheet import Cell, write_csv
from webapp.patients.models import Patient, StatusChange
from webapp.service.outcomes import Outcome
from webapp.service.waits import TAKEN_ON

_WHO = ("patient", "record_number", "age_months", "clinician", "programme", "status")
_CASELOAD = (
    *_WHO, "priority", "waiting_since", "days_waiting", "last_wait_began", "last_wait_ended",
    "last_wait_days", "last_wait_priority", "last_wait_was_taken_on", "due", "is_overdue",
)  # fmt: skip
_OUTCOME = (*_WHO, "measure", "direction", "first_date", "first", "latest_date", "latest", "change")


def caseloads(patients: Iterable[Patient], ended_waits: Iterable[StatusChange]) -> bytes:
    last_waits = {each.patient_id: each for each in sorted(ended_waits, key=lambda each: each.date)}
    rows = (
        dict.fromkeys(_CASELOAD)
        | _who(each)
        | {
            "priority": each.get_priority_display() if each.is_waiting else None,
            "waiting_since": _iso(each.waiting_since),
            "days_waiting": each.days_waited,
            "due": _iso(each.due_on),
            "is_overdue": each.is_overdue,
        }
        | _last_wait(last_waits.get(each.pk))
        for each in patients
    )
    return write_csv(_CASELOAD, rows)


def outcomes(patients: Iterable[Patient], found: Iterable[Outcome]) -> bytes:
    known = {each.pk: _who(each) for each in patients}
    rows = (
        known[each.patient_id]
        | {
            "measure": each.measure.name,
            "direction": each.measure.direction or None,
            "first_date": _iso(each.first_date),
            "first": each.first,
            "latest_date": _iso(each.latest_date),
            "latest": each.latest,
            "change": each.change,
        }
        for each in found
        if each.patient_id in known
    )
    return write_csv(_OUTCOME, rows)


def _who(patient: Patient) -> dict[str, Cell]:
    return {
        "patient": patient.name,
        "record_number": patient.record_number or None,
        "age_months": patient.age_months,
        "clinician": patient.clinician.name if patient.clinician else None,
        "programme": patient.programme.name if patient.programme else None,
        "status": patient.get_status_display() or None,
    }


def _last_wait(line: StatusChange | None) -> dict[str, Cell]:
    if line is None or line.waited_since is None:
        return {}
    return {
        "last_wait_began": _iso(line.waited_since),
        "last_wait_ended": _iso(line.date),
        "last_wait_days": (line.date - line.waited_since).days,
        "last_wait_priority": line.get_priority_display(),
        "last_wait_was_taken_on": line.status in TAKEN_ON,
    }


def _iso(day: date | None) -> str | None:
    return day.isoformat() if day else None
