"""One table of the files that a member added on one day, with a row for each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ml.formats.chat_person import Person, person_in
from ml.formats.layouts import Layout
from ml.formats.spreadsheet import MEASURE_COLUMNS, Cell, measures_row, stream_csv
from ml.formats.transcript import normalised, open_transcript
from ml.types import InputError
from webapp.accounts.models import User
from webapp.core.files import local_path
from webapp.jobs.models import Status
from webapp.recordings.models import Sample
from webapp.review.result import result_of

COLUMNS = (
    "file", "patient", "task", "status", *MEASURE_COLUMNS,
    "warnings", "age", "age_months", "sex", "group", "error",
)  # fmt: skip


def table_csv(samples: Sequence[Sample], viewer: User) -> Iterator[bytes]:
    return stream_csv(COLUMNS, ([_row(sample, viewer)] for sample in samples))


def _row(sample: Sample, viewer: User) -> dict[str, Cell]:
    """With no result every figure is missing, and none is 0."""
    row: dict[str, Cell] = {
        "file": sample.title,
        "patient": sample.session.patient.name,
        "task": sample.task,
    }
    if (result := result_of(sample, viewer)) is None:
        status = "withheld" if sample.job.status == Status.DONE else sample.job.status
        return row | {"status": status, "error": sample.job.failure}
    person = _person(sample)
    return row | {
        **measures_row(result.measures),
        "status": "signed" if result.is_signed else "draft",
        "warnings": " ".join(result.open_warning_codes),
        "age": person.age,
        "age_months": person.age_months,
        "sex": person.sex,
        "group": person.group,
    }


def _person(sample: Sample) -> Person:
    """As a CHAT file's own headers give them."""
    if not sample.is_recording:
        with suppress(InputError, FileNotFoundError), local_path(sample.original) as path:
            transcript = open_transcript(path)
            if transcript.dialogue.layout is Layout.CHAT:
                return person_in(normalised(transcript.text), sample.patient_code or None)
    return Person()
