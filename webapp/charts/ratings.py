"""Daily ratings as a chart's lines: one for each kind of rater and scale."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from statistics import fmean
from typing import Any, Protocol

from webapp.charts.marks import COLOURS, SHAPES
from webapp.charts.plot import Fill, Line, Mark
from webapp.core.formatting import day
from webapp.history.models import Rater, Scale, Topic

# More marks than this would hide each other, so a longer line is drawn by the week.
MOST_DAILY_MARKS = 56
MOST_LARGE_MARKS = 16


class Rated(Protocol):
    """A `DailyRating`, or just these columns of one."""

    date: Any
    rater: Any
    scale: Any
    value: Any


def lines_of(ratings: Iterable[Rated], topic: Topic) -> list[Line]:
    """`ratings` are of that topic, in order of date."""
    groups = defaultdict(list)
    for rating in ratings:
        groups[rating.rater, rating.scale].append(rating)
    lines = []
    for number, ((rater, scale), own) in enumerate(sorted(groups.items())):
        label = str(Rater(rater).label)
        if topic is Topic.PRACTICE:
            marks = [
                _mark(label, week, sum(values), f"{sum(values)} of {len(values)} days")
                for week, values in _by_week(own)
            ]
        elif len(own) > MOST_DAILY_MARKS and rater != Rater.CLINICIAN:
            label += f", {Scale(scale).label}, weekly mean"
            means = ((week, fmean(values)) for week, values in _by_week(own))
            marks = [_mark(label, week, mean, f"{mean:.1f}") for week, mean in means]
        else:
            label += f", {Scale(scale).label}"
            marks = [_mark(label, each.date, each.value, str(each.value)) for each in own]
        colour, shape = COLOURS[number % len(COLOURS)], SHAPES[Rater(rater)]
        lines.append(Line(label, colour, shape, marks, is_small=len(marks) > MOST_LARGE_MARKS))
    return lines


def _mark(label: str, when: date, value: float, in_words: str) -> Mark:
    return Mark(when, value, Fill.SOLID, f"{label}, {day(when)}: {in_words}")


def _by_week(ratings: Sequence[Rated]) -> Iterator[tuple[date, list[int]]]:
    """Weeks are counted back from the latest rating, and each is dated by its last day."""
    last, weeks = ratings[-1].date, defaultdict(list)
    for when, value in {each.date: each.value for each in ratings}.items():
        weeks[(last - when).days // 7].append(value)
    for back, values in weeks.items():
        yield last - timedelta(weeks=back), values
