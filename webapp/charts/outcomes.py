"""Charts of what people rate and score, each on its scale's own range."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.utils.safestring import mark_safe

from webapp.charts import ratings
from webapp.charts.marks import COLOURS, PLAIN_SHAPES
from webapp.charts.plot import Fill, Key, Line, Mark, plot
from webapp.charts.progress import WIDTHS, Figure
from webapp.core.formatting import day
from webapp.history.models import ChartNote, Goal, GoalRating, Scale, Score, Topic
from webapp.history.weeks import DAYS
from webapp.patients.models import Patient


def rating_figures(patient: Patient, notes: Sequence[ChartNote]) -> list[Figure]:
    by_topic: dict[str, list[ratings.Rated]] = defaultdict(list)
    # As columns, since years of daily ratings take longer to make into records than to draw.
    columns = "topic", "date", "rater", "scale", "value"
    for row in patient.daily_ratings.values_list(*columns, named=True):
        by_topic[row.topic].append(row)
    return [_rating_figure(topic, by_topic[topic], notes) for topic in Topic if by_topic[topic]]


def _rating_figure(topic: Topic, rated: list[ratings.Rated], notes: Sequence[ChartNote]) -> Figure:
    lines = ratings.lines_of(rated, topic)
    if topic is Topic.PRACTICE:
        return _figure(topic.label, lines, (0, DAYS), "Days in the week to each mark.", notes)
    steps = [step for scale in {each.scale for each in rated} for step in Scale(scale).steps]
    remark = "Lowest: {}. Highest: {}.".format(*topic.ends)
    return _figure(topic.label, lines, (min(steps), max(steps)), remark, notes)


def goal_figure(
    goals: Iterable[tuple[Goal, Sequence[GoalRating]]], notes: Sequence[ChartNote]
) -> Figure | None:
    """None until goals have been rated on two days."""
    lines = [_line(number, goal.text, rated) for number, (goal, rated) in enumerate(goals) if rated]
    if len({mark.date for line in lines for mark in line.marks}) < 2:
        return None
    remark = "0 is {}, and 10 is {}.".format(*Goal.ENDS)
    return _figure("Ratings of goals", lines, (Goal.STEPS[0], Goal.STEPS[-1]), remark, notes)


def score_figure(scores: Sequence[Score], notes: Sequence[ChartNote]) -> Figure | None:
    """Of one questionnaire. None until it has been scored on two days."""
    if scores[0].date == scores[-1].date:
        return None
    scale = scores[0].questionnaire
    remark = f"From {scale.range}; {scale.direction}."
    lines = [_line(0, scale.name, scores)]
    return _figure(scale.name, lines, (scale.lowest, scale.highest), remark, notes)


def _line(number: int, label: str, entries: Sequence[GoalRating | Score]) -> Line:
    marks = [
        Mark(each.date, each.value, Fill.SOLID, f"{label}, {day(each.date)}: {each.value:g}")
        for each in entries
    ]
    shape = PLAIN_SHAPES[number % len(PLAIN_SHAPES)]
    return Line(label, COLOURS[number % len(COLOURS)], shape, marks)


def _figure(
    title: str,
    lines: Sequence[Line],
    span: tuple[float, float],
    remark: str,
    notes: Sequence[ChartNote],
) -> Figure:
    keys = [Key(line.label, line.colour, line.shape) for line in lines]
    flags = [note.date for note in notes]
    days = [*flags, *(mark.date for line in lines for mark in line.marks)]
    drawn = (
        plot(
            f"{title} over time",
            lines,
            keys,
            days=days,
            flags=flags,
            footnotes=[remark],
            span=span,
            is_span_fixed=True,
            width=width,
        )
        for width in WIDTHS
    )
    return Figure(title, *map(mark_safe, drawn))
