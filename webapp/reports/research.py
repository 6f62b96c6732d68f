"""A clinic's measures with no name, date, record number, clinician or free text."""

from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from ml.formats.spreadsheet import MEASURE_COLUMNS, Cell, measures_row, stream_csv
from webapp.accounts.models import User
from webapp.assessment.versions import levels_of
from webapp.core.models import Record
from webapp.core.people import batches
from webapp.patients.models import Patient
from webapp.recordings.models import Sample
from webapp.review.result import result_of
from webapp.review.status import listed

COLUMNS = (
    "patient", "session", "day", "age_months", "language_count", "task", "source", "status",
    "level", *MEASURE_COLUMNS,
)  # fmt: skip
# So few people are older that an age could single one out.
OLDEST_MONTHS = 90 * 12
# Samples read at a time. A large clinic's at once would pass SQLite's limit on parameters.
BATCH = 2000
# Their rows are sent together, so that a proxy does not give up on a large clinic's export.
PATIENTS_AT_A_TIME = 50


def pseudonym(record: Record, purpose: str) -> str:
    """The same in every export for one purpose. Without the server's key it leads to no record."""
    return salted_hmac(f"hearken {purpose}", str(record.pk), algorithm="sha256").hexdigest()[:12]


def measures_csv(
    patients: QuerySet[Patient], viewer: User, *, with_drafts: bool
) -> Iterator[bytes]:
    def rows_of(some: list[Patient]) -> list[dict[str, Cell]]:
        rows = _rows(patients.filter(pk__in=[each.pk for each in some]), viewer, with_drafts)
        return sorted(rows, key=lambda row: str(row["patient"]))

    # In the clinic's own order, rows would give away the order of the names.
    by_code = sorted(patients, key=lambda patient: pseudonym(patient, "research"))
    return stream_csv(COLUMNS, map(rows_of, batches(by_code, PATIENTS_AT_A_TIME)))


def _rows(
    patients: QuerySet[Patient], viewer: User, with_drafts: bool
) -> Iterator[dict[str, Cell]]:
    samples = Sample.objects.filter(session__patient__in=patients)
    in_order = samples.order_by("session__date", "session__created_at", "created_at")
    sessions: dict[Patient, dict] = {}
    levels = levels_of(patients)
    for sample in listed(in_order).iterator(BATCH):
        result, session = result_of(sample, viewer), sample.session
        if result is None or not (result.is_signed or with_drafts):
            continue
        numbers = sessions.setdefault(session.patient, {})
        number = numbers.setdefault(session, len(numbers) + 1)
        assessed = levels.get((session.pk, str(sample.pk)))
        yield {
            "patient": pseudonym(session.patient, "research"),
            "session": number,
            "day": (session.date - next(iter(numbers)).date).days,
            "age_months": session.age_months and min(session.age_months, OLDEST_MONTHS),
            "language_count": len(session.patient.languages) or None,
            "task": sample.task,
            "source": sample.source,
            "status": "signed" if result.is_signed else "draft",
            "level": (result.sign_off and (result.sign_off.level or assessed)) or None,
            **measures_row(result.measures),
        }
