"""A sample as a data file. The page and the command line both write theirs here."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ml.counting.message import last_productions
from ml.counting.voices import patient_only
from ml.formats import spreadsheet
from ml.formats.analysis_json import to_dict
from ml.formats.chat_writer import write_chat
from ml.formats.textgrid import write_textgrid
from ml.measures import measure
from ml.types import UNINTELLIGIBLE, Analysis, Speaker


@dataclass(frozen=True, slots=True)
class Export:
    analysis: Analysis
    # The file's name without its suffix.
    stem: str
    count_word_repetitions: bool = True
    # Such as "signed, version 2".
    status: str = "draft"


def without_left_out(analysis: Analysis) -> Analysis:
    """A stretch may be left out for what it says, so its words keep only their places."""
    words = tuple(replace(w, text=UNINTELLIGIBLE) if w.left_out else w for w in analysis.words)
    # An event on an earlier production is counted on the last, which may not be the patient's.
    lost = {
        at
        for at, last in last_productions(patient_only(analysis)).items()
        if words[last].speaker is Speaker.OTHER
    }
    events = tuple(event for event in analysis.events if event.word not in lost)
    return patient_only(replace(analysis, words=words, events=events))


def textgrid_bytes(analysis: Analysis) -> bytes:
    with TemporaryDirectory() as folder:
        write_textgrid(analysis, path := Path(folder, "labels"))
        return path.read_bytes()


def _json(export: Export) -> bytes:
    data = to_dict(export.analysis, count_word_repetitions=export.count_word_repetitions)
    return (
        f"{json.dumps({**data, 'status': export.status}, indent=1, ensure_ascii=False)}\n".encode()
    )


def _chat(export: Export) -> bytes:
    return write_chat(without_left_out(export.analysis), export.stem, export.status).encode()


def _events(export: Export) -> bytes:
    shared = {"sample": export.stem, "status": export.status}
    return spreadsheet.events_csv(without_left_out(export.analysis), shared)


def _measures(export: Export) -> bytes:
    measures = measure(export.analysis, count_word_repetitions=export.count_word_repetitions)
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
