"""Verbatim recognition: Whisper proposes the words, and the phone model checks and times them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from ml.asr.adapter import Adapter
from ml.asr.decoder import Decoder
from ml.asr.encoder import FRAME_MS, Encoder
from ml.asr.graph import BLANK, Visit
from ml.asr.lattice import best_reading, likeliest, slots_for
from ml.asr.passage import against_passage
from ml.asr.phones import PhoneModel
from ml.asr.subject import without_subject_bias
from ml.asr.timing import word_spans
from ml.asr.transcription import Guess, Transcription, transcribe
from ml.asr.whisper import Weights
from ml.audio.windows import SAMPLES_PER_MS
from ml.models.folder import ModelFolder
from ml.models.layers import load_network
from ml.text.lexicon import pronounce
from ml.types import Span

# A stretch with no words but this many phones is speech that the decoder passed over.
MISSED_PHONES = 10
MISSED_MARGIN_FRAMES = 4
# Whisper mishears a window this short, above all at its edges, unless silence is put around it.
SHORT_WINDOW_MS = 5000
PADDED_MS, LEAD_IN_MS = 8000, 200
# An attempt at a word this short is the word itself, if it lasts this share of the word's time.
MOST_PHONES_MISTAKEN = 3
WHOLE_ATTEMPT = 1.05


@dataclass(frozen=True, slots=True, eq=False)
class Window:
    span: Span
    samples: np.ndarray
    states: Tensor


@dataclass(frozen=True, slots=True)
class HeardWord:
    text: str
    span: Span
    confidence: float
    # How well the phones bear it out, from 0 to 1.
    support: float
    # Broken-off attempts before it, by the phone model.
    attempts: tuple[Span, ...] = ()


class Recogniser:
    def __init__(self, weights: Weights, models: ModelFolder) -> None:
        self.weights, self.models = weights, models
        self.phones = load_network(PhoneModel(), models.phones)

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.weights)

    @cached_property
    def decoder(self) -> Decoder:
        return Decoder(self.weights, load_network(Adapter(), self.models.adapter))

    def load(self, decoder: bool = True) -> None:
        """Does now what would otherwise wait for the first window."""
        for part in ("encoder", "decoder") if decoder else ("encoder",):
            getattr(self, part)

    def encode(self, samples: np.ndarray) -> Tensor:
        return self.encoder(samples).cpu()

    def states_to_decode(self, samples: np.ndarray, states: Tensor) -> Tensor:
        """`states` are those of `samples`, and serve unless these are short."""
        if len(samples) >= SHORT_WINDOW_MS * SAMPLES_PER_MS:
            return states
        before = LEAD_IN_MS * SAMPLES_PER_MS
        return self.encode(
            np.pad(samples, (before, PADDED_MS * SAMPLES_PER_MS - before - len(samples)))
        )

    def transcribe(self, windows: Sequence[Tensor]) -> list[Transcription]:
        return transcribe(self.decoder, windows)

    @torch.no_grad()
    def phone_scores(self, states: Tensor) -> np.ndarray:
        """Log probabilities by frame and symbol."""
        return self.phones(PhoneModel.inputs(states)[None])[0].numpy()

    def choose(self, text: Transcription, log_probs: np.ndarray) -> tuple[Guess, ...]:
        """The likeliest of a window's texts, given its `phone_scores`."""
        texts = without_subject_bias(text.hypotheses) if self._knows_podcasts else text.hypotheses
        return likeliest(texts, log_probs)

    @cached_property
    def _knows_podcasts(self) -> bool:
        # A set that is still being trained has no manifest.
        return self.models.manifest_file.is_file() and self.models.manifest()["non_commercial"]

    def check(
        self,
        window: Window,
        guesses: Sequence[Guess],
        log_probs: np.ndarray,
        passage: Sequence[str] | None,
    ) -> list[HeardWord]:
        """`log_probs` are the window's `phone_scores`."""

        def read(guesses: Sequence[Guess]) -> list[Visit[Guess]]:
            slots = slots_for(guesses)
            return best_reading(against_passage(slots, passage) if passage else slots, log_probs)

        visits = read(guesses)
        if missed := _missed_speech(visits, log_probs):
            found = self.transcribe([window.states[frames] for frames in missed.values()])
            kept = [[] if visit.token.text.endswith("-") else [visit.token] for visit in visits]
            kept.append([])
            for place, transcription in zip(missed, found, strict=True):
                kept[place][:0] = likeliest(transcription.hypotheses, log_probs[missed[place]])
            visits = read([guess for group in kept for guess in group])
        return _heard_words(visits, window)


def _missed_speech(visits: Sequence[Visit[Guess]], log_probs: np.ndarray) -> dict[int, slice]:
    """The frames of each such stretch, by the place of the visit that follows it."""
    best = log_probs.argmax(1)
    is_onset = (best != BLANK) & (np.diff(best, prepend=BLANK) != 0)
    starts = [0, *(visit.end + MISSED_MARGIN_FRAMES for visit in visits)]
    ends = [*(max(0, visit.onsets[0] - MISSED_MARGIN_FRAMES) for visit in visits), len(best)]
    gaps = (slice(start, end) for start, end in zip(starts, ends, strict=True))
    return {place: gap for place, gap in enumerate(gaps) if is_onset[gap].sum() >= MISSED_PHONES}


def _heard_words(visits: Sequence[Visit[Guess]], window: Window) -> list[HeardWord]:
    cores = [Span(visit.onsets[0] * FRAME_MS, visit.end * FRAME_MS) for visit in visits]
    words: list[HeardWord] = []
    attempts: list[Span] = []
    for visit, within in zip(visits, word_spans(window.samples, cores), strict=True):
        span = Span(window.span.start_ms + within.start_ms, window.span.start_ms + within.end_ms)
        if visit.token.text.endswith("-"):
            attempts.append(span)
            continue
        confidence = visit.token.confidence or visit.support
        word = HeardWord(visit.token.text, span, confidence, visit.support, tuple(attempts))
        is_in_a_run = bool(words) and words[-1].text == word.text
        words += _as_whole_words(word) if _are_whole(word, is_in_a_run) else [word]
        attempts = []
    return words


def _are_whole(word: HeardWord, is_in_a_run: bool) -> bool:
    """The phone model takes a quick "the the" for attempts, but they last as long as the word."""
    if not word.attempts or len(pronounce(word.text)) > MOST_PHONES_MISTAKEN:
        return False
    usual = np.median([attempt.duration_ms for attempt in word.attempts])
    return is_in_a_run or bool(usual >= WHOLE_ATTEMPT * word.span.duration_ms)


def _as_whole_words(word: HeardWord) -> list[HeardWord]:
    return [replace(word, span=span, attempts=()) for span in (*word.attempts, word.span)]
