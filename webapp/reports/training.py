"""A clinic's signed recordings as the folder that `hearken train` reads, in a streamed zip."""

from collections.abc import Iterator

from django.db.models import QuerySet
from zipstream import ZIP_DEFLATED, ZipStream

from ml.formats import training_pair
from webapp.accounts.models import User
from webapp.jobs.models import Source
from webapp.patients.models import Patient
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


def signed_recordings(patients: QuerySet[Patient]) -> QuerySet[Sample]:
    samples = Sample.objects.filter(session__patient__in=patients, source=Source.RECORDING)
    return samples.filter(sign_offs__version=1).exclude(original="")


def training_zip(patients: QuerySet[Patient], viewer: User) -> Iterator[bytes]:
    archive = ZipStream(compress_type=ZIP_DEFLATED, compress_level=1)
    archive.add(README, f"{FOLDER}/README.txt")
    missing = []
    # Each is fetched in its turn, so that memory stays flat and a late withdrawal is honoured.
    for sample_id in list(signed_recordings(patients).order_by("pk").values_list("pk", flat=True)):
        sample = listed(signed_recordings(patients).filter(pk=sample_id)).first()
        found = sample and result_of(sample, viewer)
        if not (sample and found and found.sign_off and found.draft.playback):
            continue
        if kept := training_pair.audible(found.analysis):
            speaker = pseudonym(sample.session.patient, "training")
            stem = f"{FOLDER}/{speaker}/{sample.task}-{pseudonym(sample, 'training')}"
            try:
                playback = found.draft.playback.open("rb")
            except FileNotFoundError:
                missing.append(stem)
                continue
            with playback:
                archive.add(training_pair.labels(found.analysis), f"{stem}.TextGrid")
                archive.add(training_pair.silenced(playback, kept), f"{stem}.wav")
                yield from archive.all_files()
    if missing:
        archive.add("\n".join([MISSING, *missing, ""]), f"{FOLDER}/MISSING.txt")
    yield from archive.finalize()
