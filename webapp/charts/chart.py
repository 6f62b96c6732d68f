"""A patient's history as charts: which figures share a line, and how each is marked."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from webapp.charts import ratings
from webapp.charts.marks import COLOURS, SHAPES
from webapp.charts.plot import MUTED, Fill, Key, Line, Mark, Shape, plot
from webapp.charts.series import History, Method, Point
from webapp.core.formatting import day
from webapp.core.terms import worded_lazy
from webapp.history.models import OutsideCount, Topic
from webapp.recordings.models import Place

RATING = "rating"
TITLES = {
    "percent_ss": worded_lazy("Syllables stuttered (%SS)"),
    "weighted_sld": "Weighted SLD",
    "syllables_per_minute": "Syllables a minute",
    RATING: "Severity ratings",
}
# An axis reaches at least this far, so that a small change is not drawn as a cliff.
LEAST_TOP = {"percent_ss": 5, "weighted_sld": 5, "syllables_per_minute": 100, RATING: 10}
# By a point's place. Any other is a mixed pool.
LETTERS = {"": "", Place.HOME.value: "H", Place.CALL.value: "C"}
ELSEWHERE = "Counted elsewhere"


def draw(
    history: History, measure: str = "percent_ss", *, width: int = 720, on_page: bool = False
) -> str:
    """An SVG, or "" where nothing was measured. On a page, marks are links and notes lie beside."""
    return draw_at([width], history, measure, on_page=on_page)[0]


def draw_at(widths: Sequence[int], history: History, measure: str, *, on_page: bool) -> list[str]:
    """The same chart at each width."""
    if measure == RATING:
        lines = ratings.lines_of(history.ratings, Topic.SEVERITY)
    else:
        lines = _lines(history, measure, on_page)
    fills = {mark.fill for line in lines for mark in line.marks}
    if measure == "percent_ss" and history.outside_counts:
        marks = [_outside_mark(count) for count in history.outside_counts]
        lines.append(Line(ELSEWHERE, MUTED, Shape.CROSS, marks, is_joined=False))
    if not lines:
        return [""] * len(widths)
    keys = [
        Key(line.label, line.colour, line.shape, Fill.DOTTED if _is_tapped(line) else Fill.SOLID)
        for line in lines
    ]
    explained = {Fill.SOLID: "Filled marks are signed.", Fill.HOLLOW: "Hollow marks are drafts."}
    remarks = [text for fill, text in explained.items() if fill in fills and measure != RATING]
    if measure == "percent_ss" and fills:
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
        span=(0, LEAST_TOP[measure]),
    )
    return [at(width=width) for width in widths]


def _is_tapped(line: Line) -> bool:
    return line.marks[0].fill is Fill.DOTTED


def _lines(history: History, measure: str, linked: bool) -> list[Line]:
    groups = defaultdict(list)
    for point in history.points:
        # A sample whose place nobody gave stands with the clinic's.
        away = "" if point.places == (Place.CLINIC,) else point.place
        groups[point.task, point.method, away, point.count_word_repetitions].append(point)
    rules = {rule for *_, rule in groups}
    lines = []
    # Every group takes a colour, measured or not, so that it has the same one on each chart.
    for number, ((task, method, away, rule), points) in enumerate(sorted(groups.items())):
        label = task.label + (", tap count" if method is Method.TAP else "")
        if away or all(point.places for point in points):
            label += f", {points[0].place}"
        if rules != {True}:
            label += f", word repetitions {'counted' if rule else 'not counted'}"
        marks = [
            _mark(p, measure, label, linked) for p in points if getattr(p, measure) is not None
        ]
        if marks:
            letter = LETTERS.get(away, "M")
            named = f"{label} ({letter})" if letter else label
            colour = COLOURS[number % len(COLOURS)]
            lines.append(Line(named, colour, SHAPES[task], marks, letter=letter))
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


def _outside_mark(count: OutsideCount) -> Mark:
    what = ", ".join(filter(None, [count.get_task_display(), count.place, day(count.date)]))
    title = f"{what}: {count.percent_ss:.1f}, {ELSEWHERE.lower()}"
    return Mark(count.date, count.percent_ss, Fill.SOLID, title)
