"""How 0.2.0 read out numbers, dates, times and prices, which gave them their syllables."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

from num2words import num2words

_PLAIN = str.maketrans(
    {"’": "'", "‘": "'", "ʼ": "'", "´": "'", "`": "'", "‐": "-", "‑": "-", "−": "-", "…": "..."}
    | dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u00ad\x1a", "")
)
# Longer figures are codes or telephone numbers, and are said digit by digit.
_LONGEST_CARDINAL = 6
_LONGEST_GROUPED = 15
_YEARS = range(1100, 2100)

_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "€": ("euro", "euros", "cent", "cents"),
}
_ABBREVIATIONS = {"mr": "mister", "mrs": "missus", "dr": "doctor", "vs": "versus", "ok": "okay"}
_FIGURE = r"\d{1,3}(?:,\d{3})+(?!\d)|\d+"
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")


def _digits(figure: str) -> str:
    return " ".join(num2words(int(digit)) for digit in figure)


def _cardinal(figure: str, form: str = "cardinal") -> str:
    digits = figure.replace(",", "")
    longest = _LONGEST_GROUPED if "," in figure or digits.endswith("000") else _LONGEST_CARDINAL
    if len(digits) > longest or (len(digits) > 1 and digits[0] == "0"):
        return _digits(digits)
    return str(num2words(int(digits), to=form)).replace(",", "")


def _number(figure: str, decimals: str | None = None) -> str:
    return _cardinal(figure) + (f" point {_digits(decimals)}" if decimals else "")


def _number_or_year(match: re.Match[str]) -> str:
    figure, decimals = match.groups()
    if not decimals and len(figure) == 4 and int(figure) in _YEARS:
        return _cardinal(figure, "year")
    return _number(figure, decimals)


def _price(match: re.Match[str]) -> str:
    symbol, figure, decimals, scale = match.groups()
    one, many, one_small, many_small = _CURRENCIES[symbol]
    if scale or len(decimals or "00") != 2:
        return f"{_number(figure, decimals)} {scale or ''} {many}"
    whole = f"{_cardinal(figure)} {one if figure == '1' else many}"
    if not (small := int(decimals or 0)):
        return whole
    change = f"{num2words(small)} {one_small if small == 1 else many_small}"
    return change if figure == "0" else f"{whole} {change}"


def _time(match: re.Match[str]) -> str:
    hour, minute = int(match[1]), int(match[2])
    half = f"{match[3][0]} m" if match[3] else ""
    if minute == 0:
        return f"{num2words(hour)} {half}" if half else f"{num2words(hour)} o'clock"
    return f"{num2words(hour)} {'oh ' * (minute < 10)}{num2words(minute)} {half}"


def _date(day: str, month: str, year: str) -> str:
    # Whichever of day and month comes first, the count of words is the same.
    if int(month) > len(_MONTHS):
        day, month = month, day
    if not 1 <= int(month) <= len(_MONTHS):
        return f"{day} {month} {year}"
    return f"{_MONTHS[int(month) - 1]} {num2words(int(day), to='ordinal')} {year}"


def _decade(match: re.Match[str]) -> str:
    said = _cardinal(match[1], "year" if len(match[1]) == 4 else "cardinal")
    return said[:-1] + "ies" if said.endswith("y") else said + "s"


_READINGS: tuple[tuple[str, Callable[[re.Match[str]], str]], ...] = (
    (rf"([$£€]) ?({_FIGURE})(?:\.(\d+))?(?: (thousand|[mb]illion)\b)?", _price),
    (r"\b(\d{4})-(\d\d)-(\d\d)\b", lambda m: _date(m[3], m[2], m[1])),
    (r"\b(\d\d?)/(\d\d?)/(\d{4}|\d\d)\b", lambda m: _date(m[2], m[1], m[3])),
    (r"\b(\d\d?):([0-5]\d)(?!\d) ?([ap]\.?m\b)?", _time),
    (r"(?:(?<=\d)|(?<=\d ))([ap])\.?m\b", lambda m: f"{m[1]} m"),
    (r"\b1/2\b", lambda m: "a half"),
    (r"\b(\d{1,6})(?:st|nd|rd|th)\b", lambda m: _cardinal(m[1], "ordinal")),
    (
        rf"\b({'|'.join(_MONTHS)}) ([12]\d|3[01]|[1-9])\b(?![.,:]\d)",
        lambda m: f"{m[1]} {_cardinal(m[2], 'ordinal')}",
    ),
    (r"\b(\d{3}0|\d0)'?s\b", _decade),
    (r"\b(?:\d{3}-){1,2}\d{4}\b", lambda m: _digits(m[0].replace("-", ""))),
    (r"\b(?:911|999)\b", lambda m: _digits(m[0])),
    (rf"({_FIGURE})(?:\.(\d+))?", _number_or_year),
    ("%", lambda m: "percent"),
    ("&", lambda m: "and"),
    ("°", lambda m: "degrees"),
)
_COMPILED = tuple((re.compile(pattern), say) for pattern, say in _READINGS)


def _spaced(say: Callable[[re.Match[str]], str], match: re.Match[str]) -> str:
    return f" {say(match)} "


def spoken_words(text: str) -> list[str]:
    """Lower-case words with no punctuation but the apostrophes inside them."""
    text = unicodedata.normalize("NFKC", text.translate(_PLAIN)).lower()
    if not text.isalpha():
        for pattern, say in _COMPILED:
            text = pattern.sub(partial(_spaced, say), text)
    words = _WORD.findall(text)
    return [_ABBREVIATIONS.get(word, word) for word in words]
