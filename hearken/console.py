"""Makes the command read and write the same on every system."""

import sys
from glob import glob
from io import TextIOWrapper


def write_utf8() -> None:
    """Into a file or a pipe, Windows writes its own code page, which lacks most names' letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def arguments() -> list[str]:
    """Windows' shells leave *.wav for the program to expand."""
    given = sys.argv[1:]
    return [name for each in given for name in _matches(each)] if sys.platform == "win32" else given


def _matches(argument: str) -> list[str]:
    if "*" not in argument and "?" not in argument:
        return [argument]
    # To Windows, a bracket is only a bracket.
    return sorted(glob(argument.replace("[", "[[]"))) or [argument]  # noqa: PTH207
