"""The rows of the table that gives a history's figures in words.

They are written here, since a template takes longer over them than all the charts do.
"""

from collections.abc import Sequence
from datetime import date
from operator import itemgetter

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from webapp.charts.chart import ELSEWHERE
from webapp.charts.series import Point
from webapp.core.formatting import day, figure, interval
from webapp.history.models import OutsideCount

ROW = (
    '<tr><th scope="row"><a href="{}">{}</a></th><td class="text">{}</td><td class="text">{}</td>'
    "<td><strong>{}</strong></td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>"
)


def rows_of(points: Sequence[Point], outside_counts: Sequence[OutsideCount]) -> SafeString:
    bases = [point.basis for point in points]
    tags = {
        basis: render_to_string("charts/parts/basis.html", {"basis": basis}) for basis in set(bases)
    }
    rows: list[tuple[date, tuple[str, ...]]] = [
        (
            point.date,
            (
                point.url,
                day(point.date),
                _task(point.task.label, point.place),
                tags[basis],
                figure(point.percent_ss),
                interval(point.interval) + (" (draft)" if point.has_draft_interval else ""),
                figure(point.syllables, 0),
                figure(point.weighted_sld),
                figure(point.syllables_per_minute, 0),
            ),
        )
        for point, basis in zip(points, bases, strict=True)
    ]
    rows += [(count.date, _outside_cells(count)) for count in outside_counts]
    return format_html_join("\n", ROW, (cells for _, cells in sorted(rows, key=itemgetter(0))))


def _task(task: str, place: str) -> str:
    return f"{task}, {place}" if place else task


def _outside_cells(count: OutsideCount) -> tuple[str, ...]:
    unmeasured = figure(None)
    return (
        reverse("correct_entry", args=["outside-count", count.pk]),
        day(count.date),
        _task(count.get_task_display(), count.place),
        format_html('<span class="tag">{}</span>', ELSEWHERE),
        figure(count.percent_ss),
        unmeasured,
        figure(count.syllables, 0),
        unmeasured,
        unmeasured,
    )
