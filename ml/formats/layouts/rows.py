"""A line of a transcript, on its way to being part of a turn."""

from dataclasses import dataclass

SENTENCE_ENDS = (".", "?", "!")


@dataclass(slots=True)
class Row:
    text: str = ""
    name: str | None = None
    start_ms: int | None = None
    end_ms: int | None = None
    follows_blank: bool = False

    @property
    def is_timed(self) -> bool:
        return self.start_ms is not None

    @property
    def is_time_alone(self) -> bool:
        return self.is_timed and not self.text and not self.name
