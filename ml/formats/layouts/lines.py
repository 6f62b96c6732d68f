"""Text in lines: typed dialogue, and the plain exports of Otter, Teams, Word and others."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from ml.formats.layouts.clocks import CLOCK, TIME, times_in
from ml.formats.layouts.dialogue import Dialogue, Layout
from ml.formats.layouts.labels import is_titled, label, may_be_name
from ml.formats.layouts.rows import SENTENCE_ENDS, Row
from ml.formats.speakers import (
    bare_name,
    has_role,
    is_heading,
    is_helper,
    is_numbered_speaker,
    spellings_of,
)
from ml.text.word_classes import BE, SUBJECTS
from ml.types import Turn

_LIST_NUMBER = re.compile(
    r"^(?:[(\[]?\d{1,3}[.)\]]\s+|[•·▪]\s+|\d{1,5}\s{1,2}(?=[A-Z][\w ]{0,24}:))"
)
_SECONDS = re.compile(r"^\[(\d{1,5}\.\d{1,3}) ?(?:--?>|[-–,]) ?(\d{1,5}\.\d{1,3})\]")
_LEADING_TIME = re.compile(
    rf"(?P<code>TC\s{{1,2}})?#{{0,4}} ?\*{{0,2}} ?{TIME}\*{{0,2}}(?:[-–:|\s]+|$|(?<=\]))"
)
_STAMP = re.compile(rf"\[{CLOCK}\]|\(\d\d:{CLOCK}\)|#{CLOCK}-\d#|(?<=inaudible) {CLOCK}")
# What Teams writes for screen readers, which is copied with its transcript.
_SPOKEN_TIME = re.compile(
    r"(?:(\d\d?) hours? )?(\d\d?) minutes?(?: (\d\d?) seconds?)?(?P<clock> ?\d[\d:]{3,7})?$"
)
# YouTube's, which follows the time or has a line of its own.
_TIME_IN_WORDS = re.compile(
    r"^(\d\d?(?::\d\d){1,2}) ?\n?((?:\d\d? (?:hour|minute|second)s?(?:,? (?=\d\d? [ms]))?){1,3})",
    re.MULTILINE,
)
_FOOTER = re.compile(
    r"\W{0,8}(?:(?:transcript|captions|subtitles|generated|created|powered|exported|downloaded)"
    r"(?: \w+)? (?:by|with|using|from) .{0,60}(?:https?:|www\.|\w\.(?:ai|com|org|io)\b).{0,200}"
    r"|transcri(?:bed|pt|ption) (?:by|with|using) .*|(?:https?://|www\.)\S+|(?:©|copyright ).*"
    r"|page \d+(?: of \d+)?|end of (?:the )?(?:transcript|recording|sample|audio)"
    r"|(?:meeting|transcription) ended after .*|.{0,80} (?:started|stopped) transcription"
    r"|[^:]{0,80} (?:joined|left) the meeting|this (?:editable )?transcript (?:was|has been) .*"
    r"|ai-generated content .*|audio file|transcript|user avatar|file:/\S+"
    r"|[^:]{1,100}\.(?:m4a|mp[34]|wav|mov))\W{0,3}",
    re.IGNORECASE,
)
_HEADING = re.compile(r"[#* ]{0,4}([\w'% ]{1,30}?)\*{0,2} ?(?::|=(?= ?\d))")
# No stutter is typed in it, and nothing ends it.
_TITLE = re.compile(r"[#* ]{0,4}((?:[A-Z][\w']*)(?:(?: | - |, )[\w'/&]+){0,6})\*{0,2}")
_TASK = re.compile(
    r"\b(?:sample|transcript|assessment|session|conversation|reading|monologue|description"
    r"|narrative|retell|task|interview)\b",
    re.IGNORECASE,
)
_INNER_LABEL = re.compile(r"(?<=[.?!])\s{1,2}(?=([^\W\d_][\w'-]{0,24}(?: \w{1,24})?):\s?)")
_FEWEST_TURNS_TO_TELL = 3


def read_lines(lines: Sequence[str]) -> Dialogue:
    return dialogue_of(list(_rows(lines)), Layout.TYPED)


def dialogue_of(rows: list[Row], layout: Layout) -> Dialogue:
    rows, left_out, unsure = _without_front_and_back_matter(rows)
    label(rows)
    _take_times_after_names(rows)
    spelling = spellings_of([row.name for row in rows if row.name])
    for row in rows:
        row.name = spelling[row.name] if row.name else None
    rows = _without_row_numbers(rows)
    rows, titles = _without_titles(rows) if layout is Layout.TYPED else (rows, [])
    left_out += titles
    if layout is Layout.TYPED and not _is_export(rows):
        # In double-spaced text a blank line tells nothing.
        end = _footer_place(rows) if sum(row.follows_blank for row in rows) == 1 else len(rows)
        footer = tuple(row.text for row in rows[end:])
        turns = tuple(_typed_turns(rows[:end]))
        return Dialogue(layout, turns, (*left_out, *footer), doubtful=(*unsure, *titles, *footer))

    rows = _without_badges(rows)
    # Whatever stands before the first name or time is the export's title.
    opening = next((at for at, row in enumerate(rows) if row.name or row.is_timed), 0)
    title, rows = [row.text for row in rows[:opening]], rows[opening:]
    end = _footer_place(rows)
    footer = tuple(row.text for row in rows[end:])
    return Dialogue(
        Layout.EXPORT if layout is Layout.TYPED else layout,
        tuple(_export_turns(rows[:end])),
        (*title, *left_out, *footer),
        doubtful=(*unsure, *titles, *footer),
    )


def _rows(lines: Sequence[str]) -> Iterator[Row]:
    lines = _TIME_IN_WORDS.sub(_time_alone, "\n".join(lines)).split("\n")
    tidy = [_LIST_NUMBER.sub("", re.sub(r"\s\s+", "  ", line.strip())) for line in lines]
    whole_lines = set(tidy)
    tidy = [_with_clock(line, whole_lines) if " minute" in line else line for line in tidy]
    tidy = [_SECONDS.sub(r"[\1s - \2s]", line) for line in tidy]
    has_times = sum(_LEADING_TIME.match(line) is not None for line in tidy) > 1
    inner = Counter(name for line in tidy for name in _INNER_LABEL.findall(line))
    opening = {line.partition(":")[0] for line in tidy}
    names = {n for n in inner if is_titled(n) and (inner[n] > 1 or n in opening)}
    names |= {n for n in inner if has_role(n) or is_numbered_speaker(n)}
    last, follows_blank = Row(), False
    for line, following in zip(tidy, [*tidy[1:], ""], strict=True):
        if line and not (line.isdigit() and "-->" in following):
            row = Row(line, follows_blank=follows_blank)
            # "3:30 is when we left" opens with no time stamp.
            time = _LEADING_TIME.match(line)
            if time and (has_times or time["end"] or not re.match(r"\d:\d\d \w", line)):
                row = Row(line[time.end() :], None, *times_in(time), follows_blank)
            if time and time["code"]:  # ELAN puts a turn's times on the line after it
                last.start_ms, last.end_ms = times_in(time)
                continue
            row.text, *others = _split_at(row.text, names)
            yield (last := row)
            yield from map(Row, others)
        follows_blank = not line


def _time_alone(found: re.Match[str]) -> str:
    """Any other length of time after a stamp was said."""
    stamp, words = ([n for n in map(int, re.findall(r"\d+", each)) if n] for each in found.groups())
    return f"{found[1]} " if stamp == words else found[0]


def _with_clock(line: str, whole_lines: set[str]) -> str:
    time = _SPOKEN_TIME.search(line)
    name = line[: time.start()].strip() if time else ""
    is_name = not name or is_titled(name) or name in whole_lines
    if not time or not (time["clock"] or time[3]) or not is_name:
        return line
    return f"{name}  {time[1] or 0}:{time[2]}:{time[3] or 0}".strip()


def _split_at(text: str, names: set[str]) -> list[str]:
    cuts = [found.end() for found in _INNER_LABEL.finditer(text) if found[1] in names]
    return [text[a:b].strip() for a, b in zip([0, *cuts], [*cuts, len(text)], strict=True)]


def _without_front_and_back_matter(rows: list[Row]) -> tuple[list[Row], list[str], list[str]]:
    """The rows kept, the lines left out, and those of them that may be the patient's first."""
    kept, left_out = [], []
    unsure: list[str] = []
    headings = [_HEADING.match(row.text) for row in rows]
    has_headings = any(found and is_heading(found[1]) for found in headings[:12])
    has_begun = False
    for row, heading in zip(rows, headings, strict=True):
        rest = row.text[heading.end() :].strip("* \t") if heading else ""
        # Among headings, "Client: Sam Lee" says who they are.
        is_who = has_headings and not has_begun and is_titled(rest) and rest[-1] not in ".?!"
        if _FOOTER.fullmatch(row.text) or (heading and (is_heading(heading[1]) or is_who)):
            left_out.append(row.text)
            if heading and not (has_begun or is_helper(heading[1])):
                unsure = [] if is_heading(heading[1]) else [*unsure, row.text]
            row.text = ""
        has_begun = has_begun or bool(heading and row.text)
        if row.text or row.is_timed or row.name:
            kept.append(row)
    return kept, left_out, unsure


