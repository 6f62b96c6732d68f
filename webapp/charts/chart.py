"""A patient's history as charts: which figures share a line, and how each is marked."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from webapp.charts.plot import Fill, Key, Line, Mark, Shape, plot
from webapp.charts.series import History, Method, Point
from webapp.core.formatting import day
from webapp.history.models import Rater, Scale
from webapp.recordings.models import Task

RATING = "rating"
TITLES = {
    "percent_ss": "Syllables stuttered (%SS)",
    "weighted_sld": "Weighted SLD",
    "syllables_per_minute": "Syllables a minute",
    RATING: "Severity ratings",
}
# An axis reaches at least this far, so that a small change is not drawn as a cliff.
LEAST_TOP = {"percent_ss": 5, "weighted_sld": 5, "syllables_per_minute": 100, RATING: 10}
# Told apart in the common kinds of colour blindness, and none of them red.
COLOURS = ("#14606b", "#a8620a", "#6b4fa3", "#1c2a30", "#2b78c5", "#6f7a1c")
SHAPES = dict(zip(Task, Shape, strict=True)) | dict(zip(Rater, Shape, strict=True))


def draw(
    history: History, measure: str = "percent_ss", *, width: int = 720, on_page: bool = False
) -> str:
    """An SVG, or "" where nothing was measured. On a page, marks are links and notes lie beside."""
    return draw_at([width], history, measure, on_page=on_page)[0]


def draw_at(widths: Sequence[int], history: History, measure: str, *, on_page: bool) -> list[str]:
    """The same chart at each width."""
    lines = _rating_lines(history) if measure == RATING else _lines(history, measure, on_page)
    if not lines:
        return [""] * len(widths)
    keys = [
        Key(line.label, line.colour, line.shape, Fill.DOTTED if _is_tapped(line) else Fill.SOLID)
        for line in lines
    ]
    fills = {mark.fill for line in lines for mark in line.marks}
    explained = {Fill.SOLID: "Filled marks are signed.", Fill.HOLLOW: "Hollow marks are drafts."}
    remarks = [text for fill, text in explained.items() if fill in fills and measure != RATING]
    if measure == "percent_ss":
        is_widened = any(point.has_draft_interval for point in history.points)
        remarks.append(f"Bars are 95% intervals{', wider for drafts' if is_widened else ''}.")
    notes = [f"{n}. {day(note.date)}: {note.text}" for n, note in enumerate(history.notes, 1)]
    at = partial(
        plot,
        f"{TITLES[measure]} over time",
        lines,
        keys,
        days=history.days,
        flags=[note.date for note in history.notes],
        footnotes=[" ".join(remarks), *([] if on_page else notes)],
        least_top=LEAST_TOP[measure],
    )
    return [at(width=width) for width in widths]


def _is_tapped(line: Line) -> bool:
    return line.marks[0].fill is Fill.DOTTED


def _lines(history: History, measure: str, linked: bool) -> list[Line]:
    groups = defaultdict(list)
    for point in history.points:
        groups[point.task, point.method, point.count_word_repetitions].append(point)
    rules = {rule for *_, rule in groups}
    lines = []
    # Every group takes a colour, measured or not, so that it has the same one on each chart.
    for place, ((task, method, rule), points) in enumerate(sorted(groups.items())):
        label = task.label + (", tap count" if method is Method.TAP else "")
        if rules != {True}:
            label += f", word repetitions {'counted' if rule else 'not counted'}"
        marks = [
            _mark(p, measure, label, linked) for p in points if getattr(p, measure) is not None
        ]
        if marks:
            lines.append(Line(label, COLOURS[place % len(COLOURS)], SHAPES[task], marks))
    return lines


def _mark(point: Point, measure: str, label: str, linked: bool) -> Mark:
    value = getattr(point, measure)
    if point.method is Method.TAP:
        fill, status = Fill.DOTTED, "counted live"
    else:
        fill, status = (Fill.SOLID, "signed") if point.is_signed else (Fill.HOLLOW, "draft")
    return Mark(
        point.date,
        value,
        fill,
        f"{label}, {day(point.date)}: {value:.1f}, {status}",
        point.interval if measure == "percent_ss" else None,
        point.url if linked else "",
    )


def _rating_lines(history: History) -> list[Line]:
    groups = defaultdict(list)
    for rating in history.ratings:
        groups[Rater(rating.rater), Scale(rating.scale)].append(rating)
    lines = []
    for place, ((rater, scale), ratings) in enumerate(sorted(groups.items())):
        label = f"{rater.label}, {scale.label}"
        marks = [
            Mark(each.date, each.value, Fill.SOLID, f"{label}, {day(each.date)}: {each.value}")
            for each in ratings
        ]
        lines.append(Line(label, COLOURS[place], SHAPES[rater], marks))
    return lines
