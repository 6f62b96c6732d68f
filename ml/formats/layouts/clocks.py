"""The times that transcripts show."""

import re

CLOCK = (
    r"(?:(?:\d\d?:\d\d?:\d\d?(?:[:;]\d\d)?|\d{1,3}:\d\d)(?:[.,]\d{1,3}(?![\d:]))?"
    r"|\d{1,5}\.\d{1,3}s\b)(?!\d)"
)
# One time or a range, in brackets or not.
TIME = (
    rf"[\[(]?(?P<start>{CLOCK})(?: ?[AP]M\b)?"
    rf"(?:\s{{0,2}}(?:--?>|[-–—,]|to)\s{{0,2}}(?P<end>{CLOCK}))?[\])]?"
)
_MS_DIGITS = 3


def milliseconds(clock: str) -> int:
    """Of "1:02:03.5", "2:03" or "123.5s". A count of frames at the end is dropped."""
    whole, _, fraction = clock.rstrip("s").replace(",", ".").partition(".")
    seconds = 0
    for part in re.split("[:;]", whole)[:3]:
        seconds = 60 * seconds + int(part)
    return 1000 * seconds + int(fraction.ljust(_MS_DIGITS, "0")[:_MS_DIGITS])


def times_in(found: re.Match[str]) -> tuple[int | None, int | None]:
    """The start and end in a match of a pattern that holds `TIME`."""
    start, end = (milliseconds(found[key]) if found[key] else None for key in ("start", "end"))
    return start, end
