"""How figures and dates are written, as template filters."""

from datetime import date, timedelta
from functools import lru_cache

from django import template
from django.utils.dateformat import format as format_date
from django.utils.html import format_html

register = template.Library()


@register.filter
def figure(value: float | None, decimals: int = 1) -> str:
    """A measure as it is shown. What is missing says so, and is never 0."""
    if value is None:
        return format_html('<span class="unmeasured">{}</span>', "not measured")
    return f"{value:,.{decimals}f}"


@register.filter
def interval(ends: tuple[float, float] | None) -> str:
    return f"{ends[0]:.1f} to {ends[1]:.1f}" if ends else figure(None)


@register.filter
def difference(change: float | None, decimals: int = 1) -> str:
    return f"{change:+,.{decimals}f}".replace("-", "−") if change else figure(change, decimals)


@register.filter
def seconds(milliseconds: float | None) -> str:
    return figure(None) if milliseconds is None else f"{milliseconds / 1000:.1f} s"


@register.filter
def clock(milliseconds: int) -> str:
    minutes, second = divmod(milliseconds // 1000, 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


# Every chart of a history writes each mark's date again.
@lru_cache(maxsize=1024)
def day(when: date) -> str:
    return format_date(when, "j M Y")


@register.filter
def age(months: int | None) -> str:
    if months is None:
        return "Age unknown"
    years, month = divmod(months, 12)
    return f"{years} years" if years >= 18 else f"{years} y {month} mo"


@register.filter
def along(value: float, end: float) -> str:
    """Where a value lies on a drawn scale that runs from 0 to `end`."""
    return f"{100 * value / end:.2f}%"


@register.filter
def minutes(length: timedelta) -> int:
    return length // timedelta(minutes=1)
