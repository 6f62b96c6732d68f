"""Deleting, bringing back, and purging what has lain deleted for too long."""

from dataclasses import dataclass

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from webapp.accounts.models import Clinic, User
from webapp.analysis.models import Draft, Job
from webapp.core.deletion import KEPT_FOR, Deletable
from webapp.history.models import Action, Change
from webapp.history.things import KINDS, holders, name_of, patient_of
from webapp.patients.models import Patient, PatientSession
from webapp.recordings.models import Sample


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
def restore(thing: Deletable, *, by: User) -> None:
    rows = type(thing).everything.filter(pk=thing.pk, deleted_at__gt=timezone.now() - KEPT_FOR)
    if rows.update(deleted_at=None, deleted_by=None):
        _record(thing, Action.RESTORED, by)


def is_enclosed(thing: Deletable) -> bool:
    return any(holder.deleted_at for holder in holders(thing))


def recently_deleted(clinic: Clinic) -> list[Deleted]:
    """Latest first."""
    found = []
    for slug, kind in KINDS.items():
        rows = kind.model.everything.filter(
            deleted_at__gt=timezone.now() - KEPT_FOR, **{kind.lookup("clinic"): clinic}
        ).select_related("deleted_by", kind.lookup("clinic"))
        found += [Deleted(slug, r, name_of(r), patient_of(r), is_enclosed(r)) for r in rows]
    return sorted(found, key=lambda each: each.thing.deleted_at or timezone.now(), reverse=True)


def purge_expired() -> None:
    """Files go before their rows, so that a purge that is cut short is finished by the next."""
    cutoff = timezone.now() - KEPT_FOR

    def expired(model: type[Deletable]) -> Q:
        marks = [(f"{field}__lte", cutoff) for field in model.HIDDEN_BY if "deleted" in field]
        return Q(*marks, _connector=Q.OR)

    for sample in Sample.everything.filter(expired(Sample)):
        _purge_sample(sample)
    PatientSession.everything.filter(expired(PatientSession)).delete()
    for kind in KINDS.values():
        kind.model.everything.filter(expired(kind.model)).delete()


def _purge_sample(sample: Sample) -> None:
    # The whole folder, since an attempt that was killed can leave a copy that no draft names.
    folder = f"playback/{sample.pk}"
    if default_storage.exists(folder):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)
    sample.original.delete(save=False)
    with transaction.atomic():
        Job.objects.filter(sample=sample).delete()
        Draft.objects.filter(sample=sample).only("pk").delete()
        sample.delete()


def _record(thing: Deletable, action: Action, by: User) -> None:
    Change.objects.create(patient=patient_of(thing), action=action, subject=name_of(thing), by=by)
