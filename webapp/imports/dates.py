"""Dates as spreadsheets write them. One that can be read two ways is never guessed."""

import re
from contextlib import suppress
from datetime import date

from django.db import models

from ml.types import InputError


class DateOrder(models.TextChoices):
    DAY_FIRST = "day"
    MONTH_FIRST = "month"


Readings = dict[DateOrder | None, date]

_MONTHS = [
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
]  # fmt: skip
_MONTH_NAMED = {name[:size]: at for at, name in enumerate(_MONTHS, 1) for size in (3, 4, 9)}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*", re.IGNORECASE)
# By each part's kind (year, month's name, number): where the year, month and day stand.
_LAYOUTS: dict[str, dict[DateOrder | None, tuple[int, int, int]]] = {
    "nny": {DateOrder.DAY_FIRST: (2, 1, 0), DateOrder.MONTH_FIRST: (2, 0, 1)},
    "ynn": {None: (0, 1, 2)},
    "ymn": {None: (0, 1, 2)},
    "nmy": {None: (2, 1, 0)},
    "mny": {None: (2, 0, 1)},
}
_TIME_OF_DAY = re.compile(r"[ T]\d{1,2}:\d\d.*")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)(?: of)?\b", re.IGNORECASE)


def readings(text: str) -> Readings:
    """Each date that the text could mean, by the order that gives it. Raises InputError."""
    bare = _WEEKDAY.sub("", _ORDINAL.sub("", _TIME_OF_DAY.sub("", text[:60])))
    parts = re.findall(r"\d+|[^\W\d]+", bare.lower())
    if len(parts) == 1 and re.fullmatch(r"(?:19|20)\d{6}", parts[0]):
        parts = [parts[0][:4], parts[0][4:6], parts[0][6:]]
    kinds = "".join(map(_kind, parts))
    found: Readings = {}
    for order, places in _LAYOUTS.get(kinds, {}).items():
        with suppress(ValueError):
            found[order] = date(*(_MONTH_NAMED.get(parts[at]) or int(parts[at]) for at in places))
    if found:
        return found
    if kinds in ("nnn", "nmn", "mnn"):
        raise InputError(f"“{text}” does not give its century. Write all four digits of the year.")
    raise InputError(f"“{text[:60]}” is not a date. Write it as year-month-day, like 2020-04-23.")


def read(text: str, order: DateOrder | None) -> date:
    """The order is None only for a list in which no date is ambiguous."""
    found = readings(text)
    if order and not found.keys() & {order, None}:
        raise InputError(f"“{text}” is not a date with the {order} first.")
    return found.get(order) or next(iter(found.values()))


def is_ambiguous(text: str) -> bool:
    try:
        return len(set(readings(text).values())) > 1
    except InputError:
        return False


def _kind(part: str) -> str:
    if part.isdecimal():
        return {1: "n", 2: "n", 4: "y"}.get(len(part), "?")
    return "m" if part in _MONTH_NAMED else "?"
