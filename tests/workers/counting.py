"""A request that needs no speech model. A model process imports it, so it needs no Django."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from ml.options import Options
from ml.types import Stage


@dataclass(frozen=True)
class Count:
    """Adds a byte to a file at each report of progress, until a second file appears."""

    tally: Path
    stop: Path
    options: Options = field(default_factory=Options)

    def answer(self, analyser, progress):
        while not self.stop.exists():
            progress(Stage.TRANSCRIBING, 0.5)
            with self.tally.open("ab") as tally:
                tally.write(b".")
            time.sleep(0.02)
        return "counted"
