"""The copying of a video, as the model process sees it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ml.options import Options
from ml.types import Progress, Stage
from workers.priority import run_last

if TYPE_CHECKING:
    from ml.pipeline import Analyser


@dataclass(frozen=True, slots=True)
class CopyVideo:
    options: Options
    path: Path
    target: Path
    must_encode: bool

    def answer(self, analyser: "Analyser", progress: Progress) -> str:
        """The copy's type. No model is loaded."""
        from ml.video.copy import write_copy

        run_last()
        return write_copy(
            self.path,
            self.target,
            lambda share: progress(Stage.DECODING, share),
            must_encode=self.must_encode,
        )
