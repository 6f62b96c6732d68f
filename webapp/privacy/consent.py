"""Withdrawing consent, in every app that has recorded it."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from webapp.accounts.models import User
from webapp.core.people import Holdings, Person
from webapp.patients.models import Patient
from webapp.privacy.models import Use, Withdrawal

REFUSED = "This patient's consent to being recorded was withdrawn, so no sample can be added."


@transaction.atomic
def withdraw(person: Person, uses: Collection[str], *, by: User) -> None:
    held = Holdings(person)
    for use in uses:
        for rows in held.with_field(field := f"consents_to_{use}"):
            rows.update(**{field: False})
        if isinstance(person, Patient):
            Withdrawal.objects.create(patient=person, use=use, noted_by=by)
    if Use.RECORDING in uses:
        for links in held.with_field("revoked_at"):
            links.filter(revoked_at=None).update(revoked_at=timezone.now())


def has_refused_recording(patient: Patient) -> bool:
    return _refusals(patient).exists()


def allow_recording(patient: Patient) -> None:
    _refusals(patient).update(ended_at=timezone.now())


def _refusals(patient: Patient) -> QuerySet[Withdrawal]:
    return patient.withdrawals.filter(use=Use.RECORDING, ended_at=None)
