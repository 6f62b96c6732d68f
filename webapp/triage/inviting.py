"""The links that a clinic gives out."""

from datetime import timedelta

from django.db import transaction

from webapp.accounts.models import Clinic, User
from webapp.patients import care
from webapp.patients.models import Patient
from webapp.patients.services import save_patient
from webapp.portal import codes, links
from webapp.triage.models import FamilyLink, Purpose, Referral, ReferralEvent

UNNAMED = "Name not given yet"
LIFETIMES = {
    # Two weekends in which to find a quiet moment.
    Purpose.REFERRAL: timedelta(days=14),
    Purpose.MORE: timedelta(days=14),
    Purpose.MESSAGE: timedelta(days=30),
    # A block of therapy.
    Purpose.HOME: timedelta(days=90),
}


@transaction.atomic
def invite(clinic: Clinic, *, name: str = UNNAMED, email: str = "", by: User | None) -> FamilyLink:
    """Start a referral. With nobody to send the link, it comes from the public page."""
    patient = save_patient(Patient(clinic=clinic, name=name, is_provisional=True))
    care.share_if_hidden(patient, by)
    referral = Referral.objects.create(patient=patient, email=email, is_public=by is None)
    what = "Invited the family" if by else "Began on the public page"
    ReferralEvent.objects.create(referral=referral, by=by, what=what)
    return _issue(patient, Purpose.REFERRAL, by, referral=referral, is_public=by is None)


@transaction.atomic
def invite_again(referral: Referral, *, email: str, by: User) -> FamilyLink:
    """For a link that was lost, has run out, or went to the wrong person."""
    if email and email != referral.email:
        referral.email = email
        referral.save(update_fields=["email"])
    ReferralEvent.objects.create(referral=referral, by=by, what="Made a new link")
    return _replace(referral, Purpose.REFERRAL, by)


@transaction.atomic
def ask_for_sample(referral: Referral, note: str, *, by: User) -> FamilyLink:
    ReferralEvent.objects.create(
        referral=referral, by=by, what="Asked for another sample", text=note
    )
    return _replace(referral, Purpose.MORE, by, note=note)


@transaction.atomic
def write_to(referral: Referral, message: str, *, by: User) -> FamilyLink:
    what = "Made a link with a message for the family"
    ReferralEvent.objects.create(referral=referral, by=by, what=what, text=message)
    return _issue(referral.patient, Purpose.MESSAGE, by, referral=referral, note=message)


def record_email(referral: Referral, shared: links.Shared, *, by: User) -> None:
    what = "Emailed the link" if shared.was_emailed else "Tried to email the link, which failed"
    ReferralEvent.objects.create(referral=referral, by=by, what=what, text=f"To {shared.email}")


@transaction.atomic
def for_home(patient: Patient, *, rater: str, by: User, **choices: object) -> FamilyLink:
    """`choices` are the link's fields that say what it asks and shares."""
    link = _issue(patient, Purpose.HOME, by, clinician=by, rater=rater, **choices)
    if link.has_history:
        codes.renew(link)
    return link


def _replace(referral: Referral, purpose: Purpose, by: User, note: str = "") -> FamilyLink:
    links.revoke(referral.links.exclude(purpose=Purpose.MESSAGE))
    clinician = None if referral.patient.is_provisional else referral.assignee or by
    return _issue(referral.patient, purpose, by, referral=referral, note=note, clinician=clinician)


def _issue(patient: Patient, purpose: Purpose, by: User | None, **fields: object) -> FamilyLink:
    link = FamilyLink(
        clinic=patient.clinic, patient=patient, purpose=purpose, issued_by=by, **fields
    )
    return links.issue(link, LIFETIMES[purpose])
