from webapp.accounts.models import Clinic, User
from webapp.history.models import OutsideCount, Score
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
    scores = [score for row in rows for score in row.scores]
    Score.objects.bulk_create([each for each in scores if isinstance(each, Score)], BATCH_SIZE)
    counts = [each for each in scores if isinstance(each, OutsideCount)]
    OutsideCount.objects.bulk_create(counts, BATCH_SIZE)
    if by.is_limited_to_caseload:
        # As when they add a colleague's patient by hand.
        seen = set(Patient.objects.filter(visible_to(by)).values_list("pk", flat=True))
        by.shared_patients.add(*(each for each in patients if each.pk not in seen))
