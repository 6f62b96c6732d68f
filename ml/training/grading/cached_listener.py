"""The product's own listener, remembering its slow steps between runs."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from torch import Tensor
from tqdm import tqdm

from ml.asr.recogniser import HeardWord, Window
from ml.audio.speech import find_speech
from ml.audio.windows import levelled
from ml.grading.evidence import Evidence
from ml.grading.listener import Listener, window_spans
from ml.models.folder import ModelFolder
from ml.training.cache import Cache
from ml.training.cached_recogniser import CachedRecogniser
from ml.training.grading.readings import Reading
from ml.types import Span

# Raise this with any change to what `Evidence` measures, so that a cache's is made again.
EVIDENCE_VERSION = 1
DECODED_AT_ONCE = 25


@dataclass(frozen=True, slots=True)
class Recognition:
    words: tuple[HeardWord, ...]
    english: float


class CachedListener(Listener):
    def __init__(self, models: ModelFolder, cache: Cache) -> None:
        super().__init__(CachedRecogniser(models, cache))
        self.models, self.cache = models, cache

    def expect(self, states: Tensor, words: Sequence[str]) -> np.ndarray:
        sources = [states[:, -1].numpy().tobytes(), " ".join(words).encode()]
        expect = super().expect
        return self.cache.array(f"expected-{self._key}", sources, lambda: expect(states, words))

    def evidence(self, sound: Reading | np.ndarray, words: Sequence[str]) -> Evidence | None:
        """None unless the sound is one piece of speech."""
        sources = [_content(sound), " ".join(words).encode()]
        topic = f"evidence-{EVIDENCE_VERSION}-{self._key}"
        path = self.cache.path(topic, sources).with_suffix(".npz")
        if not path.exists():
            windows = self.windows(sound)
            found = self.measure(windows[0], words) if len(windows) == 1 and words else None
            _save(path, {f.name: getattr(found, f.name) for f in fields(Evidence)} if found else {})
        with np.load(path) as stored:
            return Evidence(*(stored[f.name] for f in fields(Evidence))) if stored.files else None

    def recognise(self, readings: Sequence[Reading]) -> dict[Reading, Recognition]:
        topic = f"heard-{self._key}"
        new = [each for each in readings if not self.cache.path(topic, [_content(each)]).exists()]
        new.sort(key=lambda reading: reading.path.stat().st_size)
        for first in tqdm(range(0, len(new), DECODED_AT_ONCE), "recognising", disable=not new):
            sounds = {each: each.samples for each in new[first : first + DECODED_AT_ONCE]}
            # Windows of like length are decoded far more quickly together.
            windows = [window for samples in sounds.values() for window in self.windows(samples)]
            self.recogniser.transcribe([window.states for window in windows])
            for reading, samples in sounds.items():
                heard = self.hear(samples)
                text = json.dumps([[astuple(word) for word in heard.words], heard.english])
                self.cache.save(topic, [_content(reading)], np.array(text))
        return {r: _recognition(str(self.cache.load(topic, [_content(r)]))) for r in readings}

    def windows(self, sound: Reading | np.ndarray) -> list[Window]:
        samples = levelled(sound.samples if isinstance(sound, Reading) else sound)
        return [self.window(samples, span) for span in window_spans(samples, find_speech(samples))]

    @cached_property
    def _key(self) -> str:
        return self.cache.digest(
            [self.models.adapter.read_bytes(), self.models.phones.read_bytes()]
        )


def _content(sound: Reading | np.ndarray) -> bytes:
    return sound.path.read_bytes() if isinstance(sound, Reading) else sound.tobytes()


def _save(path: Path, arrays: dict[str, np.ndarray]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".unfinished.npz")
    np.savez(unfinished, allow_pickle=False, **arrays)
    unfinished.replace(path)


def _recognition(text: str) -> Recognition:
    stored, english = json.loads(text)
    words = (
        HeardWord(word, Span(*span), confidence, support, tuple(Span(*each) for each in attempts))
        for word, span, confidence, support, attempts in stored
    )
    return Recognition(tuple(words), english)
