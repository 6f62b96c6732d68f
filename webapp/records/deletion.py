"""Deleting, bringing back, and purging what has lain deleted for too long."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from webapp.accounts.models import User
from webapp.core.deletion import KEPT_FOR, Deletable
from webapp.patients.models import Patient
from webapp.privacy.erasure import erase
from webapp.recordings.models import Sample
from webapp.records import copies, corrections
from webapp.records.deletable_types import KINDS, holders, name_of, patient_of
from webapp.records.models import Action, Change


@dataclass(frozen=True, slots=True)
class Deleted:
    kind: str
    thing: Deletable
    name: str
    patient: Patient
    # Its session or patient is deleted too, and must come back first.
    is_enclosed: bool


@transaction.atomic
def delete(thing: Deletable, *, by: User) -> None:
    if type(thing).objects.filter(pk=thing.pk).update(deleted_at=timezone.now(), deleted_by=by):
        _record(thing, Action.DELETED, by)


@transaction.atomic
def restore(thing: Deletable, *, by: User) -> list[Sample]:
    """Returns the samples that come back excluded, since a copy of each is counted by now."""
    rows = type(thing).everything.filter(pk=thing.pk, deleted_at__gt=timezone.now() - KEPT_FOR)
    if not rows.update(deleted_at=None, deleted_by=None):
        return []
    _record(thing, Action.RESTORED, by)
    back = Sample.objects.filter(Q(pk=thing.pk) | Q(session=thing.pk))
    ids = [sample.pk for sample in back]
    doubled = [each for each in back if copies.counted_copies(each).exclude(pk__in=ids).exists()]
    for sample in doubled:
        corrections.void(sample, reason=copies.REASON, by=by)
    return doubled


def is_enclosed(thing: Deletable) -> bool:
    # A rating that was given at a visit lies within that session too.
    around = filter(None, [*holders(thing), getattr(thing, "session", None)])
    return any(holder.deleted_at for holder in around)


def recently_deleted(viewer: User) -> list[Deleted]:
    """Latest first."""
    found = []
    for slug, kind in KINDS.items():
        rows = kind.model.everything.filter(
            kind.visible_to(viewer), deleted_at__gt=timezone.now() - KEPT_FOR
        ).select_related("deleted_by", kind.lookup("clinic"))
        found += [Deleted(slug, r, name_of(r), patient_of(r), is_enclosed(r)) for r in rows]
    return sorted(found, key=lambda each: each.thing.deleted_at or timezone.now(), reverse=True)


def purge_expired() -> None:
    """Patients first, since each takes with it all that it holds."""
    for kind in KINDS.values():
        for thing in kind.model.everything.filter(deleted_at__lte=timezone.now() - KEPT_FOR):
            erase(thing)


def _record(thing: Deletable, action: Action, by: User) -> None:
    Change.objects.create(patient=patient_of(thing), action=action, subject=name_of(thing), by=by)
