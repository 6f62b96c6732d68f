import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ml.demo import DEMO_RECORDING
from webapp.accounts.models import Clinic, User
from webapp.analysis import jobs
from webapp.patients.models import Patient, PatientSession
from webapp.patients.services import save_patient
from webapp.recordings.models import Sample, Source, Task

DEMO_PATIENT_NAME = "Demo patient"
# The synthetic voice is an adult's.
DEMO_AGE_YEARS = 30


def checksum_of(content: File) -> str:
    checksum = hashlib.sha256()
    for chunk in content.chunks():
        checksum.update(chunk)
    return checksum.hexdigest()


def uploads_of(checksum: str, clinic: Clinic) -> QuerySet[Sample]:
    """The samples made from this very file. Two people may well type the same words."""
    same = Sample.objects.filter(sha256=checksum, session__patient__clinic=clinic)
    return same.exclude(original_name="").select_related("session__patient")


def add_sample(sample: Sample, content: File) -> Sample:
    """Keep the original, and queue its analysis."""
    with storing(sample, content):
        queue(sample)
    return sample


@contextmanager
def storing(sample: Sample, content: File) -> Iterator[None]:
    """Store the original, then open a transaction. If that fails, the file goes too."""
    sample.sha256 = sample.sha256 or checksum_of(content)
    # The pipeline knows a transcript by this suffix, and every format by its content.
    suffix = "" if sample.is_recording else ".txt"
    sample.original.save(f"originals/{sample.pk}{suffix}", content, save=False)
    try:
        with transaction.atomic():
            yield
    except Exception:
        sample.original.delete(save=False)
        raise


def queue(sample: Sample) -> None:
    sample.save()
    jobs.enqueue(sample)


@transaction.atomic
def demo_sample(*, by: User) -> Sample:
    """The clinic's synthetic sample, which is added the first time that it is asked for."""
    existing = Sample.objects.filter(
        session__patient__clinic=by.clinic, session__patient__is_demo=True
    ).first()
    if existing:
        return existing
    today = timezone.localdate()
    patient = Patient(
        clinic=by.clinic,
        name=DEMO_PATIENT_NAME,
        birth_date=today.replace(year=today.year - DEMO_AGE_YEARS, day=1),
        languages=["English"],
        is_demo=True,
    )
    session = PatientSession.objects.create(patient=save_patient(patient), date=today, clinician=by)
    sample = Sample(
        session=session,
        task=Task.MONOLOGUE,
        source=Source.RECORDING,
        original_name=DEMO_RECORDING.name,
        added_by=by,
    )
    with DEMO_RECORDING.open("rb") as recording:
        return add_sample(sample, File(recording))
