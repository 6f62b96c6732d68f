"""CSV that a spreadsheet opens as it stands: a row an event, or a row of measures."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ml.counting.breakdown import Breakdown
from ml.measures import Measures
from ml.types import Analysis, Kind

Cell = str | int | float | None

# For what is unknown or was not measured. R and pandas read it as missing.
MISSING = "NA"
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_EVENT_COLUMNS = (
    "kind", "class", "counted", "word", "word_index", "units", "start_ms", "end_ms",
    "confidence", "judgement", "tension", "behaviours",
)  # fmt: skip
_MEASURES = (
    "words", "syllables", "stutter_like", "typical", "stuttered_syllables", "percent_ss",
    "percent_ss_low", "percent_ss_high", "mean_repetition_units", "weighted_sld",
    "syllables_per_minute", "longest_three_ms", "count_word_repetitions",
)  # fmt: skip
_DRAFT_INTERVAL = ("percent_ss_draft_low", "percent_ss_draft_high")
MEASURE_COLUMNS = (*_MEASURES, *(kind.value for kind in Kind), *_DRAFT_INTERVAL)


def write_csv(columns: Sequence[str], rows: Iterable[Mapping[str, Cell]]) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def stream_csv(
    columns: Sequence[str], batches: Iterable[Iterable[Mapping[str, Cell]]]
) -> Iterator[bytes]:
    """The same file, a batch of rows at a time."""
    header = write_csv(columns, [])
    yield header
    for rows in batches:
        yield write_csv(columns, rows).removeprefix(header)


def _cell(value: Cell) -> str | int | float:
    if value is None:
        return MISSING
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, str):
        # A spreadsheet set up for semicolons would begin a new cell after one.
        parts = value.split(";")
        return ";".join("'" * part.lstrip().startswith(_FORMULA_STARTS) + part for part in parts)
    return round(value, 3)


def measures_row(measures: Measures) -> dict[str, Cell]:
    """A kind that nobody looked for has no count, even if some were marked."""
    low, high = measures.percent_ss_interval or (None, None)
    counts = {
        kind.value: measures.counts[kind] if kind in measures.measured_kinds else None
        for kind in Kind
    }
    named = {name: getattr(measures, name, None) for name in _MEASURES}
    drafted = dict(
        zip(_DRAFT_INTERVAL, measures.percent_ss_draft_interval or (None, None), strict=True)
    )
    return {**named, **counts, **drafted, "percent_ss_low": low, "percent_ss_high": high}


def events_csv(analysis: Analysis, breakdown: Breakdown, shared: Mapping[str, Cell]) -> bytes:
    """`shared` gives the first columns, which are the same on every row."""
    rows = [
        {
            **shared,
            "kind": event.kind.value,
            "class": breakdown.classes[event].value,
            "counted": event in breakdown.counted,
            "word": None if event.word is None else analysis.words[event.word].text,
            "word_index": event.word,
            "units": event.units,
            "start_ms": event.span.start_ms if event.span else None,
            "end_ms": event.span.end_ms if event.span else None,
            "confidence": event.confidence,
            "judgement": event.judgement or "",
            "tension": event.tension,
            "behaviours": " ".join(event.behaviours),
        }
        for event in analysis.events
    ]
    return write_csv([*shared, *_EVENT_COLUMNS], rows)
