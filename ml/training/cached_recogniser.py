"""The product's own recogniser, remembering its slow steps between runs."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple

import numpy as np
from torch import Tensor
from tqdm import tqdm

from ml.asr.recogniser import HeardWord, Recogniser, Window
from ml.asr.transcription import Guess, Hypothesis, Transcription
from ml.asr.whisper import Weights
from ml.audio.speech import find_speech
from ml.audio.windows import cut, find_windows, levelled
from ml.models.folder import ModelFolder
from ml.training.cache import Cache, source_code
from ml.types import Span

BATCH_FRAMES = 7000


class CachedRecogniser(Recogniser):
    def __init__(self, models: ModelFolder, cache: Cache) -> None:
        super().__init__(Weights.fetch(), models)
        self.cache = cache
        self.topic = f"texts-{cache.digest([models.adapter.read_bytes()])}"
        code = source_code("asr", "text")
        self.version = cache.digest([self.topic.encode(), models.phones.read_bytes(), code])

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

    def check(
        self,
        window: Window,
        guesses: Sequence[Guess],
        log_probs: np.ndarray,
        passage: Sequence[str] | None,
    ) -> list[HeardWord]:
        def checked() -> np.ndarray:
            words = Recogniser.check(self, window, guesses, log_probs, passage)
            return np.array(json.dumps([astuple(word) for word in words]))

        sources = [repr((window.span, guesses, passage)).encode(), window.samples.tobytes()]
        stored = json.loads(str(self.cache.array(f"words-{self.version}", sources, checked)))
        return [
            HeardWord(text, Span(*span), confidence, support, tuple(Span(*a) for a in attempts))
            for text, span, confidence, support, attempts in stored
        ]

    def prepare(self, recordings: Iterable[np.ndarray]) -> None:
        """Transcribes many short recordings together, which is far quicker than one by one."""
        waiting: list[Tensor] = []
        for samples in tqdm(sorted(recordings, key=len), desc="transcribing", mininterval=5):
            sound = levelled(samples)
            for span in find_windows(sound, find_speech(sound)):
                window = cut(sound, span)
                if not self._knows(states := self.states_to_decode(window, self.encode(window))):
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
