"""A sample as a data file. The page and the command line both write theirs here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic_core import to_json

from ml.counting.breakdown import Breakdown, break_down
from ml.counting.message import last_productions
from ml.counting.voices import patient_only
from ml.formats import spreadsheet
from ml.formats.analysis_json import to_dict
from ml.formats.chat_writer import write_chat
from ml.formats.textgrid import write_textgrid
from ml.measures import Measures, measure
from ml.types import UNINTELLIGIBLE, Analysis, Speaker


@dataclass(frozen=True, slots=True)
class Export:
    analysis: Analysis
    # The file's name without its suffix.
    stem: str
    # Such as "signed, version 2".
    status: str = "draft"
    # What the result's page shows. Without them the analysis is counted afresh.
    measures: Measures | None = None
    breakdown: Breakdown | None = None


def without_left_out(analysis: Analysis) -> Analysis:
    words = _masked(analysis).words
    # An event on an earlier production is counted on the last, which may not be the patient's.
    lost = {
        at
        for at, last in last_productions(patient_only(analysis)).items()
        if words[last].speaker is Speaker.OTHER
    }
    events = tuple(event for event in analysis.events if event.word not in lost)
    return patient_only(replace(analysis, words=words, events=events))


def _masked(analysis: Analysis) -> Analysis:
    """A stretch may be left out for what it says, so its words keep only their places."""
    words = tuple(replace(w, text=UNINTELLIGIBLE) if w.left_out else w for w in analysis.words)
    return replace(analysis, words=words)


def textgrid_bytes(analysis: Analysis) -> bytes:
    with TemporaryDirectory() as folder:
        write_textgrid(analysis, path := Path(folder, "labels"))
        return path.read_bytes()


def _json(export: Export) -> bytes:
    data = to_dict(_masked(export.analysis), measures=export.measures or measure(export.analysis))
    # The standard library indents in Python, which takes as long as counting a transcript.
    return to_json({**data, "status": export.status}, indent=1) + b"\n"


def _chat(export: Export) -> bytes:
    return write_chat(without_left_out(export.analysis), export.stem, export.status).encode()


def _events(export: Export) -> bytes:
    shared = {"sample": export.stem, "status": export.status}
    breakdown = export.breakdown or break_down(export.analysis)
    return spreadsheet.events_csv(without_left_out(export.analysis), breakdown, shared)


def _measures(export: Export) -> bytes:
    measures = export.measures or measure(export.analysis)
    row = {"sample": export.stem, "status": export.status, **spreadsheet.measures_row(measures)}
    return spreadsheet.write_csv(["sample", "status", *spreadsheet.MEASURE_COLUMNS], [row])


def _textgrid(export: Export) -> bytes:
    return textgrid_bytes(without_left_out(export.analysis))


@dataclass(frozen=True, slots=True)
class Format:
    suffix: str
    media_type: str
    # Raises InputError for a sample that the format cannot hold.
    write: Callable[[Export], bytes]


FORMATS = {
    "json": Format(".json", "application/json", _json),
    "cha": Format(".cha", "text/plain; charset=utf-8", _chat),
    "csv": Format(".csv", "text/csv; charset=utf-8", _events),
    "measures": Format(".measures.csv", "text/csv; charset=utf-8", _measures),
    "textgrid": Format(".TextGrid", "text/plain; charset=utf-8", _textgrid),
}
