"""The one table of `hearken analyse --table`, with a row for each input."""

from collections.abc import Iterable

from ml.formats import spreadsheet
from ml.formats.chat_person import Person, person_in
from ml.formats.layouts import Layout
from ml.formats.transcript import Transcript, normalised
from ml.measures import measure
from ml.types import Analysis
from webapp.cli.journal import Row
from webapp.cli.sources import Source

COLUMNS = (
    "sample", "status", *spreadsheet.MEASURE_COLUMNS,
    "warnings", "age", "age_months", "sex", "group", "file", "error",
)  # fmt: skip


def failed_row(source: Source) -> Row:
    """Every figure is then missing, and none is 0."""
    return {"sample": source.name.as_posix(), "status": "failed", "file": str(source.path)}


def row_of(
    source: Source, analysis: Analysis, transcript: Transcript | None, patient: str | None
) -> Row:
    person = Person()
    if transcript and transcript.dialogue.layout is Layout.CHAT:
        person = person_in(normalised(transcript.text), patient)
    return {
        **failed_row(source),
        **spreadsheet.measures_row(measure(analysis)),
        "status": "draft",
        "warnings": " ".join(warning.code for warning in analysis.warnings),
        "age": person.age,
        "age_months": person.age_months,
        "sex": person.sex,
        "group": person.group,
        "error": "",
    }


def table_bytes(rows: Iterable[Row]) -> bytes:
    return spreadsheet.write_csv(COLUMNS, rows)
