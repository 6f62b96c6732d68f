"""Writing to the audit trail."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import DatabaseError, transaction
from django.db.models import Model
from django.utils import timezone

from webapp.accounts.models import User
from webapp.audit.models import AuditEntry, Means
from webapp.audit.rules import Action
from webapp.core import people

# A browser fetches one recording in many pieces, and the review desk saves at every key.
REPEATS_FOLDED_WITHIN = timedelta(minutes=5)

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Subject:
    clinic_id: UUID
    person_id: UUID | None = None
    record_id: UUID | None = None
    record_kind: str = ""


def subject_of(record: Model) -> Subject | None:
    if isinstance(record, (User, *people.person_models())):
        person: people.Person = record
        return Subject(person.clinic_id, person.pk)
    return subject_by_id(type(record), record.pk)


def subject_by_id(model: type[Model], pk: Any) -> Subject | None:
    """A patient, a candidate or a member, with the record of theirs that this names."""
    # The API's routes give their ids as text.
    pk = model._meta.pk.to_python(pk)
    if model is User:
        owner = User.objects.filter(pk=pk).values_list("pk", "clinic").first()
    else:
        owner = people.owner_of(model, pk)
    if owner is None:
        return None
    person_id, clinic_id = owner
    if pk == person_id or not isinstance(pk, UUID):
        return Subject(clinic_id, person_id)
    return Subject(clinic_id, person_id, pk, model._meta.label_lower)


def write(
    action: Action,
    what: str,
    subjects: Sequence[Subject],
    *,
    by: User | None,
    means: Means,
    detail: str = "",
    folds_repeats: bool = False,
) -> None:
    """A full disk must not stop a clinic from reading, so the server's log then takes the entry."""
    shared = {"action": action, "what": what, "detail": detail, "by": by, "means": means}
    if folds_repeats:
        since = timezone.now() - REPEATS_FOLDED_WITHIN
        recent = AuditEntry.objects.filter(clinic=subjects[0].clinic_id, at__gt=since, **shared)
        noted = set(recent.values_list("person_id", "record_id"))
        subjects = [each for each in subjects if (each.person_id, each.record_id) not in noted]
    entries = [
        AuditEntry(
            clinic_id=each.clinic_id,
            person_id=each.person_id,
            record_id=each.record_id,
            record_kind=each.record_kind,
            **shared,
        )
        for each in subjects
    ]
    if not entries:
        return
    try:
        with transaction.atomic():
            AuditEntry.objects.bulk_create(entries)
    except DatabaseError:
        for entry in entries:
            about = entry.record_id or entry.person_id
            log.error("Not in the audit trail: %s (by %s, about %s)", entry, entry.by_id, about)


def write_for_server(action: Action, what: str, subject: Subject) -> None:
    write(action, what, [subject], by=None, means=Means.SERVER)


def follow_merge(*, duplicate_id: UUID, kept_id: UUID) -> None:
    AuditEntry.objects.filter(person_id=duplicate_id).update(person_id=kept_id)


def forget(ids: Iterable[UUID]) -> None:
    """Entries keep who did what and when, and lose which person or record it was."""
    blank = {"record_id": None, "record_kind": ""}
    for batch in people.batches(ids):
        AuditEntry.objects.filter(record_id__in=batch).update(**blank)
        about_them = AuditEntry.objects.filter(person_id__in=batch)
        about_them.update(person_id=None, is_about_erased=True, **blank)
