"""A clinic's own words: “patient” or “client”, and “stuttering” or “stammering”.

All of Hearken's text is written with the first of each pair.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

_WORDS = re.compile(r"\b(?:([Pp]atient)(?=s?\b)|[Ss]tutter(?=(?:s|ed|ing)?\b))")
_QUOTATION = re.compile("(“.*”)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Terms:
    patient: str = "patient"
    # Without its ending.
    stutter: str = "stutter"

    def swap(self, text: str) -> str:
        def chosen(found: re.Match[str]) -> str:
            word = self.patient if found[1] else self.stutter
            return word.capitalize() if found[0].istitle() else word

        return text if self == USUAL else _WORDS.sub(chosen, text)


USUAL = Terms()
_current = ContextVar("terms", default=USUAL)


def current() -> Terms:
    return _current.get()


@contextmanager
def using(terms: Terms) -> Iterator[None]:
    token = _current.set(terms)
    try:
        yield
    finally:
        _current.reset(token)


def worded(text: str) -> str:
    """One of our own sentences, in the current terms. What it holds in “quotes” is a user's."""
    terms, pieces = current(), _QUOTATION.split(str(text))
    return "".join(each if at % 2 else terms.swap(each) for at, each in enumerate(pieces))
