"""Swapping a transcript's patient. Only their lines are searched, so it is analysed again."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction

from ml.formats.named_speakers import NamedSpeaker, speakers_in
from ml.formats.transcript import open_transcript, read_transcript
from ml.types import InputError
from webapp.accounts.models import User
from webapp.analysis.models import Job
from webapp.core.files import local_path
from webapp.jobs import lifecycle
from webapp.recordings.models import Sample
from webapp.records.deletable_types import name_of
from webapp.records.models import Action, Change
from webapp.review import editing, reanalysis


def speakers_of(sample: Sample) -> list[NamedSpeaker]:
    """Those who could be chosen. A recording has none, unless its transcript came with it."""
    if not sample.original:
        return []
    # One that an older version took may have a layout that is now refused.
    with suppress(InputError):
        if sample.is_recording:
            return speakers_in(read_transcript(sample.transcript))
        with TemporaryDirectory() as folder, local_path(sample.original, Path(folder)) as path:
            return speakers_in(open_transcript(path))
    return []


@transaction.atomic
def swap_patient(sample: Sample, code: str, *, by: User) -> None:
    """A signed result stands until it is amended. An unsigned one stops counting at once."""
    # An analysis that is under way has the other speaker.
    lifecycle.cancel(sample.job)
    editing.lock(sample)
    Sample.objects.filter(pk=sample.pk).update(patient_code=code)
    if not sample.sign_offs.exists():
        sample.reviews.update(is_working=False)
        Job.objects.filter(sample=sample).update(draft=None)
    reanalysis.analyse_again(sample)
    Change.objects.create(
        patient=sample.session.patient,
        action=Action.SPEAKER_CHOSEN,
        # Not their name, which may be another person's.
        subject=name_of(sample),
        sample=sample,
        by=by,
    )
