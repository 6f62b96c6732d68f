"""Listens to a recording once, for both its words and the acoustic head's scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ml.acoustic.head import Head, head_inputs
from ml.acoustic.reader import TrackReader
from ml.asr.lattice import likeliest
from ml.asr.recogniser import HeardWord, Recogniser, Window
from ml.audio.speech import find_speech
from ml.audio.windows import SAMPLES_PER_MS, cut, find_windows, levelled
from ml.types import Progress, Span, Stage

if TYPE_CHECKING:
    from ml.asr.vosk import VoskRecogniser

# Decoding windows together is quicker; each takes up to 55 MB while it is decoded.
WINDOWS_AT_ONCE = 8


@dataclass(frozen=True, slots=True, eq=False)
class Hearing:
    words: tuple[HeardWord, ...]
    # Log odds by 40 ms frame and track.
    tracks: np.ndarray
    speech: tuple[Span, ...]
    # How likely it is that the speech is English.
    english: float


def hear(
    samples: np.ndarray,
    recogniser: Recogniser,
    heads: Sequence[Head],
    passage: Sequence[str] | None = None,
    vosk: "VoskRecogniser | None" = None,
    progress: Progress | None = None,
) -> Hearing:
    """With `vosk`, the words are Vosk's and Whisper's encoder serves only the head."""
    duration_ms = len(samples) // SAMPLES_PER_MS
    samples = levelled(samples)
    speech = find_speech(samples)
    spans = find_windows(samples, speech)
    reader = TrackReader(heads, duration_ms)
    words: list[HeardWord] = []
    english: list[float] = []
    word_counts: list[int] = []
    for first in range(0, len(spans), WINDOWS_AT_ONCE):
        windows: list[Window] = []
        for span in spans[first : first + WINDOWS_AT_ONCE]:
            if progress:
                progress(Stage.TRANSCRIBING, (first + 0.7 * len(windows)) / len(spans))
            sound = cut(samples, span)
            windows.append(Window(span, sound, recogniser.encode(sound)))
            reader.feed(span, head_inputs(windows[-1].states, sound))
        if vosk is None:
            transcriptions = recogniser.transcribe([window.states for window in windows])
            for window, transcription in zip(windows, transcriptions, strict=True):
                log_probs = recogniser.phone_scores(window.states)
                guesses = likeliest(transcription.hypotheses, log_probs)
                words += recogniser.check(window, guesses, log_probs, passage)
                english.append(transcription.english)
                word_counts.append(len(guesses) + 1)
    if vosk and speech:
        words = _vosk_words(vosk, samples, passage)
    share = float(np.average(english, weights=word_counts)) if english else 1.0
    return Hearing(tuple(words), reader.scores, tuple(speech), share)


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
