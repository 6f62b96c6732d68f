"""The tiers of a TextGrid file, long or short.

Praat reads a text file as a run of quoted strings and numbers, and passes over all else. praatio
searches for the long form's labels, and so loses an interval or refuses files that Praat opens.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ml.types import InputError, Span

# A day, which leaves labels that merely overrun their recording to a more helpful message.
_LATEST_SECONDS = 24 * 3600
_VALUE = re.compile(r'"(?P<text>(?:[^"]++|"")*+)"|(?<![^\s=])(?P<number>[-+]?\.?\d\S*+)|![^\r\n]*+')

Interval = tuple[Span, str]


@dataclass(frozen=True, slots=True)
class Tier:
    name: str
    # Those with a label. None for a tier of points.
    intervals: list[Interval] | None


@dataclass(frozen=True, slots=True)
class Grid:
    duration_ms: int
    tiers: list[Tier]


def read_grid(text: str) -> Grid:
    values = _Values(text)
    try:
        if not (values.text().startswith("ooTextFile") and values.text() == "TextGrid"):
            raise ValueError("another kind of file")
        duration_ms = values.span().end_ms
        tiers = [_tier(values) for _ in range(values.count())]
        values.check_ended()
    except (ValueError, StopIteration) as error:
        raise InputError(
            "The file is not a TextGrid that can be read. "
            "In Praat, save it as a text file, in UTF-8 or UTF-16."
        ) from error
    return Grid(duration_ms, tiers)


def _tier(values: "_Values") -> Tier:
    kind, name, _ = values.text(), values.text(), values.span()
    if kind == "IntervalTier":
        intervals = [(values.span(), values.text().strip()) for _ in range(values.count())]
        return Tier(name, [(span, label) for span, label in intervals if label])
    for _point in range(values.count()):
        values.milliseconds()
        values.text()
    return Tier(name, None)


class _Values:
    def __init__(self, text: str) -> None:
        self._found: Iterator[re.Match[str]] = (m for m in _VALUE.finditer(text) if m.lastgroup)

    def text(self) -> str:
        return self._next("text").replace('""', '"')

    def count(self) -> int:
        return int(self._next("number"))

    def milliseconds(self) -> int:
        seconds = float(self._next("number"))
        if not 0 <= seconds <= _LATEST_SECONDS:
            raise InputError(f"The TextGrid has a time of {seconds:g} s, which is in no recording.")
        return round(1000 * seconds)

    def span(self) -> Span:
        span = Span(self.milliseconds(), self.milliseconds())
        if span.duration_ms < 0:
            raise InputError(f"The interval at {span.start_ms / 1000:g} s ends before it begins.")
        return span

    def check_ended(self) -> None:
        """Or a size that was left too small after an edit would lose the last intervals."""
        if next(self._found, None):
            raise ValueError("more values than the sizes say")

    def _next(self, kind: str) -> str:
        if (value := next(self._found)[kind]) is None:
            raise ValueError(f"no {kind} where one belongs")
        return value
