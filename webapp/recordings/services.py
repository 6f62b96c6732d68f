import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from django.core.files import File
from django.db import transaction
from django.db.models import Q, QuerySet

from webapp.accounts.models import Clinic, User
from webapp.core import locks, pending_files
from webapp.patients.models import Patient, PatientSession
from webapp.recordings.models import Sample


def checksum_of(content: File) -> str:
    checksum = hashlib.sha256()
    for chunk in content.chunks():
        checksum.update(chunk)
    return checksum.hexdigest()


def uploads_of(checksum: str, clinic: Clinic) -> QuerySet[Sample]:
    """The samples made from this very file. Two people may well type the same words."""
    same = Sample.objects.filter(sha256=checksum, session__patient__clinic=clinic)
    return same.exclude(original_name="").select_related("session__patient")


def visits_of(patient: Patient) -> QuerySet[PatientSession]:
    """Their sessions, but for those that hold what a family sent."""
    from_home = Sample.everything.filter(session__patient=patient, added_by=None)
    return patient.sessions.exclude(pk__in=from_home.values("session"))


@transaction.atomic
def session_on(day: date, patient: Patient, clinician: User) -> PatientSession:
    """That day's visit, begun now if there is none."""
    locks.hold(f"sessions {patient.pk}")
    found = visits_of(patient).filter(date=day, clinician=clinician).first()
    return found or patient.sessions.create(date=day, clinician=clinician)


def copies_of(sample: Sample) -> QuerySet[Sample]:
    """The clinic's other samples that count some of the same speech."""
    same = uploads_of(sample.sha256, sample.session.patient.clinic).exclude(pk=sample.pk)
    same = same.filter(Q(part_end_ms=None) | Q(part_end_ms__gt=sample.part_start_ms))
    if sample.part_end_ms is not None:
        same = same.filter(part_start_ms__lt=sample.part_end_ms)
    return same if sample.original_name else same.none()


@contextmanager
def storing(sample: Sample, content: File) -> Iterator[None]:
    """Store the original, then open a transaction. The file stays only if its row does."""
    sample.sha256 = sample.sha256 or checksum_of(content)
    # The pipeline knows a transcript by this suffix, and every format by its content.
    suffix = "" if sample.is_recording else ".txt"
    name = f"originals/{sample.pk}{suffix}"
    # What a family sends has no session yet, and has the id of its upload.
    owner = sample.session_id or sample.pk
    with pending_files.storing(sample.original, name, content, owner=owner), transaction.atomic():
        yield
