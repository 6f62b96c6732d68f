from collections.abc import Sequence

from django.utils.safestring import SafeString

from webapp.calibration.progress import Rated
from webapp.charts.chart import COLOURS
from webapp.charts.plot import Fill, Line, Mark, Shape, plot
from webapp.core.formatting import day

WIDTHS = {"wide": 640, "narrow": 300}


def kappa_over_time(rated: Sequence[Rated]) -> dict[str, SafeString]:
    """At each width. There is none until blind ratings fall on two days."""
    marks = [
        Mark(each.day, max(kappa, 0), Fill.SOLID, _title(each, kappa), url=each.url)
        for each in rated
        if each.is_blind and (kappa := each.kappa) is not None
    ]
    days = [mark.date for mark in marks]
    if len(set(days)) < 2:
        return {}
    line = Line("Kappa", COLOURS[0], Shape.CIRCLE, marks)
    notes = ["Blind ratings only. A kappa below 0 is drawn at 0."]
    return {
        name: SafeString(
            plot(
                "Kappa over time",
                [line],
                [],
                days=days,
                flags=[],
                footnotes=notes,
                span=(0, 1),
                width=width,
            )
        )
        for name, width in WIDTHS.items()
    }


def _title(rated: Rated, kappa: float) -> str:
    return f"Sample {rated.number}, {day(rated.day)}: {kappa:.2f}"
