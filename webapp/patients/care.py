"""Where a patient stands with the service."""

from datetime import date

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from webapp.accounts.models import User
from webapp.patients.models import CareStatus, Patient, StatusChange


def overdue() -> Q:
    return Q(due_on__lt=timezone.localdate())


@transaction.atomic
def set_status(patient: Patient, status: str, *, by: User, on: date | None = None) -> None:
    """Adds a line to their history, unless they have this status already."""
    row = Patient.everything.filter(pk=patient.pk)
    before = row.select_for_update().get()
    if before.status != status:
        on = on or timezone.localdate()
        StatusChange.objects.create(
            patient=patient,
            status=status,
            date=on,
            waited_since=before.waiting_since,
            priority=before.priority if before.is_waiting else None,
            by=by,
        )
        row.update(status=status, waiting_since=on if status == CareStatus.WAITING else None)
        if status == CareStatus.DISCHARGED:
            row.update(due_on=None)
    patient.refresh_from_db(fields=["status", "waiting_since", "due_on"])
