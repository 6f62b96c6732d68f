"""The rows of the table that gives a history's figures in words.

They are written here, since a template takes longer over them than all the charts do.
"""

from collections.abc import Sequence

from django.template.loader import render_to_string
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from webapp.charts.series import Point
from webapp.core.formatting import day, figure, interval

ROW = (
    '<tr><th scope="row"><a href="{}">{}</a></th><td class="text">{}</td><td class="text">{}</td>'
    "<td><strong>{}</strong></td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>"
)


def rows_of(points: Sequence[Point]) -> SafeString:
    bases = [point.basis for point in points]
    tags = {
        basis: render_to_string("charts/parts/basis.html", {"basis": basis}) for basis in set(bases)
    }
    cells = (
        (
            point.url,
            day(point.date),
            point.task.label,
            tags[basis],
            figure(point.percent_ss),
            interval(point.interval) + (" (draft)" if point.has_draft_interval else ""),
            figure(point.syllables, 0),
            figure(point.weighted_sld),
            figure(point.syllables_per_minute, 0),
        )
        for point, basis in zip(points, bases, strict=True)
    )
    return format_html_join("\n", ROW, cells)
