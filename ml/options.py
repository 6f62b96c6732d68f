"""How an analysis is set up. Light enough for the web process to import."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

PACKAGED_MODELS = Path(__file__).parent / "trained"


class EngineName(StrEnum):
    WHISPER = "whisper"
    VOSK = "vosk"


class ModelSet(StrEnum):
    """The trained sets in the package. Only `open` learnt from no non-commercial data."""

    FULL = "full"
    OPEN = "open"

    @property
    def folder(self) -> Path:
        return PACKAGED_MODELS / self.value


@dataclass(frozen=True, slots=True)
class Options:
    # A packaged set's folder, or one that `hearken train` wrote.
    models: Path = ModelSet.FULL.folder
    engine: EngineName = EngineName.WHISPER
    # A Vosk model's folder or name.
    vosk_model: str | None = None
