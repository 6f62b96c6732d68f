"""Keeps what is slow to compute on disk, named by a digest of what it was computed from."""

import hashlib
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ml.asr.encoder import KEPT_LAYERS, Encoder
from ml.asr.whisper import REPOSITORY, Weights


def source_code(*packages: str) -> bytes:
    """That of these packages of `ml`, for naming a result that must not outlive a change to it."""
    folders = (Path(__file__).parents[1] / package for package in packages)
    return b"".join(file.read_bytes() for folder in folders for file in sorted(folder.glob("*.py")))


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @staticmethod
    def digest(sources: list[bytes]) -> str:
        return hashlib.sha256(b"\0".join(sources)).hexdigest()[:32]

    def path(self, topic: str, sources: list[bytes]) -> Path:
        return self.folder / topic / f"{self.digest(sources)}.npy"

    def load(self, topic: str, sources: list[bytes]) -> np.ndarray:
        return np.load(self.path(topic, sources))

    def save(self, topic: str, sources: list[bytes], value: np.ndarray) -> None:
        path = self.path(topic, sources)
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)  # it may hold patients' words
        unfinished = path.with_suffix(f".{os.getpid()}.npy")
        np.save(unfinished, value)
        unfinished.replace(path)

    def array(self, topic: str, sources: list[bytes], make: Callable[[], np.ndarray]) -> np.ndarray:
        if not self.path(topic, sources).exists():
            self.save(topic, sources, make())
        return self.load(topic, sources)

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(Weights.fetch())

    def encode(self, samples: np.ndarray) -> Tensor:
        """What `Encoder` gives for these samples."""
        sources = [f"{REPOSITORY}{KEPT_LAYERS}".encode(), samples.tobytes()]
        return torch.from_numpy(
            self.array("states", sources, lambda: self.encoder(samples).numpy())
        )
