from collections.abc import Container

from django.db import transaction

from webapp.accounts.models import Clinic, User
from webapp.imports.dates import DateOrder
from webapp.imports.preview import preview
from webapp.imports.table import Table
from webapp.patients.access import visible_to
from webapp.patients.models import Patient
from webapp.patients.services import save_patient


@transaction.atomic
def import_patients(
    by: User, table: Table, order: DateOrder | None, wanted_duplicates: Container[str]
) -> int | None:
    """How many were added; None, with nothing added, if the list has a problem or a question."""
    # The lock makes a second click wait, and then find every row a duplicate.
    clinic = Clinic.objects.select_for_update().get(pk=by.clinic_id)
    known = Patient.objects.filter(visible_to(by), is_demo=False, is_provisional=False)
    found = preview(table, known, order)
    if not found.is_ready:
        return None
    wanted = [entry for entry in found.duplicates if str(entry.line) in wanted_duplicates]
    for entry in (*found.new, *wanted):
        entry.patient.clinic = clinic
        # Anyone else may be importing the whole team's patients.
        entry.patient.clinician = by if by.is_limited_to_caseload else None
        save_patient(entry.patient)
    return len(found.new) + len(wanted)
