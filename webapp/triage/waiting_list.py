"""What a decision on a referral means for the patient's record."""

from datetime import datetime

from django.utils import timezone

from webapp.accounts.models import User
from webapp.patients import care
from webapp.patients.models import CareStatus, Contact, Patient, WaitingPriority
from webapp.patients.services import save_contact
from webapp.triage.models import ACCEPTING, Decision, Referral, Speaker

_RELATIONS = {Speaker.CHILD.value: "Parent or carer", Speaker.SELF.value: "Self"}


def follow_decision(
    referral: Referral, *, queued_at: datetime | None, is_first: bool, by: User
) -> None:
    """Someone who is already being seen stays as they are. A wait counts the days in triage."""
    patient, row = referral.patient, Patient.objects.filter(pk=referral.patient_id)
    if referral.decision not in ACCEPTING:
        if patient.is_waiting and not _has_other_acceptance(referral):
            is_closed = referral.decision == Decision.NO_ACTION
            care.set_status(patient, CareStatus.DISCHARGED if is_closed else "", by=by)
        return
    row.filter(clinician=None).update(clinician=referral.assignee or by)
    priority = _priority(referral)
    if patient.is_waiting:
        keeps_place = is_first or _has_other_acceptance(referral)
        row.update(priority=min(priority, patient.priority) if keeps_place else priority)
    elif patient.status in ("", CareStatus.DISCHARGED):
        since = timezone.localdate(queued_at)
        since = max(since, care.earliest_start(patient, CareStatus.WAITING) or since)
        # With no date, a decision that is put right the same day gives their place back.
        on = None if since == timezone.localdate() else since
        care.set_status(patient, CareStatus.WAITING, by=by, on=on)
        row.update(priority=priority)


def keep_contact(referral: Referral, patient: Patient) -> None:
    reach = {"phone": referral.phone, "email": referral.email}
    if any(reach.values()) and not patient.contacts.filter(**reach).exists():
        agreed = referral.patient.consents.exclude(given_by="").first()
        name = agreed.given_by if agreed else "From the referral"
        relation = _RELATIONS.get(referral.speaker, "")
        save_contact(Contact(patient=patient, name=name, relation=relation, **reach))


def _priority(referral: Referral) -> WaitingPriority:
    if referral.decision == Decision.ROUTINE:
        return WaitingPriority.ROUTINE
    return WaitingPriority.URGENT if referral.is_urgent else WaitingPriority.SOON


def _has_other_acceptance(referral: Referral) -> bool:
    others = referral.patient.referrals.exclude(pk=referral.pk)
    return others.filter(decision__in=ACCEPTING).exists()
