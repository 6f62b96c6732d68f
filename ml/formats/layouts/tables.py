"""A row for each turn: Word's tables, ELAN's export, Whisper's TSV and spreadsheets' rows."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ml.formats.layouts.clocks import TIME, times_in
from ml.formats.layouts.dialogue import Dialogue, Layout
from ml.formats.layouts.elan import Annotation, dialogue_of_tiers, in_time_order
from ml.formats.layouts.labels import is_titled
from ml.formats.layouts.lines import dialogue_of
from ml.formats.layouts.rows import SENTENCE_ENDS, Row
from ml.formats.speakers import has_role, is_heading, spellings_of
from ml.types import InputError, Turn

_SPEAKER = re.compile(r"speaker(?: name| id)?|who|name|participant|talker|tier|role|person")
_TEXT = re.compile(
    r"text|utterances?|transcript(?:ion)?|speech|words|content|dialog(?:ue)?|annotation|said"
    r"|what (?:was|they) said|verbatim|response"
)
_START = re.compile(r"(?:start|begin|from|onset|in|time(?: ?(?:stamp|code|span))?)\b.*")
_END = re.compile(r"(?:end|stop|to|offset|out)\b.*")
_TIME = re.compile(TIME)
_NUMBER = re.compile(r"\d{1,9}(?:[.,]\d{1,15})?(?:[eE][-+]\d\d?)?")
_RULE = re.compile(r"[-:| ]+")
# A spreadsheet puts quotes around a cell that has several lines.
_QUOTED_CELL = re.compile(r'(?<![^\n\t,;])"(?:[^"\t]|"")*+"(?![^\n\t,;])')
_MOST_COLUMNS = 30
# A word takes under a second, so figures that allow it more than this are in milliseconds.
_MOST_SECONDS_A_WORD = 20
# A heading row comes within this many lines, after any title.
_MOST_TITLE_LINES = 20

Cells = list[str]


@dataclass(frozen=True, slots=True)
class _Columns:
    text: int
    names: list[int]
    start: int | None
    end: int | None


def read_table(lines: Sequence[str]) -> Dialogue | None:
    lines = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), "\n".join(lines)).split("\n")
    filled = [line.strip(" ") for line in lines if line.strip() and not _RULE.fullmatch(line)]
    for delimiter in "\t|,;":
        for at, line in enumerate(filled[:_MOST_TITLE_LINES]):
            headings = [cell.lower().replace("_", " ") for cell in _cells(line, delimiter)]
            if _is_heading_row(headings, delimiter):
                rows = [_cells(line, delimiter) for line in filled[at + 1 :]]
                return _read_headed(rows, _cells(line, delimiter), headings, filled[:at])
    filled = [line.removeprefix("•\t") for line in filled]  # a list, as Word copies it
    for delimiter in "\t|":
        places = [at for at, line in enumerate(filled) if delimiter in line.strip()]
        if len(places) > 1 and len(places) == places[-1] - places[0] + 1:
            rows = [_cells(filled[at], delimiter) for at in places]
            around = [*filled[: places[0]], *filled[places[-1] + 1 :]]
            columns = _guessed_columns(rows)
            # Lines such as "Child:<tab>we go" may be followed by more speech.
            if columns and not (around and len(rows[0]) == 2):
                return _dialogue(rows, columns, around)
    return None


def _cells(line: str, delimiter: str) -> Cells:
    if delimiter == "|":
        line = line.removeprefix("|").removesuffix("|")
    cells = line.split(delimiter, _MOST_COLUMNS)
    if '"' in line and delimiter in ",;" and len(line) < csv.field_size_limit():
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip(' "').strip() for cell in cells[:_MOST_COLUMNS]]


def _is_heading_row(headings: Cells, delimiter: str) -> bool:
    named = [heading for heading in headings if heading]
    if (
        delimiter in "\t|"
        and sum(map(_is_role_heading, named)) > 1
        and len(set(named)) == len(named)
    ):
        return not any(_TIME.fullmatch(cell) or _NUMBER.fullmatch(cell) for cell in named) and all(
            _is_role_heading(cell) or _START.fullmatch(cell) or is_heading(cell) for cell in named
        )
    has_text = any(map(_TEXT.fullmatch, named))
    is_short = all(len(cell.split()) <= 4 for cell in named)
    others = any(_SPEAKER.fullmatch(c) or _START.fullmatch(c) or c in ("#", "no.") for c in named)
    return has_text and is_short and others


def _is_role_heading(heading: str) -> bool:
    return has_role(heading) and len(heading.split()) <= 2 and heading[-1].isalnum()


def _read_headed(rows: list[Cells], written: Cells, headings: Cells, title: list[str]) -> Dialogue:
    def headed(pattern: re.Pattern[str]) -> list[int]:
        return [at for at, heading in enumerate(headings) if pattern.fullmatch(heading)]

    start, end = (next(iter(headed(pattern)), None) for pattern in (_START, _END))
    rows = [row for row in rows if row != written]  # again at the top of each page
    if not (texts := headed(_TEXT)):  # a column for each speaker
        people = [at for at, heading in enumerate(headings) if heading and has_role(heading)]
        rows = [[written[at], _cell(row, at), _cell(row, start)] for row in rows for at in people]
        return _dialogue(rows, _Columns(1, [0], 2, None), title)
    if len(texts) > 1:
        raise _unclear()
    footer = []
    while rows and len(rows[-1]) == 1 and len(headings) > 1:
        footer.append(rows.pop()[0])
    if any(len(row) <= texts[0] and not _is_label_alone(row) for row in rows):
        raise _unclear()
    if any(any(row[len(headings) :]) for row in rows):
        raise _unclear()
    columns = _Columns(texts[0], headed(_SPEAKER), start, end)
    return _dialogue(rows, columns, [*title, *reversed(footer)])


def _is_label_alone(row: Cells) -> bool:
    return all(not c or is_titled(c) or _TIME.fullmatch(c) or _NUMBER.fullmatch(c) for c in row)


def _guessed_columns(rows: Sequence[Cells]) -> _Columns | None:
    """With no headings: names recur, times are figures, and what is left is the speech."""
    clocks, numbers, names, texts = [], [], [], []
    for at in range(max(map(len, rows))):
        cells = [cell for row in rows if (cell := _cell(row, at))]
        uses = Counter(cells)
        if not cells:
            continue
        if all(map(_TIME.fullmatch, uses)):
            clocks.append(at)
        elif all(_NUMBER.fullmatch(cell.rstrip(".")) for cell in uses):
            numbers.append(at)
        elif all(_could_be_name(cell, uses[cell]) for cell in uses):
            names.append(at)
        else:
            texts.append(at)
    if not texts and len(names) > 1:
        texts = [names.pop()]
    if len(texts) > 1 and (clocks or numbers or names):
        raise _unclear()
    if len(texts) != 1:
        return None
    # One column of plain figures counts the rows.
    times = clocks or (numbers[-3:] if len(numbers) > 1 else [])
    ranges = [
        (start, end)
        for start, end in pairwise(times)
        if all((_ms(_cell(row, start)) or 0) <= (_ms(_cell(row, end)) or 0) for row in rows)
    ]
    start, end = ranges[0] if ranges else (clocks[0] if clocks else None, None)
    return _Columns(texts[0], [at for at in names if at < texts[0]] or names[:1], start, end)


def _could_be_name(cell: str, uses: int) -> bool:
    name = cell.rstrip(":")
    is_code = re.fullmatch(r"[\w@.-]*[@_\d][\w@.-]*", name[:80]) or len(name) == 1
    is_sentence = name.endswith(SENTENCE_ENDS) or len(name.split()) > 8
    return not is_sentence and bool(is_titled(name) or has_role(name) or is_code or uses > 1)


def _dialogue(rows: Sequence[Cells], columns: _Columns, around: Sequence[str]) -> Dialogue:
    unit_ms = _unit_ms(rows, columns)
    timed = [(row, *_times(row, columns, unit_ms)) for row in rows if _cell(row, columns.text)]
    names = [_cell(row, next(iter(columns.names), None)).rstrip(": ") for row, _, _ in timed]
    if not any(names):  # they may open the speech itself
        lines = [Row(row[columns.text], None, start, end) for row, start, end in timed]
        dialogue = dialogue_of(lines, Layout.TABLE)
        return replace(dialogue, left_out=(*around, *dialogue.left_out))
    spelling = spellings_of([name for name in names if name])
    turns, left_out, speaker = [], list(around), None
    for name, (row, start, end) in zip(names, timed, strict=True):
        if is_heading(name):
            left_out.append(f"{name}: {row[columns.text]}")
            continue
        speaker = spelling.get(name, speaker)
        turns.append((row, Turn(speaker, row[columns.text], start, end)))
    if len(columns.names) > 1:
        tiers = [
            Annotation(turn.speaker or "", replace(turn, speaker=_cell(row, columns.names[1])))
            for row, turn in turns
        ]
        return dialogue_of_tiers(tiers)
    is_typed = columns.start is None and all(len(row) == 2 and row[0][-1:] == ":" for row in rows)
    ordered = in_time_order([turn for _, turn in turns])
    return Dialogue(Layout.TYPED if is_typed else Layout.TABLE, ordered, tuple(left_out))


def _unit_ms(rows: Sequence[Cells], columns: _Columns) -> int:
    """Of times that are plain figures."""
    cells = (_cell(row, at) for row in rows for at in (columns.start, columns.end))
    figures = [_figure(cell) for cell in cells if _NUMBER.fullmatch(cell)] or [0]
    words = sum(len(_cell(row, columns.text).split()) for row in rows)
    return 1 if max(figures) - min(figures) > _MOST_SECONDS_A_WORD * words else 1000


def _times(row: Cells, columns: _Columns, unit_ms: int) -> tuple[int | None, int | None]:
    start = _cell(row, columns.start)
    if (time := _TIME.fullmatch(start)) and time["end"]:
        return times_in(time)
    return _ms(start, unit_ms), _ms(_cell(row, columns.end), unit_ms)


def _ms(cell: str, unit_ms: int = 1000) -> int | None:
    if time := _TIME.fullmatch(cell):
        return times_in(time)[0]
    return round(unit_ms * min(_figure(cell), 1e9)) if _NUMBER.fullmatch(cell) else None


def _figure(cell: str) -> float:
    return float(cell.replace(",", "."))


def _cell(row: Cells, at: int | None) -> str:
    return row[at] if at is not None and at < len(row) else ""


def _unclear() -> InputError:
    return InputError(
        "This is a table, but it is not clear which column holds the speech. Give it the "
        "headings Speaker and Text, with a row for each turn."
    )
