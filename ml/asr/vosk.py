"""Vosk as the recogniser, with its own word times and confidences."""

import json
from collections.abc import Iterator, Sequence
from importlib import metadata
from typing import Any

import numpy as np
import vosk

from ml.asr.vosk_grammar import UNKNOWN_WORDS, StutterGrammar
from ml.asr.vosk_models import find_model
from ml.audio.decode import SAMPLE_RATE
from ml.audio.playback import audible_gain, pcm16
from ml.models.downloads import ModelUnavailable
from ml.types import UNINTELLIGIBLE, InputError, Progress, Span, Stage, Word

# With less of a passage in its vocabulary, a model is for another language.
MIN_KNOWN_SHARE = 0.5

# Vosk looks for the end of an utterance only between chunks.
_CHUNK_SAMPLES = SAMPLE_RATE // 5
_ERRORS_ONLY = -2


class VoskRecogniser:
    def __init__(self, model: str, progress: Progress | None = None) -> None:
        """`model` is a folder or a Vosk model's name. Raises ModelUnavailable."""
        folder = find_model(model, progress).resolve()
        vosk.SetLogLevel(_ERRORS_ONLY)
        try:
            self._model = vosk.Model(model_path=str(folder))
        except Exception as error:  # Vosk raises nothing narrower
            raise ModelUnavailable(
                f"The Vosk model in {folder} could not be loaded. It may be incomplete or damaged."
            ) from error
        self.version = f"{folder.name} (vosk {metadata.version('vosk')})"
        # The large models have a fixed graph, and decode freely whatever grammar they are given.
        self.takes_grammar = any((folder / name).is_file() for name in ("graph/Gr.fst", "Gr.fst"))

    def recognise(
        self,
        samples: np.ndarray,
        passage_words: Sequence[str] | None = None,
        progress: Progress | None = None,
    ) -> list[Word]:
        """Words in order, timed from the start of `samples` and numbered by utterance."""
        grammar = self._grammar(passage_words) if passage_words and self.takes_grammar else None
        phrases = [json.dumps(grammar.phrases(), ensure_ascii=False)] if grammar else []
        decoder = vosk.KaldiRecognizer(self._model, SAMPLE_RATE, *phrases)
        decoder.SetWords(True)
        utterances = filter(None, _results(decoder, samples, progress))
        heard = [(number, item) for number, items in enumerate(utterances) for item in items]
        texts = [item["word"].lower() for _, item in heard]
        if grammar:
            texts = grammar.with_fragments(texts)
        duration_ms = len(samples) * 1000 // SAMPLE_RATE
        return [
            Word(
                UNINTELLIGIBLE if text in UNKNOWN_WORDS else text,
                span=Span(*(min(duration_ms, round(1000 * item[key])) for key in ("start", "end"))),
                confidence=min(1.0, float(item["conf"])),
                utterance=number,
            )
            for text, (number, item) in zip(texts, heard, strict=True)
        ]

    def _grammar(self, passage_words: Sequence[str]) -> StutterGrammar:
        grammar = StutterGrammar(
            passage_words, lambda word: self._model.vosk_model_find_word(word) >= 0
        )
        if grammar.known_share < MIN_KNOWN_SHARE:
            raise InputError(
                "The Vosk model lacks most of the passage's words. "
                "Check that it is a model for the passage's language."
            )
        return grammar


def _results(
    decoder: vosk.KaldiRecognizer, samples: np.ndarray, progress: Progress | None
) -> Iterator[list[dict[str, Any]]]:
    gain = audible_gain(samples)
    for start in range(0, len(samples), _CHUNK_SAMPLES):
        if decoder.AcceptWaveform(pcm16(samples[start : start + _CHUNK_SAMPLES] * gain)):
            yield json.loads(decoder.Result()).get("result", [])
            if progress:
                progress(Stage.TRANSCRIBING, start / len(samples))
    yield json.loads(decoder.FinalResult()).get("result", [])
