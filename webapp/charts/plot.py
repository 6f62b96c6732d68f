"""Draws figures over time as an SVG that needs no style sheet, so a page and a PDF can share it.

It is written as text, since a tree of elements takes several times as long over a long history.
Whatever a caller gives in words goes through `_escaped`.
"""

import math
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, StrEnum, auto
from html import escape
from itertools import pairwise

from django.utils.dateformat import format as format_date

INK, MUTED, RULE, PAPER = "#1c2a30", "#54646b", "#dfe5e5", "#ffffff"
FONT_SIZE = 12
# An estimate that errs wide, since no font is at hand to measure with.
LETTER_WIDTH = 6.6
LEFT, RIGHT, TOP, HEIGHT = 36, 10, 28, 190
# The first and last marks stand this far inside the axis.
INSET = 26
# One day's marks are set this far apart, so that they do not hide each other.
DODGE = 10
KEY_LINE = 20
TICK_SPACING = 84


class Shape(StrEnum):
    CIRCLE = "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0z"
    SQUARE = "M-4.5-4.5h9v9h-9z"
    TRIANGLE = "M0-6L6 4.5H-6z"
    CROSS = "M-5-5L5 5M5-5L-5 5"


class Fill(Enum):
    SOLID = auto()
    HOLLOW = auto()
    DOTTED = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Mark:
    date: date
    value: float
    fill: Fill
    title: str
    interval: tuple[float, float] | None = None
    url: str = ""


# Each mark's x and y, as they are written.
Places = dict[Mark, tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Line:
    """Marks that may be joined, in order of date."""

    label: str
    colour: str
    shape: Shape
    marks: Sequence[Mark]
    is_joined: bool = True
    # Written beside each mark, where colour alone would tell it from another line.
    letter: str = ""
    is_small: bool = False


@dataclass(frozen=True, slots=True)
class Key:
    label: str
    colour: str = MUTED
    shape: Shape = Shape.CIRCLE
    fill: Fill = Fill.SOLID


@dataclass(frozen=True, slots=True)
class Frame:
    """Where a date and a value lie."""

    width: int
    first: date
    last: date
    bottom_value: float
    top_value: float

    def x(self, day: date) -> float:
        days = (self.last - self.first).days
        share = (day - self.first).days / days if days else 0.5
        return LEFT + INSET + share * (self.width - LEFT - RIGHT - 2 * INSET)

    def y(self, value: float) -> float:
        return TOP + HEIGHT * (self.top_value - value) / (self.top_value - self.bottom_value)


def plot(
    title: str,
    lines: Sequence[Line],
    keys: Sequence[Key],
    *,
    days: Sequence[date],
    flags: Sequence[date],
    footnotes: Sequence[str],
    span: tuple[float, float],
    is_span_fixed: bool = False,
    width: int,
) -> str:
    """The time axis covers `days`. Each of the `flags` gets a numbered upright line.

    The other axis covers `span` and, unless that is a scale's fixed range, up to a round figure.
    """
    marks = [mark for line in lines for mark in line.marks]
    lowest = span[0]
    highest = max(span[1], *(mark.interval[1] if mark.interval else mark.value for mark in marks))
    step = _round_step((highest - lowest) / 5)
    top = highest if is_span_fixed else step * math.ceil(highest / step)
    frame = Frame(width, min(days), max(days), lowest, top)
    places = _places(frame, marks)
    legend, height = _legend(width, keys, footnotes)
    role = "group" if any(mark.url for mark in marks) else "img"
    return "".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="{role}" aria-label="{_escaped(title)}" '
            f'font-family="Inter, sans-serif" font-size="{FONT_SIZE}" '
            f'width="{width}" height="{height}" viewBox="0 0 {width} {height}">',
            *_axes(frame, step),
            *_flags(frame, flags),
            *(stroke for line in lines for stroke in _strokes(frame, line, places)),
            *(_mark(line, mark, *places[mark]) for line in lines for mark in line.marks),
            *legend,
            "</svg>",
        ]
    )


def _escaped(text: str) -> str:
    if not text.isprintable():
        # XML has no way to write a control character.
        text = "".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cn"))
    return escape(text)


def _text(text: str, x: float, y: float, colour: str, anchor: str = "start") -> str:
    where = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {where} fill="{colour}">{_escaped(text)}</text>'


def _round_step(least: float) -> float:
    power = 10 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def _axes(frame: Frame, step: float) -> Iterator[str]:
    bottom, top = frame.bottom_value, frame.top_value
    between = (step * n for n in range(math.ceil(bottom / step), math.floor(top / step) + 1))
    # Both ends are always named, and a figure that would crowd one is left out.
    inner = [each for each in between if min(each - bottom, top - each) > 0.4 * step]
    for value in (bottom, *inner, top):
        y, colour = frame.y(value), MUTED if value == bottom else RULE
        yield f'<path d="M{LEFT} {y:.1f}H{frame.width - RIGHT}" stroke="{colour}"/>'
        yield _text(f"{value:g}", LEFT - 6, y + 4, MUTED, "end")
    foot = TOP + HEIGHT
    for day, label in _date_ticks(frame):
        x = frame.x(day)
        yield f'<path d="M{x:.1f} {foot}v4" stroke="{MUTED}"/>'
        yield _text(label, x, foot + 18, MUTED, "middle")


