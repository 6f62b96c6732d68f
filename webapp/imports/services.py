from webapp.accounts.models import Clinic, User
from webapp.history.models import OutsideCount, Score
from webapp.imports.additions import Addition
from webapp.imports.rows import NewPatient
from webapp.patients import care
from webapp.patients.access import visible_to
from webapp.patients.models import Patient, StatusChange
from webapp.patients.services import BATCH_SIZE, add_many


def wait_for_other_imports(by: User) -> None:
    """Held until the transaction ends, so that the second of two finds the first one's patients."""
    Clinic.objects.select_for_update(no_key=True).get(pk=by.clinic_id)


def add(rows: list[NewPatient], by: User) -> None:
    """Call it inside a transaction."""
    patients = [row.patient for row in rows]
    statuses = [
        care.first_status(row.patient, row.patient.status, by=by, on=row.since)
        for row in rows
        if row.patient.status
    ]
    if by.is_limited_to_caseload:
        # Anyone else may be importing the whole team's patients.
        for patient in patients:
            patient.clinician = patient.clinician or by
    add_many(patients, [contact for row in rows for contact in row.contacts])
    StatusChange.objects.bulk_create(statuses, batch_size=BATCH_SIZE)
    _add_scores([score for row in rows for score in row.scores])
    if by.is_limited_to_caseload:
        # As when they add a colleague's patient by hand.
        seen = set(Patient.objects.filter(visible_to(by)).values_list("pk", flat=True))
        by.shared_patients.add(*(each for each in patients if each.pk not in seen))


def complete(additions: list[Addition], by: User) -> None:
    """Call it inside a transaction."""
    for each in additions:
        values = dict(each.values)
        status = values.pop("status", None)
        if each.languages:
            values["languages"] = [*each.patient.languages, *each.languages]
        if values:
            Patient.objects.filter(pk=each.patient.pk).update(**values)
        if status:
            care.set_status(each.patient, status, by=by, on=each.since)
        for contact in each.contacts:
            contact.patient = each.patient
        for score in each.scores:
            score.patient = each.patient
    add_many([], [contact for each in additions for contact in each.contacts])
    _add_scores([score for each in additions for score in each.scores])


def _add_scores(scores: list[Score | OutsideCount]) -> None:
    Score.objects.bulk_create([each for each in scores if isinstance(each, Score)], BATCH_SIZE)
    counts = [each for each in scores if isinstance(each, OutsideCount)]
    OutsideCount.objects.bulk_create(counts, BATCH_SIZE)