def _take_times_after_names(rows: Sequence[Row]) -> None:
    """As in "Ann: 0:03 hi", if most turns are so. Any other stamp in a line is dropped."""
    named = [(row, _LEADING_TIME.match(row.text)) for row in rows if row.name and row.text]
    if 2 * sum(time is not None for _, time in named) > max(len(named), 2):
        for row, time in named:
            if time:
                row.text, (row.start_ms, row.end_ms) = row.text[time.end() :], times_in(time)
    for row in rows:
        row.text = _STAMP.sub("", row.text).strip()


def _without_row_numbers(rows: list[Row]) -> list[Row]:
    """A table that was pasted a cell to a line has a figure above every name."""
    above = {at - 1 for at, row in enumerate(rows) if row.name}
    if len(above) > 1 and all(at >= 0 and rows[at].text.isdigit() for at in above):
        return [row for at, row in enumerate(rows) if at not in above or row.name or row.is_timed]
    return rows


def _without_titles(rows: Sequence[Row]) -> tuple[list[Row], list[str]]:
    """Such as "Picture description", on a line of its own above the speech."""
    said = [row.text for row in rows if row.text]
    has_sentences = 2 * sum(text.endswith(SENTENCE_ENDS) for text in said) >= len(said)
    kept: list[Row] = []
    titles = []
    for row, following in zip_longest(rows, rows[1:]):
        if following and _may_be_title(row):
            signs = (
                has_sentences and (not kept or kept[-1].text.endswith(SENTENCE_ENDS)),
                row.text[0] == "#" or _TASK.search(row.text),
                row.follows_blank and following.name,
            )
            if sum(map(bool, signs)) > 1:
                titles.append(row.text)
                continue
        kept.append(row)
    return kept, titles