def _date_ticks(frame: Frame) -> list[tuple[date, str]]:
    room = max(2, (frame.width - LEFT - RIGHT) // TICK_SPACING)
    months = range(
        frame.first.year * 12 + frame.first.month - (frame.first.day == 1),
        frame.last.year * 12 + frame.last.month,
    )
    if len(months) >= 3:
        starts = [date(m // 12, m % 12 + 1, 1) for m in months[:: math.ceil(len(months) / room)]]
        return [(day, format_date(day, "M Y")) for day in starts]
    days = (frame.last - frame.first).days
    offsets = range(0, days + 1, max(1, math.ceil(days / (room - 1))))
    return [(day := frame.first + timedelta(n), format_date(day, "j M Y")) for n in offsets]


def _flags(frame: Frame, flags: Sequence[date]) -> Iterator[str]:
    label_x = 0.0
    for number, day in enumerate(flags, 1):
        x = frame.x(day)
        label_x = min(max(x, label_x + 18), frame.width - 9)
        yield (
            f'<path d="M{label_x:.1f} 18L{x:.1f} {TOP}v{HEIGHT}" fill="none" stroke="{MUTED}" '
            'stroke-dasharray="2 3"/>'
            f'<circle cx="{label_x:.1f}" cy="10" r="8.5" fill="{PAPER}" stroke="{MUTED}"/>'
            f'<text x="{label_x:.1f}" y="14" text-anchor="middle" font-size="11">{number}</text>'
        )


def _places(frame: Frame, marks: Sequence[Mark]) -> Places:
    by_day = defaultdict(list)
    for mark in marks:
        by_day[mark.date].append(mark)
    places = {}
    for day, same in by_day.items():
        apart = min(DODGE, 2 * INSET / len(same))
        first = frame.x(day) - apart * (len(same) - 1) / 2
        for number, mark in enumerate(same):
            places[mark] = f"{first + apart * number:.1f}", f"{frame.y(mark.value):.1f}"
    return places


def _strokes(frame: Frame, line: Line, places: Places) -> Iterator[str]:
    yield f'<g stroke="{line.colour}" fill="none">'
    for mark in line.marks:
        if mark.interval:
            (x, _), (low, high) = places[mark], map(frame.y, mark.interval)
            path = f"M{x} {low:.1f}m-3 0h6m-3 0V{high:.1f}m-3 0h6"
            yield f'<path class="interval" d="{path}" opacity="0.6"/>'
    for a, b in pairwise(line.marks if line.is_joined else ()):
        (x1, y1), (x2, y2) = places[a], places[b]
        dashes = ' stroke-dasharray="5 4"' if Fill.HOLLOW in (a.fill, b.fill) else ""
        yield f'<path class="join" d="M{x1} {y1}L{x2} {y2}" stroke-width="1.5"{dashes}/>'
    yield "</g>"


def _mark(line: Line, mark: Mark, x: str, y: str) -> str:
    title = f"<title>{_escaped(mark.title)}</title>"
    symbol = _symbol(x, y, line.colour, line.shape, mark.fill, is_small=line.is_small)
    if line.letter:
        symbol += _text(line.letter, float(x) + 7, float(y) - 4, line.colour)
    if not mark.url:
        return f'<g class="mark">{title}{symbol}</g>'
    # The keyboard reaches the same samples from the table, without a stop at each mark.
    link = f'<a class="mark" href="{_escaped(mark.url)}" tabindex="-1">'
    target = f'<circle cx="{x}" cy="{y}" r="9" fill="{PAPER}" fill-opacity="0"/>'
    return f"{link}{title}{target}{symbol}</a>"


def _symbol(
    x: str, y: str, colour: str, shape: Shape, fill: Fill, *, is_small: bool = False
) -> str:
    moved = f"translate({x} {y})" + " scale(.55)" * is_small
    inside = colour if fill is Fill.SOLID else PAPER
    dot = f'<circle cx="{x}" cy="{y}" r="2" fill="{colour}"/>' if fill is Fill.DOTTED else ""
    return (
        f'<path d="{shape}" transform="{moved}" fill="{inside}" stroke="{colour}" '
        f'stroke-width="1.6"/>{dot}'
    )


def _legend(width: int, keys: Sequence[Key], footnotes: Sequence[str]) -> tuple[list[str], int]:
    """With the height of the whole drawing."""
    x, y, drawn = 0.0, TOP + HEIGHT + 44, []
    letters = int((width - 20) / LETTER_WIDTH)
    for key in keys:
        needs = 30 + LETTER_WIDTH * len(key.label)
        if x and x + needs > width:
            x, y = 0, y + KEY_LINE
        drawn.append(_symbol(f"{x + 7:.1f}", f"{y - 4}", key.colour, key.shape, key.fill))
        for row, text in enumerate(textwrap.wrap(key.label, letters)):
            y += KEY_LINE if row else 0
            drawn.append(_text(text, x + 18, y, INK))
        x += needs
    for footnote in footnotes:
        for text in textwrap.wrap(footnote, letters):
            y += KEY_LINE
            drawn.append(_text(text, 0, y, MUTED))
    return drawn, y + 8
