"""Dates as spreadsheets write them. One that can be read two ways is never guessed."""

import re
from contextlib import suppress
from datetime import date, datetime

from django.db import models

from ml.types import InputError


class DateOrder(models.TextChoices):
    DAY_FIRST = "day"
    MONTH_FIRST = "month"


_NUMERIC = {DateOrder.DAY_FIRST: "%d %m %Y", DateOrder.MONTH_FIRST: "%m %d %Y"}
_PLAIN = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d")
_TIME_OF_DAY = re.compile(r"[ T]\d{1,2}:\d\d.*")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)(?: of)?\b", re.IGNORECASE)


def readings(text: str) -> dict[DateOrder | None, date]:
    """Each date that the text could mean, by the order that gives it. Raises InputError."""
    parts = re.findall(r"\d+|[^\W\d]+", _ORDINAL.sub("", _TIME_OF_DAY.sub("", text[:60])))
    if len(parts) == 1 and re.fullmatch(r"(?:19|20)\d{6}", parts[0]):
        parts = [parts[0][:4], parts[0][4:6], parts[0][6:]]
    spaced = " ".join("sep" if part.lower() == "sept" else part for part in parts)
    found: dict[DateOrder | None, date] = {}
    for order, layout in [*_NUMERIC.items(), *((None, layout) for layout in _PLAIN)]:
        with suppress(ValueError):
            found[order] = datetime.strptime(spaced, layout).date()
    if found:
        return found
    if len(parts) == 3 and all(len(part) <= 2 or part.isalpha() for part in parts):
        raise InputError(f"“{text}” does not give its century. Write all four digits of the year.")
    raise InputError(f"“{text[:60]}” is not a date. Write it as year-month-day, like 2020-04-23.")


def is_ambiguous(found: dict[DateOrder | None, date]) -> bool:
    return len(set(found.values())) > 1
