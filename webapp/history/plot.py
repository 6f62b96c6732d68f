"""Draws figures over time as an SVG that needs no style sheet, so a page and a PDF can share it."""

import math
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, auto
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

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


class Shape(Enum):
    CIRCLE = "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0z"
    SQUARE = "M-4.5-4.5h9v9h-9z"
    TRIANGLE = "M0-6L6 4.5H-6z"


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


@dataclass(frozen=True, slots=True)
class Line:
    """Marks that may be joined, in order of date."""

    label: str
    colour: str
    shape: Shape
    marks: Sequence[Mark]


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
    top_value: float

    def x(self, day: date) -> float:
        days = (self.last - self.first).days
        share = (day - self.first).days / days if days else 0.5
        return LEFT + INSET + share * (self.width - LEFT - RIGHT - 2 * INSET)

    def y(self, value: float) -> float:
        return TOP + HEIGHT * (1 - value / self.top_value)


def plot(
    title: str,
    lines: Sequence[Line],
    keys: Sequence[Key],
    *,
    days: Sequence[date],
    flags: Sequence[date],
    footnotes: Sequence[str],
    least_top: float,
    width: int,
) -> str:
    """The time axis covers `days`. Each of the `flags` gets a numbered upright line."""
    marks = [mark for line in lines for mark in line.marks]
    highest = max(least_top, *(mark.interval[1] if mark.interval else mark.value for mark in marks))
    step = _round_step(highest / 5)
    frame = Frame(width, min(days), max(days), step * math.ceil(highest / step))
    svg = Element(
        "svg",
        {
            "xmlns": "http://www.w3.org/2000/svg",
            "role": "group" if any(mark.url for mark in marks) else "img",
            "aria-label": title,
            "font-family": "Inter, sans-serif",
            "font-size": str(FONT_SIZE),
        },
    )
    _axes(svg, frame, step)
    _flags(svg, frame, flags)
    places = _places(frame, marks)
    for draw in (_strokes, _marks):
        for line in lines:
            draw(svg, frame, line, places)
    height = _legend(svg, width, keys, footnotes)
    svg.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    return tostring(svg, encoding="unicode")


def _add(parent: Element, tag: str, text: str | None = None, **attributes: object) -> Element:
    element = SubElement(parent, tag)
    for name, value in attributes.items():
        written = f"{value:.1f}" if isinstance(value, float) else str(value)
        element.set(name.rstrip("_").replace("_", "-"), written)
    if text and text.isprintable():
        element.text = text
    elif text:
        # XML has no way to write a control character.
        element.text = "".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cn"))
    return element


def _round_step(least: float) -> float:
    power = 10 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def _axes(svg: Element, frame: Frame, step: float) -> None:
    for number in range(round(frame.top_value / step) + 1):
        y, colour = frame.y(number * step), RULE if number else MUTED
        _add(svg, "line", x1=LEFT, x2=frame.width - RIGHT, y1=y, y2=y, stroke=colour)
        _add(svg, "text", f"{number * step:g}", x=LEFT - 6, y=y + 4, text_anchor="end", fill=MUTED)
    foot = TOP + HEIGHT
    for day, label in _date_ticks(frame):
        x = frame.x(day)
        _add(svg, "line", x1=x, x2=x, y1=foot, y2=foot + 4, stroke=MUTED)
        _add(svg, "text", label, x=x, y=foot + 18, text_anchor="middle", fill=MUTED)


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


def _flags(svg: Element, frame: Frame, flags: Sequence[date]) -> None:
    label_x = 0.0
    for number, day in enumerate(flags, 1):
        x = frame.x(day)
        label_x = min(max(x, label_x + 18), frame.width - 9)
        path = f"M{label_x:.1f} 18L{x:.1f} {TOP}v{HEIGHT}"
        _add(svg, "path", d=path, fill="none", stroke=MUTED, stroke_dasharray="2 3")
        _add(svg, "circle", cx=label_x, cy=10, r=8.5, fill=PAPER, stroke=MUTED)
        _add(svg, "text", str(number), x=label_x, y=14, text_anchor="middle", font_size=11)


def _places(frame: Frame, marks: Sequence[Mark]) -> dict[Mark, float]:
    """How far along each mark lies."""
    by_day = defaultdict(list)
    for mark in marks:
        by_day[mark.date].append(mark)
    return {
        mark: frame.x(day) + min(DODGE, 2 * INSET / len(same)) * (place - (len(same) - 1) / 2)
        for day, same in by_day.items()
        for place, mark in enumerate(same)
    }


def _strokes(svg: Element, frame: Frame, line: Line, places: dict[Mark, float]) -> None:
    group = _add(svg, "g", stroke=line.colour, fill="none")
    for mark in line.marks:
        if mark.interval:
            x, (low, high) = places[mark], map(frame.y, mark.interval)
            path = f"M{x - 3:.1f} {low:.1f}h6m-3 0V{high:.1f}m-3 0h6"
            _add(group, "path", class_="interval", d=path, opacity="0.6")
    for a, b in pairwise(line.marks):
        _add(
            group,
            "line",
            class_="join",
            x1=places[a],
            y1=frame.y(a.value),
            x2=places[b],
            y2=frame.y(b.value),
            stroke_width=1.5,
            stroke_dasharray="5 4" if Fill.HOLLOW in (a.fill, b.fill) else "none",
        )


def _marks(svg: Element, frame: Frame, line: Line, places: dict[Mark, float]) -> None:
    for mark in line.marks:
        x, y = places[mark], frame.y(mark.value)
        if mark.url:
            # The keyboard reaches the same samples from the table, without a stop at each mark.
            holder = _add(svg, "a", class_="mark", href=mark.url, tabindex=-1)
            _add(holder, "title", mark.title)
            _add(holder, "circle", cx=x, cy=y, r=9, fill=PAPER, fill_opacity=0)
        else:
            holder = _add(svg, "g", class_="mark")
            _add(holder, "title", mark.title)
        _symbol(holder, x, y, Key("", line.colour, line.shape, mark.fill))


def _symbol(parent: Element, x: float, y: float, key: Key) -> None:
    _add(
        parent,
        "path",
        d=key.shape.value,
        transform=f"translate({x:.1f} {y:.1f})",
        fill=key.colour if key.fill is Fill.SOLID else PAPER,
        stroke=key.colour,
        stroke_width=1.6,
    )
    if key.fill is Fill.DOTTED:
        _add(parent, "circle", cx=x, cy=y, r=2, fill=key.colour)


def _legend(svg: Element, width: int, keys: Sequence[Key], footnotes: Sequence[str]) -> int:
    """Returns the height of the whole drawing."""
    x, y = 0.0, TOP + HEIGHT + 44
    letters = int((width - 20) / LETTER_WIDTH)
    for key in keys:
        needs = 30 + LETTER_WIDTH * len(key.label)
        if x and x + needs > width:
            x, y = 0, y + KEY_LINE
        _symbol(svg, x + 7, y - 4, key)
        for row, text in enumerate(textwrap.wrap(key.label, letters)):
            y += KEY_LINE if row else 0
            _add(svg, "text", text, x=x + 18, y=y, fill=INK)
        x += needs
    for footnote in footnotes:
        for text in textwrap.wrap(footnote, letters):
            y += KEY_LINE
            _add(svg, "text", text, x=0, y=y, fill=MUTED)
    return y + 8
