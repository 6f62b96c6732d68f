"""Times the letters of fluent speech with wav2vec2, so that the synthesiser knows where to cut."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import torch

from ml.asr.encoder import FRAME_MS
from ml.asr.graph import Graph
from ml.asr.int8 import Int8Linear
from ml.asr.timing import word_spans
from ml.models.downloads import fetch_model
from ml.training.cache import Cache
from ml.types import Span

REPOSITORY = "facebook/wav2vec2-base-960h"


@dataclass(frozen=True, slots=True)
class AlignedWord:
    text: str
    span: Span
    letters_ms: tuple[int, ...]


@cache
def _model() -> tuple[Any, dict[str, int]]:
    from transformers import Wav2Vec2ForCTC

    folder = fetch_model(REPOSITORY, ("config.json", "model.safetensors", "vocab.json"))
    model = Wav2Vec2ForCTC.from_pretrained(folder).eval().requires_grad_(False)
    encoder = model.wav2vec2.encoder
    for name, layer in list(encoder.named_modules()):
        if isinstance(layer, torch.nn.Linear):
            encoder.set_submodule(name, Int8Linear(layer.weight, layer.bias))
    return model, json.loads((folder / "vocab.json").read_bytes())


def letters_of(word: str) -> str:
    return re.sub("[^a-z]", "", word)


def align(samples: np.ndarray, words: Sequence[str], store: Cache) -> list[AlignedWord]:
    sources = [samples.tobytes(), " ".join(words).encode()]
    onsets = store.array("letters", sources, lambda: _letter_frames(samples, words)) * FRAME_MS
    if not len(onsets):
        return []
    letters = np.split(onsets, np.cumsum([len(letters_of(word)) for word in words])[:-1])
    spans = word_spans(samples, [Span(int(each[0]), int(each[-1]) + FRAME_MS) for each in letters])
    return [
        AlignedWord(word, span, tuple(map(int, times)))
        for word, span, times in zip(words, spans, letters, strict=True)
    ]


@torch.no_grad()
def letter_scores(samples: np.ndarray) -> tuple[torch.Tensor, dict[str, int]]:
    """Log probabilities by frame and letter, and each letter's number."""
    model, alphabet = _model()
    standard = torch.from_numpy((samples - samples.mean()) / (samples.std() + 1e-7))
    return model(standard[None]).logits[0].log_softmax(-1), alphabet


def _letter_frames(samples: np.ndarray, words: Sequence[str]) -> np.ndarray:
    log_probs, alphabet = letter_scores(samples)
    log_probs[:, 0] = log_probs[:, [0, alphabet["|"], alphabet["'"]]].logsumexp(-1)
    graph: Graph[str] = Graph()
    last = graph.start
    for word in words:
        node = graph.add(word, [alphabet[letter] for letter in letters_of(word).upper()])
        graph.link(last, node)
        last = node
    visits = graph.best_path(log_probs.numpy(), [(last, 0.0)])
    return np.array([frame for visit in visits for frame in visit.onsets])
