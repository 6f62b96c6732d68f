"""What passes between the worker and its model process."""

from dataclasses import dataclass
from pathlib import Path

from ml.options import Options
from ml.types import Analysis


@dataclass(frozen=True, slots=True)
class Prepare:
    options: Options


@dataclass(frozen=True, slots=True)
class Analyse:
    options: Options
    path: Path
    passage: str | None
    patient: str | None
    # Where to write the copy that a browser plays. None for a transcript.
    playback: Path | None
    # The text that came with a recording.
    transcript: str | None = None
    people: int | None = None


@dataclass(frozen=True, slots=True)
class Step:
    stage: str = ""
    share_done: float = 0


@dataclass(frozen=True, slots=True)
class Done:
    analysis: Analysis | None = None
    peaks: bytes = b""


@dataclass(frozen=True, slots=True)
class Refused:
    """The cause is known, is fit for a user to read, and would stop another try too."""

    cause: str


@dataclass(frozen=True, slots=True)
class Crashed:
    """An error or a death, which another try may not meet."""

    # For the user.
    cause: str
    # For the log, so with no patient data.
    detail: str


Request = Prepare | Analyse
Outcome = Done | Refused | Crashed