def _may_be_title(row: Row) -> bool:
    title = None if row.name or row.is_timed else _TITLE.fullmatch(row.text)
    words = title[1].lower().split() if title else []
    is_said = len(set(words)) < len(words) or not (SUBJECTS | BE).isdisjoint(words)
    return bool(words) and may_be_name(words[0]) and not is_said


def _is_export(rows: Sequence[Row]) -> bool:
    return any(row.is_timed or (row.name and is_numbered_speaker(row.name)) for row in rows)


def _typed_turns(rows: Sequence[Row]) -> Iterator[Turn]:
    speaker, is_labelled = None, False
    for row in rows:
        speaker, is_labelled = row.name or speaker, is_labelled or bool(row.name)
        if row.text:
            yield Turn(speaker, row.text, is_labelled=is_labelled)
            is_labelled = False


def _without_badges(rows: Sequence[Row]) -> list[Row]:
    """Teams shows initials and a name above each heading, and they are copied with it."""
    kept, coming = [], ""
    for row in reversed(rows):
        initials = {word[0] for word in re.findall(r"\w+", coming.upper())}
        is_initials = 0 < len(row.text) <= 2 and set(row.text) <= initials
        is_name = row.text and bare_name(row.text) == bare_name(coming)
        if row.name or row.is_timed or not (is_initials or is_name):
            kept.append(row)
            coming = row.name or ("" if row.text else coming)
    return kept[::-1]


def _footer_place(rows: Sequence[Row]) -> int:
    """Where every turn is one paragraph, a further one at the end is no part of the last."""
    loose = [
        at
        for at, row in enumerate(rows)
        if at and row.follows_blank and rows[at - 1].text and not (row.name or row.is_timed)
    ]
    opening = [at for at, row in enumerate(rows) if row.name or row.is_timed]
    is_footer = len(opening) >= _FEWEST_TURNS_TO_TELL and loose and loose[0] > opening[-1]
    return loose[0] if is_footer else len(rows)


def _export_turns(rows: Sequence[Row]) -> Iterator[Turn]:
    turn = Turn(None)
    said: list[str] = []
    for row in [*rows, Row(start_ms=0)]:
        if said and (row.name or row.is_timed):
            yield replace(turn, text="\n".join(said))
            turn, said = Turn(turn.speaker), []
        if row.is_timed:
            turn = replace(turn, start_ms=row.start_ms, end_ms=row.end_ms)
        if row.name:
            turn = replace(turn, speaker=row.name)
        said += [row.text] if row.text else []
