"""Where a patient stands with the service, and whose they are."""

from datetime import date

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from webapp.accounts.models import User
from webapp.patients.access import may_see
from webapp.patients.models import CareStatus, Patient, StatusChange

# Of two records of one person, the first of these stands, so that nobody drops off a list.
_MOST_ACTIVE_FIRST = [
    CareStatus.THERAPY,
    CareStatus.MAINTENANCE,
    CareStatus.ASSESSMENT,
    CareStatus.WAITING,
    CareStatus.DISCHARGED,
    "",
]


def overdue() -> Q:
    """Whatever their status: a discharge clears the date, so one given since is a follow-up."""
    return Q(due_on__lt=timezone.localdate())


@transaction.atomic
def set_status(patient: Patient, status: str, *, by: User, on: date | None = None) -> None:
    """Adds a line to their history. For the status that they have, `on` corrects its date."""
    row = Patient.everything.filter(pk=patient.pk)
    before = row.select_for_update().get()
    current = before.status_changes.filter(status=before.status).first()
    if status == before.status:
        if on and current:
            StatusChange.objects.filter(pk=current.pk).update(date=on)
        row.filter(status=CareStatus.WAITING).update(waiting_since=on or before.waiting_since)
    elif status == CareStatus.WAITING and not on and current and _ended_a_wait_today(current):
        # A slip put right the same day costs nobody their place.
        current.delete()
        row.update(status=status, waiting_since=current.waited_since)
    else:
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


def first_status(patient: Patient, status: str, *, by: User, on: date | None) -> StatusChange:
    """As `set_status`, for a patient who is not saved yet. Save the line after them."""
    on = on or timezone.localdate()
    patient.status = status
    patient.waiting_since = on if patient.is_waiting else None
    if status == CareStatus.DISCHARGED:
        patient.due_on = None
    return StatusChange(patient=patient, status=status, date=on, by=by)


def earliest_start(patient: Patient, status: str) -> date | None:
    """A status cannot begin before the one that it follows."""
    lines = patient.status_changes.all()
    if status == patient.status:
        lines = lines.exclude(pk__in=lines.filter(status=status).values("pk")[:1])
    return max(lines.values_list("date", flat=True), default=None)


def share_if_hidden(patient: Patient, member: User | None) -> None:
    """For someone who is given work on a patient, or has just added them."""
    if member and member.is_limited_to_caseload and not may_see(member, patient):
        patient.shared_with.add(member)


def join(kept: Patient, duplicate: Patient) -> None:
    """Gives `kept` what a merge leaves of both records' care, unsaved."""
    waits = [each for each in (kept, duplicate) if each.is_waiting]
    status = min(kept.status, duplicate.status, key=_MOST_ACTIVE_FIRST.index)
    starts = [each.waiting_since for each in waits if each.waiting_since]
    kept.waiting_since = min(starts, default=None) if status == CareStatus.WAITING else None
    kept.priority = min((each.priority for each in waits), default=kept.priority)
    kept.status = status
    kept.due_on = min(filter(None, (kept.due_on, duplicate.due_on)), default=None)
    kept.clinician = kept.clinician or duplicate.clinician
    kept.programme = kept.programme or duplicate.programme


def join_shares(kept: Patient, duplicate: Patient) -> None:
    """Whoever had either record has the merged one."""
    others = {*duplicate.shared_with.all(), duplicate.clinician} - {kept.clinician}
    kept.shared_with.add(*filter(None, others))
    duplicate.shared_with.clear()


def join_histories(kept: Patient, *, by: User) -> None:
    """Once it has both records' lines, the last must be of the status that stands."""
    lines = kept.status_changes.all()
    if (current := lines.filter(status=kept.status).first()) and current != lines.first():
        lines.create(patient=kept, status=kept.status, date=current.date, by=by)


def _ended_a_wait_today(line: StatusChange) -> bool:
    return bool(line.waited_since) and timezone.localdate(line.created_at) == timezone.localdate()
