"""A clinic's signed recordings as the folder that `hearken train` reads, in a streamed zip."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from django.db.models import QuerySet
from django.db.models.fields.files import FieldFile
from zipstream import ZIP_DEFLATED, ZipStream

from ml.formats import training_pair
from ml.types import Analysis
from webapp.accounts.models import Clinic, User
from webapp.jobs.models import Source
from webapp.patients import consent
from webapp.patients.models import Patient, Use
from webapp.recordings.models import Sample
from webapp.reports.research import pseudonym
from webapp.review.result import result_of
from webapp.review.status import listed

FOLDER = "hearken-training"
README = """\
Signed samples of the patients who agreed to their use in training, one subfolder a patient.

    hearken evaluate hearken-training
    hearken train hearken-training --out models

The names are codes, and all but the patient's counted speech is silenced. A voice, and what it
says, can still identify a person. Keep this folder as you keep the clinical record, and delete it
if a patient withdraws.
"""
MISSING = (
    "These are left out, as the server has lost their sound. `hearken doctor` names the files."
)


@dataclass(frozen=True, slots=True)
class Pair:
    """A signed recording and its labels."""

    sample: Sample
    analysis: Analysis
    playback: FieldFile

    @property
    def stem(self) -> str:
        speaker = pseudonym(self.sample.session.patient, "training")
        return f"{speaker}/{self.sample.task}-{pseudonym(self.sample, 'training')}"

    def files(self, sound: IO[bytes]) -> dict[str, Iterator[bytes]]:
        """By their place in the folder. `sound` is the playback, opened."""
        return {
            f"{self.stem}.TextGrid": iter([training_pair.labels(self.analysis)]),
            f"{self.stem}.wav": training_pair.silenced(sound, training_pair.audible(self.analysis)),
        }


def patients_who_agreed(clinic: Clinic) -> QuerySet[Patient]:
    real = Patient.objects.filter(clinic=clinic, is_provisional=False, is_demo=False)
    return consent.agreeing(real, Use.TRAINING)


def signed_recordings(patients: QuerySet[Patient]) -> QuerySet[Sample]:
    samples = Sample.objects.filter(session__patient__in=patients, source=Source.RECORDING)
    return samples.filter(sign_offs__version=1).exclude(original="")


def pairs_of(samples: QuerySet[Sample], viewer: User | None = None) -> Iterator[Pair]:
    """Each is fetched in its turn, so that memory stays flat and a late withdrawal is honoured."""
    for sample_id in list(samples.values_list("pk", flat=True)):
        sample = listed(samples.filter(pk=sample_id)).first()
        found = sample and result_of(sample, viewer)
        if not (sample and found and found.sign_off and found.draft.playback):
            continue
        if training_pair.audible(found.analysis):
            yield Pair(sample, found.analysis, found.draft.playback)


def training_zip(patients: QuerySet[Patient], viewer: User) -> Iterator[bytes]:
    archive = ZipStream(compress_type=ZIP_DEFLATED, compress_level=1)
    archive.add(README, f"{FOLDER}/README.txt")
    missing = []
    for pair in pairs_of(signed_recordings(patients).order_by("pk"), viewer):
        try:
            sound = pair.playback.open("rb")
        except FileNotFoundError:
            missing.append(f"{FOLDER}/{pair.stem}")
            continue
        with sound:
            for name, content in pair.files(sound).items():
                archive.add(content, f"{FOLDER}/{name}")
            yield from archive.all_files()
    if missing:
        archive.add("\n".join([MISSING, *missing, ""]), f"{FOLDER}/MISSING.txt")
    yield from archive.finalize()
