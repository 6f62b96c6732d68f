"""A linear map, stored as plain arrays."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file


@dataclass(frozen=True, slots=True, eq=False)
class Linear:
    """Centres its inputs and multiplies them: a projection, or a logistic model's log odds."""

    centre: np.ndarray
    matrix: np.ndarray
    bias: np.ndarray

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return (rows.astype(np.float32) - self.centre) @ self.matrix + self.bias

    def save(self, path: Path) -> None:
        matrix = np.ascontiguousarray(self.matrix, np.float16)  # the only large one
        save_file({"centre": self.centre, "matrix": matrix, "bias": self.bias}, path)

    @classmethod
    def load(cls, path: Path) -> "Linear":
        return cls(**{name: array.astype(np.float32) for name, array in load_file(path).items()})
