"""Adding a sample and queueing its analysis."""

from contextlib import closing
from pathlib import PurePath

from django.core.files import File
from django.db import transaction

from ml.formats.layouts import Layout
from ml.tagging.verbatim import seems_verbatim
from webapp.analysis.models import Job
from webapp.analysis.preview import disfluency_shown
from webapp.jobs import lifecycle
from webapp.jobs.models import Status
from webapp.patients.models import Patient
from webapp.patients.services import save_patient
from webapp.recordings.forms import SampleForm
from webapp.recordings.models import Sample
from webapp.recordings.services import storing


def retry(sample: Sample) -> None:
    if sample.original:
        lifecycle.restart(sample.job)


@transaction.atomic
def cancel_analysis(sample: Sample) -> None:
    """A sample that was being analysed again goes back to the draft that it had."""
    lifecycle.cancel(sample.job)
    Job.objects.filter(sample=sample, status=Status.CANCELLED).exclude(draft=None).update(
        status=Status.DONE
    )


def add_sample(sample: Sample, content: File) -> Sample:
    """Keep the original, and queue its analysis."""
    with storing(sample, content):
        queue(sample)
    return sample


class _RepeatedFileError(Exception):
    """Leaves `storing`, which then removes the second copy."""


def add_from_form(sample: Sample, form: SampleForm) -> Sample | None:
    """None if the form is refused, and it then says why.

    A patient who is not yet saved takes the file's name, and is saved only with the sample.
    """
    with closing(form):
        return _add(sample, form)


def _add(sample: Sample, form: SampleForm) -> Sample | None:
    if not form.is_valid():
        return None
    form.describe(sample)
    # Only its text is kept, which could not later be told from typed text.
    if form.companion and form.companion.dialogue.layout is Layout.WORD and sample.verbatim is None:
        shown = disfluency_shown(form.companion, sample.patient_code, sample.session.patient.clinic)
        sample.verbatim = seems_verbatim(shown, Layout.WORD)
    try:
        with storing(sample, form.content):
            if not form.is_still_valid():
                raise _RepeatedFileError
            if sample.session.patient._state.adding:
                _save_owner(sample)
            queue(sample)
    except _RepeatedFileError:
        return None
    return sample


def _save_owner(sample: Sample) -> None:
    patient = sample.session.patient
    longest = Patient._meta.get_field("name").max_length
    patient.name = PurePath(sample.original_name).stem.strip()[:longest] or "Unnamed"
    save_patient(patient)
    sample.session.save()


def queue(sample: Sample) -> None:
    sample.save()
    lifecycle.start(Job(sample=sample))
