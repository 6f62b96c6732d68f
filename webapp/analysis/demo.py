"""The synthetic patient and sample that a new clinic can try."""

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from ml.demo import DEMO_RECORDING
from webapp.accounts.models import User
from webapp.analysis.adding import add_sample
from webapp.jobs.models import Source
from webapp.patients.models import Patient, PatientSession
from webapp.patients.services import save_patient
from webapp.recordings.models import Sample, Task

DEMO_PATIENT_NAME = "Demo patient"
# The synthetic voice is an adult's.
DEMO_AGE_YEARS = 30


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
