"""What the team does with a referral. Each act leaves a line in its history."""

from datetime import date, datetime, time

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from ml.types import InputError
from webapp.accounts.models import User
from webapp.core.formatting import day
from webapp.patients import care
from webapp.patients.access import visible_to
from webapp.patients.models import Patient, PatientSession, searchable
from webapp.records import corrections
from webapp.triage import factors, waiting_list
from webapp.triage.models import ACCEPTING, Decision, Priority, Referral, ReferralEvent

# More than a person would compare by eye.
MATCHES_SHOWN = 8


def locked(referral: Referral) -> Referral:
    """The referral as it now stands, held against other writers until the transaction ends."""
    return Referral.objects.select_for_update().get(pk=referral.pk)


@transaction.atomic
def claim(referral: Referral, *, by: User) -> None:
    holder = locked(referral).assignee
    if holder and holder != by:
        raise InputError(f"{holder.name} has already taken this referral.")
    assign(referral, by, by=by)


@transaction.atomic
def assign(referral: Referral, to: User | None, *, by: User) -> None:
    if locked(referral).assignee != to:
        Referral.objects.filter(pk=referral.pk).update(assignee=to)
        Patient.objects.filter(pk=referral.patient_id, is_provisional=True).update(clinician=to)
        care.share_if_hidden(referral.patient, to)
        what = "Claimed it" if to == by else f"Assigned it to {to.name if to else 'nobody'}"
        ReferralEvent.objects.create(referral=referral, by=by, what=what)


@transaction.atomic
def prioritise(referral: Referral, priority: Priority, *, by: User) -> None:
    if Referral.objects.filter(pk=referral.pk).exclude(priority=priority).update(priority=priority):
        what = f"Set its priority to {priority.label.lower()}"
        ReferralEvent.objects.create(referral=referral, by=by, what=what)


def comment(referral: Referral, text: str, *, by: User) -> None:
    ReferralEvent.objects.create(referral=referral, by=by, what="Commented", text=text)


def matches(referred: Patient, viewer: User) -> list[Patient]:
    """Patients who may be this person: the name with no other birth date, or the birth date
    with a part of the name, since families and clinics shorten names differently."""
    if not referred.is_provisional:
        return []
    others = Patient.objects.filter(visible_to(viewer), is_demo=False, is_provisional=False)
    words = _words(referred.name)
    likely = Q(*(Q(search_text__contains=word) for word in words))
    if referred.birth_date:
        likely = (likely & Q(birth_date=None)) | Q(birth_date=referred.birth_date)
    found = [(words & _words(each.search_text), each) for each in others.filter(likely)]
    alike = [pair for pair in found if pair[0]]
    return [each for _, each in sorted(alike, key=lambda pair: -len(pair[0]))][:MATCHES_SHOWN]


@transaction.atomic
def decide(
    referral: Referral,
    decision: Decision,
    *,
    recall_on: date | None = None,
    same_as: Patient | None = None,
    reason: str = "",
    signs_seen: str = "",
    by: User,
) -> Referral:
    """A decision to assess makes a patient, or joins the referral to `same_as`."""
    referral = locked(referral)
    if not referral.is_open:
        raise InputError("This referral has already been decided. Reopen it to decide again.")
    if (signs := factors.signs_to_weigh(referral)) and signs != signs_seen:
        raise InputError(
            f"Nothing was saved, since the family has just reported this: {signs.lower()}. "
            "Check your decision, and save it again."
        )
    queued_at, is_first = referral.waiting_since, referral.patient.is_provisional
    referral.decision, referral.decided_at, referral.decided_by = decision, timezone.now(), by
    referral.recall_on = referral.waiting_since = None
    what = f"Decided: {decision.label.lower()}"
    if decision == Decision.MONITOR and recall_on:
        referral.recall_on = recall_on
        referral.waiting_since = timezone.make_aware(datetime.combine(recall_on, time.min))
        what += f", with recall on {day(recall_on)}"
    referral.save()
    ReferralEvent.objects.create(referral=referral, by=by, what=what, text=reason)
    if decision in ACCEPTING and referral.patient.is_provisional:
        _accept(referral, same_as, by)
    referral = Referral.objects.get(pk=referral.pk)
    waiting_list.follow_decision(referral, queued_at=queued_at, is_first=is_first, by=by)
    return referral


@transaction.atomic
def reopen(referral: Referral, *, by: User) -> None:
    """It takes the place in the queue that it had at first."""
    referral = locked(referral)
    if not referral.is_open:
        clear_decision(referral)
        referral.waiting_since = referral.received_at
        referral.save()
        ReferralEvent.objects.create(referral=referral, by=by, what="Reopened it")


def clear_decision(referral: Referral) -> None:
    referral.decision = ""
    referral.decided_at = referral.decided_by = referral.recall_on = None


def _accept(referral: Referral, same_as: Patient | None, by: User) -> None:
    referred, clinician = referral.patient, referral.assignee or by
    PatientSession.everything.filter(patient=referred, clinician=None).update(clinician=clinician)
    referral.links.update(clinician=clinician)
    waiting_list.keep_contact(referral, same_as or referred)
    if same_as:
        corrections.merge(same_as, referred, by=by)
    else:
        Patient.objects.filter(pk=referred.pk).update(is_provisional=False)
    what = "Joined it to an existing patient" if same_as else "Made a new patient"
    ReferralEvent.objects.create(referral=referral, by=by, what=what)


def _words(name: str) -> set[str]:
    return set(searchable(name).replace(",", " ").replace("-", " ").split())
