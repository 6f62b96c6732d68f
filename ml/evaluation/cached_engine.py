"""The product's own engine, remembering what it heard in each long recording between runs."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field, fields

import numpy as np

from ml.acoustic.hearing import Hearing
from ml.engine import Engine
from ml.training.cache import source_code
from ml.training.cached_recogniser import CachedRecogniser
from ml.types import Progress


@dataclass(frozen=True, slots=True)
class CachedEngine(Engine):
    recogniser: CachedRecogniser = field()

    @classmethod
    def of(cls, engine: Engine) -> "CachedEngine":
        return cls(**{part.name: getattr(engine, part.name) for part in fields(engine)})

    def hear(
        self, samples: np.ndarray, expected: Sequence[str] | None, progress: Progress | None
    ) -> Hearing:
        """Hears afresh after any change to the code or the weights that hearing depends on."""

        def heard() -> np.ndarray:
            hearing = Engine.hear(self, samples, expected, progress)
            return np.frombuffer(pickle.dumps(hearing), np.uint8)

        weights = (value for head in self.heads for value in head.state_dict().values())
        sources = [
            source_code("acoustic", "audio"),
            self.recogniser.version.encode(),
            *(value.numpy().tobytes() for value in weights),
            repr(expected).encode(),
            samples.tobytes(),
        ]
        return pickle.loads(self.recogniser.cache.array("hearings", sources, heard).tobytes())
