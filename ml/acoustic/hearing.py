"""Listens to a recording once, for both its words and the acoustic head's scores."""

import math
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from torch import Tensor

from ml.acoustic.head import Head, head_inputs
from ml.acoustic.reader import TrackReader
from ml.acoustic.silences import long_silences, shortened
from ml.asr.encoder import FRAME_MS, FRAME_SAMPLES
from ml.asr.graph import BLANK
from ml.asr.phones import SYMBOLS
from ml.asr.recogniser import HeardWord, Recogniser, Window
from ml.asr.transcription import Transcription
from ml.audio.speech import find_speech
from ml.audio.windows import SAMPLES_PER_MS, cut, find_windows, level_gain, levelled
from ml.models import passes
from ml.models.hardware import has_bfloat16, lanes_on, side_by_side
from ml.types import Progress, Span, Stage

if TYPE_CHECKING:
    from ml.asr.vosk import VoskRecogniser

# Decoding windows together is quicker, up to about this many. They take 220 MB meanwhile.
WINDOWS_AT_ONCE = 8 if has_bfloat16() else 4
# Of a window's time. Decoding takes the rest.
ENCODING_SHARE = 0.55
# The log probability of a phone where there is no speech.
SILENT = -20.0


@dataclass(frozen=True, slots=True, eq=False)
class Hearing:
    words: tuple[HeardWord, ...]
    # Log odds by 40 ms frame and track.
    tracks: np.ndarray
    # Log probabilities by 20 ms frame and symbol of the phone model.
    phones: np.ndarray
    speech: tuple[Span, ...]
    # How likely it is that the speech is English.
    english: float


@dataclass(frozen=True, slots=True, eq=False)
class _HeardWindow:
    span: Span
    head_inputs: Tensor
    phones: np.ndarray
    words: Sequence[HeardWord] = ()
    english: float = 1.0
    # How much of a say it has in the language.
    weight: int = 1


