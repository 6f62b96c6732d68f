"""A report as its reader gets it: blocks of finished text, which each format lays out."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

# XML cannot hold most of these, and an override of direction could reorder the figures near it.
_UNWRITABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]"
)


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: int = 1


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    is_small: bool = False


@dataclass(frozen=True, slots=True)
class Bullets:
    items: tuple[str, ...]
    is_small: bool = False


@dataclass(frozen=True, slots=True)
class Facts:
    pairs: tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Table:
    """A row's first cell names it, and the others are figures."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class Gauge:
    value: float
    interval: tuple[float, float]
    threshold: int
    end: int


@dataclass(frozen=True, slots=True)
class Card:
    title: str
    # Empty where it was not measured.
    percent: str
    details: tuple[str, ...]
    place: str
    reason: str
    gauge: Gauge | None
    # What follows the percentage.
    unit: str

    @property
    def text(self) -> str:
        """All but its title, for a format that draws no card."""
        headline = f"{self.percent} {self.unit}." if self.percent else "Not measured."
        details = (f"{each.removesuffix('.')}." for each in self.details)
        return " ".join(filter(None, [headline, *details, self.place, self.reason]))


@dataclass(frozen=True, slots=True)
class Cards:
    cards: tuple[Card, ...]


@dataclass(frozen=True, slots=True)
class Picture:
    svg: str
    description: str


@dataclass(frozen=True, slots=True)
class Signed:
    name: str
    details: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Transcript:
    title: str
    legend: str
    # As `ml.report.transcript` makes them.
    lines: list[dict[str, Any]]


Block = Heading | Paragraph | Bullets | Facts | Table | Cards | Picture | Signed


@dataclass(frozen=True, slots=True)
class Letterhead:
    address: str = ""
    # A PNG.
    logo: bytes = b""


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    subject: str
    born: str
    clinic: str
    addressee: str
    facts: tuple[tuple[str, str], ...]
    notices: tuple[str, ...]
    blocks: tuple[Block, ...]
    is_signed: bool
    is_synthetic: bool
    # Plain words are set larger.
    is_plain: bool
    printed: str = ""
    letterhead: Letterhead = Letterhead()
    transcripts: tuple[Transcript, ...] = ()


def writable(text: str) -> str:
    return _UNWRITABLE.sub("", text)


def is_right_to_left(text: str) -> bool:
    directions = map(unicodedata.bidirectional, text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"
