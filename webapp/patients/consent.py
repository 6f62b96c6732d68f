"""What a patient or a candidate agrees to: the latest line of their record on each use."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from ml.types import InputError
from webapp.accounts.models import User
from webapp.core.people import Holdings, Person
from webapp.patients.models import (
    BaseConsent,
    ConsentSource,
    ConsentWording,
    Patient,
    PatientConsent,
    Use,
)

REFUSED = "Their consent to being recorded was withdrawn, so no recording can be taken or added."
WITHDRAWN_AGAIN = "Nothing was changed, since a withdrawal was noted while that page was open."
# A clinic takes this consent in person, so it stands until it is withdrawn.
PRESUMED = frozenset({Use.RECORDING})


def agreed_uses(person: Person) -> set[Use]:
    latest = _latest_answers(person)
    return {use for use in Use if latest.get(use, use in PRESUMED)}


def latest_answer(use: Use, patient: OuterRef) -> Subquery:
    """For a query: true, false, or null where they have not been asked."""
    lines = PatientConsent.objects.filter(person=patient, use=use)
    return Subquery(lines.values("is_given")[:1])


def agreeing(patients: QuerySet[Patient], use: Use) -> QuerySet[Patient]:
    """Those who have said yes."""
    return patients.alias(answer=latest_answer(use, OuterRef("pk"))).filter(answer=True)


def refusal_to_be_recorded(person: Person) -> BaseConsent | None:
    latest = person.consents.filter(use=Use.RECORDING).first()
    return latest if latest and not latest.is_given else None


def has_refused_recording(person: Person) -> bool:
    return refusal_to_be_recorded(person) is not None


def check_may_record(person: Person) -> None:
    if has_refused_recording(person):
        raise InputError(REFUSED)


@transaction.atomic
def note_changes(
    person: Person,
    answers: Mapping[Use, bool],
    *,
    by: User,
    source: ConsentSource = ConsentSource.TEAM,
) -> None:
    """An answer that already stands adds no line."""
    _lock(person)
    agreed = agreed_uses(person)
    changed = {use: is_given for use, is_given in answers.items() if is_given != (use in agreed)}
    _append(person, changed, source=source, noted_by=by)


@transaction.atomic
def give_by_link(patient: Patient, wording: ConsentWording, *, by: str, to_training: bool) -> None:
    _lock(patient)
    answers = {Use.CARE: True, Use.TRAINING: to_training}
    _append(patient, answers, source=ConsentSource.LINK, given_by=by, wording=wording)


@transaction.atomic
def withdraw(person: Person, uses: Collection[str], *, by: User) -> None:
    _lock(person)
    answers = {Use(use): False for use in uses}
    if Use.RECORDING in answers:
        revoke_links(person)
        if Use.CARE in agreed_uses(person):
            # So that a later link asks the family again.
            answers[Use.CARE] = False
    _append(person, answers, source=ConsentSource.TEAM, noted_by=by)


@transaction.atomic
def allow_recording(person: Person, *, refusal_seen: str, by: User) -> None:
    """`refusal_seen` is the id of the withdrawal that the user's page showed."""
    _lock(person)
    refusal = refusal_to_be_recorded(person)
    if refusal and str(refusal.pk) != refusal_seen:
        raise InputError(WITHDRAWN_AGAIN)
    note_changes(person, {Use.RECORDING: True}, by=by)


def revoke_links(person: Person) -> None:
    for links in Holdings(person).with_field("revoked_at"):
        links.filter(revoked_at=None).update(revoked_at=timezone.now())


def agreed_after_merge(kept: Patient, duplicate: Patient) -> set[Use]:
    """Each consent was given for one record's samples, so it cannot be stretched to the other's."""
    ours, theirs = agreed_uses(kept), agreed_uses(duplicate)
    # A referral has refused only what it was asked.
    asked = set(_latest_answers(duplicate) if duplicate.is_provisional else Use)
    agreed = {use for use in ours if use in theirs or use not in asked} - {Use.CARE}
    # The family is the same, and need not read the wording twice.
    if Use.RECORDING in agreed and Use.CARE in ours | theirs:
        agreed.add(Use.CARE)
    return agreed


def _latest_answers(person: Person) -> dict[str, bool]:
    return dict(person.consents.reverse().values_list("use", "is_given"))


def _lock(person: Person) -> None:
    """So that the order of their lines is the order in which they took effect."""
    type(person)._base_manager.select_for_update(no_key=True).get(pk=person.pk)


def _append(person: Person, answers: Mapping[Use, bool], **details: Any) -> None:
    for use, is_given in answers.items():
        person.consents.create(use=use, is_given=is_given, **details)