def hear(
    samples: np.ndarray,
    recogniser: Recogniser,
    heads: Sequence[Head],
    passage: Sequence[str] | None = None,
    vosk: "VoskRecogniser | None" = None,
    progress: Progress | None = None,
) -> Hearing:
    """With `vosk`, the words are Vosk's and Whisper's encoder serves only the head."""
    gain = passes.steady_gain(level_gain(samples))
    speech, spans = _speech_and_windows(levelled(samples, gain))
    lanes = lanes_on(recogniser.weights.device)

    def listen(new: Sequence[Span]) -> Iterator[_HeardWindow]:
        meter = _Meter(new, progress)
        listener = _Listener(samples, gain, recogniser, passage, vosk is None, meter)
        return chain.from_iterable(side_by_side(listener.listen, _batches(new), lanes))

    def listen_across(new: Sequence[Span]) -> Iterator[tuple[Tensor, slice]]:
        return side_by_side(partial(_across, samples, gain, recogniser), new, lanes)

    reader = TrackReader(heads, len(samples) // SAMPLES_PER_MS)
    phones = np.full((len(samples) // FRAME_SAMPLES, len(SYMBOLS)), SILENT, np.float32)
    phones[:, BLANK] = 0
    words: list[HeardWord] = []
    english, weights = [], []
    for heard in passes.over(spans, listen, "hearing", gain, passage):
        reader.feed(heard.span, heard.head_inputs)
        phones[heard.span.start_ms // FRAME_MS :][: len(heard.phones)] = heard.phones
        words += heard.words
        english.append(heard.english)
        weights.append(heard.weight)
    if vosk and speech:
        words = _vosk_words(vosk, levelled(samples), passage)
    silences = long_silences(words, speech)
    for silence, heard_again in zip(
        silences, passes.over(silences, listen_across, "silence", gain), strict=True
    ):
        reader.fill_silence(silence, *heard_again)
    share = float(np.average(english, weights=weights)) if english else 1.0
    return Hearing(tuple(words), reader.scores, phones, tuple(speech), share)


def _speech_and_windows(samples: np.ndarray) -> tuple[list[Span], list[Span]]:
    speech = find_speech(samples)
    return speech, find_windows(samples, speech)


def _across(
    samples: np.ndarray, gain: np.float32, recogniser: Recogniser, silence: Span
) -> tuple[Tensor, slice]:
    """The head's inputs for a long silence made short, and the frames that stand for it."""
    sound, frames = shortened(samples, silence)
    sound = levelled(sound, gain)
    return head_inputs(recogniser.encode(sound), sound), frames


def _batches(spans: Sequence[Span]) -> list[Sequence[Span]]:
    """An even number, so that two lanes finish together. Rounding differs a little with a window's
    company, so the batches must not depend on the number of cores."""
    count = min(len(spans), math.ceil(len(spans) / WINDOWS_AT_ONCE / 2) * 2)
    return [spans[len(spans) * n // count : len(spans) * (n + 1) // count] for n in range(count)]


class _Meter:
    """Reports the share of the work that is done, as the lanes tell it, one at a time."""

    def __init__(self, spans: Sequence[Span], progress: Progress | None) -> None:
        self._total_ms = max(1, sum(span.duration_ms for span in spans))
        self._done_ms = 0.0
        self._progress = progress
        self._lock = threading.Lock()
        self.add(0)

    def add(self, done_ms: float) -> None:
        with self._lock:
            self._done_ms += done_ms
            if self._progress:
                self._progress(Stage.TRANSCRIBING, min(1.0, self._done_ms / self._total_ms))


class _Listener:
    def __init__(
        self,
        samples: np.ndarray,
        gain: np.float32,
        recogniser: Recogniser,
        passage: Sequence[str] | None,
        writes_words: bool,
        meter: _Meter,
    ) -> None:
        self._samples, self._gain = samples, gain
        self._recogniser, self._passage = recogniser, passage
        self._writes_words, self._meter = writes_words, meter

    def listen(self, spans: Sequence[Span]) -> list[_HeardWindow]:
        windows = [self._encoded(span) for span in spans]
        texts = self._transcribed(windows) if self._writes_words else [None] * len(spans)
        heard = [self._checked(window, text) for window, text in zip(windows, texts, strict=True)]
        self._meter.add((1 - ENCODING_SHARE) * sum(span.duration_ms for span in spans))
        return heard

    def _encoded(self, span: Span) -> Window:
        # Levelled piece by piece, as a levelled copy of an hour would take 230 MB.
        sound = levelled(cut(self._samples, span), self._gain)
        window = Window(span, sound, self._recogniser.encode(sound))
        self._meter.add(ENCODING_SHARE * span.duration_ms)
        return window

    def _transcribed(self, windows: Sequence[Window]) -> list[Transcription]:
        states = [self._recogniser.states_to_decode(each.samples, each.states) for each in windows]
        return self._recogniser.transcribe(states)

    def _checked(self, window: Window, text: Transcription | None) -> _HeardWindow:
        phones = self._recogniser.phone_scores(window.states)
        heard = _HeardWindow(window.span, head_inputs(window.states, window.samples), phones)
        if text is None:
            return heard
        guesses = self._recogniser.choose(text, phones)
        words = self._recogniser.check(window, guesses, phones, self._passage)
        return replace(heard, words=words, english=text.english, weight=len(guesses) + 1)


def _vosk_words(
    vosk: "VoskRecogniser", samples: np.ndarray, passage: Sequence[str] | None
) -> list[HeardWord]:
    words, attempts = [], []
    for word in vosk.recognise(samples, passage):
        if word.span and word.is_fragment:
            attempts.append(word.span)
        elif word.span:
            sure = word.confidence or 0.0
            words.append(HeardWord(word.text, word.span, sure, sure, tuple(attempts)))
            attempts = []
    return words
