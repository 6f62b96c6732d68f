"""Putting right what was filed in the wrong place. Each patient's record says what was done."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, ManyToOneRel, OuterRef, Q, QuerySet
from django.utils import timezone

from ml.types import InputError
from webapp.accounts.models import User
from webapp.audit import trail
from webapp.core.deletion import Deletable
from webapp.core.formatting import day
from webapp.core.people import Holdings
from webapp.history.models import DailyRating, GoalRating, TapCount
from webapp.patients import care, consent
from webapp.patients.access import visible_to
from webapp.patients.models import ConsentSource, Patient, PatientSession, Use
from webapp.patients.services import save_patient
from webapp.privacy import erased_list
from webapp.recordings.models import Sample
from webapp.records import copies
from webapp.records.deletable_types import name_of, patient_of
from webapp.records.models import Action, Change


@transaction.atomic
def move(thing: Sample | TapCount, to: PatientSession, *, reason: str, by: User) -> None:
    """A sample takes its drafts, edits and signatures with it. `to` may be a new session."""
    source, target = thing.session.patient, to.patient
    if to._state.adding:
        # What came with a referral has no clinician yet.
        to.clinician = to.clinician or by
        to.save()
    if not type(thing).objects.filter(pk=thing.pk, session=thing.session).update(session=to):
        # The form was sent twice.
        transaction.set_rollback(True)
        return
    subject, thing.session = name_of(thing), to
    entry = {"sample": thing if isinstance(thing, Sample) else None, "reason": reason, "by": by}
    if source == target:
        subject = f"{subject}, to the session of {day(to.date)}"
        Change.objects.create(patient=source, action=Action.REFILED, subject=subject, **entry)
        return
    _record_move(source, target, subject, name_of(thing), **entry)


def can_take_its_session(thing: Sample | TapCount) -> bool:
    """Whether the session holds nothing else, deleted or not, but its notes and ratings.

    A model names in `MOVES_WITH_SESSION` the `Q` of its rows that are no hindrance either.
    """
    held, own = Holdings(thing.session), Holdings(thing).ids
    return not any(
        rows.exclude(getattr(model, "MOVES_WITH_SESSION", Q(pk=None))).exists()
        for model, ids in held.ids.items()
        if model not in (PatientSession, DailyRating, GoalRating) and ids != own.get(model)
        for rows in held.rows(model)
    )


@transaction.atomic
def move_with_session(thing: Sample | TapCount, to: Patient, *, reason: str, by: User) -> None:
    """Goals stay with their patient, and so do their ratings."""
    session, source = thing.session, thing.session.patient
    row = PatientSession.objects.filter(pk=session.pk, patient=source)
    if not row.update(patient=to, clinician=session.clinician or by):
        return
    DailyRating.everything.filter(session=session).update(patient=to)
    GoalRating.everything.filter(session=session).update(session=None)
    subject = f"{name_of(thing)}, with its session"
    sample = thing if isinstance(thing, Sample) else None
    _record_move(source, to, subject, subject, sample=sample, reason=reason, by=by)


def _record_move(source: Patient, target: Patient, was: str, now: str, **entry: Any) -> None:
    Change.objects.create(
        patient=source, action=Action.MOVED_OUT, subject=was, other_patient=target, **entry
    )
    Change.objects.create(
        patient=target, action=Action.MOVED_IN, subject=now, other_patient=source, **entry
    )


@transaction.atomic
def save_correction(thing: Deletable, what_was: str, *, by: User) -> None:
    """`what_was` holds nobody's own words, since the account of changes outlasts the thing."""
    thing.save()
    subject = f"{name_of(thing)}: {what_was}"
    Change.objects.create(
        patient=patient_of(thing), action=Action.CORRECTED, subject=subject, by=by
    )


@transaction.atomic
def void(sample: Sample, *, reason: str, by: User) -> None:
    if Sample.objects.filter(pk=sample.pk).update(voided_at=timezone.now()):
        _record(sample, Action.VOIDED, reason, by)


