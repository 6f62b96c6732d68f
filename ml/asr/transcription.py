"""Greedy decoding of a batch of windows into words with confidences."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ml.asr.decoder import Decoder
from ml.asr.encoder import FRAME_MS
from ml.asr.vocabulary import WORD_START, Vocabulary

# Nobody speaks faster, so more than this is the decoder looping.
MOST_TOKENS_PER_SECOND = 8


@dataclass(frozen=True, slots=True)
class Guess:
    """A word as the decoder heard it, before the audio has had its say."""

    text: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Transcription:
    guesses: tuple[Guess, ...]
    english: float


@torch.no_grad()
def transcribe(decoder: Decoder, windows: Sequence[Tensor]) -> list[Transcription]:
    vocabulary = decoder.vocabulary
    memory = decoder.listen(windows)
    hidden = decoder(torch.tensor([vocabulary.prefix] * len(windows)), memory)
    english = decoder.language_scores(hidden[:, 0]).softmax(-1)[:, 0].tolist()
    limits = [4 + len(states) * FRAME_MS * MOST_TOKENS_PER_SECOND // 1000 for states in windows]
    written: list[list[tuple[int, float]]] = [[] for _ in windows]
    rows, finished = list(range(len(windows))), set()
    while True:
        probabilities, choices = decoder.token_scores(hidden[:, -1]).softmax(-1).max(-1)
        tokens = vocabulary.outputs[choices]
        for row, token, probability in zip(
            rows, tokens.tolist(), probabilities.tolist(), strict=True
        ):
            if token == vocabulary.end or len(written[row]) == limits[row]:
                finished.add(row)
            if row not in finished:
                written[row].append((token, probability))
        going = [place for place, row in enumerate(rows) if row not in finished]
        if not going:
            break
        if len(going) <= len(rows) // 2:  # dropping rows copies the audio's memory, so do it seldom
            memory.keep(torch.tensor(going))
            rows, tokens = [rows[place] for place in going], tokens[going]
        hidden = decoder(tokens[:, None], memory)
    return [
        Transcription(_guesses(pieces, vocabulary), share)
        for pieces, share in zip(written, english, strict=True)
    ]


def _guesses(written: list[tuple[int, float]], vocabulary: Vocabulary) -> tuple[Guess, ...]:
    words: list[list[tuple[str, float]]] = []
    for token, probability in written:
        piece = vocabulary.pieces[token]
        if piece.startswith(WORD_START) or not words:
            words.append([])
        words[-1].append((piece.removeprefix(WORD_START), probability))
    guesses = (
        Guess("".join(piece for piece, _ in word).lower().strip("'"), math.prod(p for _, p in word))
        for word in words
    )
    return tuple(guess for guess in guesses if guess.text)
