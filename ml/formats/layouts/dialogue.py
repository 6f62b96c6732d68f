"""What every layout is read into."""

from dataclasses import dataclass
from enum import Enum

from ml.types import Turn


class Layout(Enum):
    """Each value is what the page calls it."""

    TYPED = "typed text"
    CHAT = "CHAT"
    SALT = "SALT"
    ELAN = "ELAN"
    CAPTIONS = "captions"
    EXPORT = "a program’s export"
    TABLE = "a table"
    WORD = "a Word document"

    @property
    def may_be_tidied(self) -> bool:
        """Whether its words may have been written with no thought of counting stutters."""
        return self not in (Layout.TYPED, Layout.CHAT)

    @property
    def may_be_a_machines(self) -> bool:
        return self.may_be_tidied and self not in (Layout.SALT, Layout.ELAN)


@dataclass(frozen=True, slots=True)
class Dialogue:
    layout: Layout
    turns: tuple[Turn, ...]
    # Titles, headings, footers and tiers that are nobody's speech.
    left_out: tuple[str, ...] = ()
    # Where the format itself says who that is.
    patient: str | None = None
    # Lines that were taken for a title or a footer by their look and place alone.
    doubtful: tuple[str, ...] = ()
    # Words that the next caption repeats were counted once, with little sign that they scroll.
    may_lack_repeats: bool = False

    @property
    def speakers(self) -> list[str]:
        """In the order in which they first speak."""
        return list(dict.fromkeys(turn.speaker for turn in self.turns if turn.speaker))