@transaction.atomic
def reinstate(sample: Sample, *, reason: str, by: User) -> None:
    if copies.has_counted_copy_from_home(sample):
        raise InputError("Another copy of this file is counted. Exclude or delete that one first.")
    if Sample.everything.filter(pk=sample.pk, voided_at__isnull=False).update(voided_at=None):
        _record(sample, Action.REINSTATED, reason, by)


def merged(kept: Patient, duplicate: Patient) -> Patient:
    """The details that a merge would leave, unsaved."""
    result = Patient.objects.get(pk=kept.pk)
    result.birth_date = kept.birth_date or duplicate.birth_date
    result.record_number = kept.record_number or duplicate.record_number
    result.languages = list(dict.fromkeys([*kept.languages, *duplicate.languages]))
    aliases = [*kept.aliases, duplicate.name, duplicate.record_number, *duplicate.aliases]
    own = ("", result.name, result.record_number)
    result.aliases = [alias for alias in dict.fromkeys(aliases) if alias not in own]
    care.join(result, duplicate)
    return result


@transaction.atomic
def merge(kept: Patient, duplicate: Patient, *, by: User) -> None:
    """Raises `Patient.DoesNotExist` if either has been merged away or deleted meanwhile."""
    # In one order, or two opposite merges would wait for each other.
    in_order = sorted([kept.pk, duplicate.pk])
    locked = {pk: Patient.objects.select_for_update().get(pk=pk) for pk in in_order}
    kept, duplicate = locked[kept.pk], locked[duplicate.pk]
    care.join_shares(save_patient(merged(kept, duplicate)), duplicate)
    agreed, details = consent.agreed_after_merge(kept, duplicate), _details(duplicate)
    # Whatever points at a patient, in any app, and deleted rows too.
    for relation in Patient._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            field, rows = relation.field.name, relation.field.model._base_manager
            rows.filter(**{field: duplicate}).update(**{field: kept})
    care.join_histories(Patient.objects.get(pk=kept.pk), by=by)
    answers = {use: use in agreed for use in Use}
    consent.note_changes(kept, answers, by=by, source=ConsentSource.MERGE)
    if Use.RECORDING not in agreed:
        # One record's refusal holds for the links that were made for the other.
        consent.revoke_links(kept)
    Change.objects.create(patient=kept, action=Action.MERGED, subject=details, by=by)
    trail.follow_merge(duplicate_id=duplicate.pk, kept_id=kept.pk)
    Patient.objects.filter(pk=duplicate.pk).delete()
    transaction.on_commit(lambda: erased_list.add_merge(duplicate.pk, kept.pk), robust=True)


def _details(patient: Patient) -> str:
    agreed = consent.agreed_uses(patient)
    details = [
        f"The record of {patient.name}",
        patient.birth_date and f"born {day(patient.birth_date)}",
        patient.record_number and f"number {patient.record_number}",
        " and ".join(patient.languages),
        Use.RESEARCH in agreed and "agreed to research use",
        Use.TRAINING in agreed and "agreed to training use",
        Use.TEACHING in agreed and "agreed to practice by the team",
    ]
    return ", ".join(str(detail) for detail in details if detail)


def _record(sample: Sample, action: Action, reason: str, by: User) -> None:
    Change.objects.create(
        patient=sample.session.patient,
        action=action,
        subject=name_of(sample),
        sample=sample,
        reason=reason,
        by=by,
    )


def changes_to(patient: Patient, viewer: User) -> QuerySet[Change]:
    still_void = Sample.everything.filter(
        changes=OuterRef("pk"),
        changes__action=Action.VOIDED,
        voided_at__isnull=False,
        session__deleted_at=None,
        session__patient=patient,
    )
    other = Patient.everything.filter(visible_to(viewer), pk=OuterRef("other_patient"))
    return patient.changes.select_related("by", "other_patient").annotate(
        is_still_void=Exists(still_void), may_see_other=Exists(other)
    )
