"""The product's own recogniser, remembering its two slow steps between runs."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple

import numpy as np
from torch import Tensor
from tqdm import tqdm

from ml.asr.recogniser import Recogniser
from ml.asr.transcription import Guess, Hypothesis, Transcription
from ml.asr.whisper import Weights
from ml.audio.speech import find_speech
from ml.audio.windows import cut, find_windows, levelled
from ml.models.folder import ModelFolder
from ml.training.cache import Cache

BATCH_FRAMES = 7000


class CachedRecogniser(Recogniser):
    def __init__(self, models: ModelFolder, cache: Cache) -> None:
        super().__init__(Weights.fetch(), models)
        self.cache = cache
        self.topic = f"texts-{cache.digest([models.adapter.read_bytes()])}"

    def encode(self, samples: np.ndarray) -> Tensor:
        return self.cache.encode(samples)

    def transcribe(self, windows: Sequence[Tensor]) -> list[Transcription]:
        if new := [states for states in windows if not self._knows(states)]:
            for states, result in zip(new, super().transcribe(new), strict=True):
                self.cache.save(self.topic, _key(states), np.array(json.dumps(astuple(result))))
        stored = (json.loads(str(self.cache.load(self.topic, _key(states)))) for states in windows)
        return [
            Transcription(tuple(_hypothesis(*each) for each in hypotheses), english)
            for hypotheses, english in stored
        ]

    def prepare(self, recordings: Iterable[np.ndarray]) -> None:
        """Transcribes many short recordings together, which is far quicker than one by one."""
        waiting: list[Tensor] = []
        for samples in tqdm(sorted(recordings, key=len), desc="transcribing", mininterval=5):
            sound = levelled(samples)
            for span in find_windows(sound, find_speech(sound)):
                if not self._knows(states := self.encode(cut(sound, span))):
                    waiting.append(states)
            if len(waiting) * max(map(len, waiting), default=0) >= BATCH_FRAMES:
                self.transcribe(waiting)
                waiting = []
        self.transcribe(waiting)

    def _knows(self, states: Tensor) -> bool:
        return self.cache.path(self.topic, _key(states)).exists()


def _key(states: Tensor) -> list[bytes]:
    return [states[:, -1].numpy().tobytes()]


def _hypothesis(guesses: list[tuple[str, float]], log_probability: float) -> Hypothesis:
    return Hypothesis(tuple(Guess(*guess) for guess in guesses), log_probability)
