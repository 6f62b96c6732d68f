"""Beam search over a batch of windows, giving each its likeliest texts."""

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
BEAMS = 4
MOST_HYPOTHESES = 8
# In nats: how far behind a whole text the beams must fall for the search to stop.
MARGIN = 1.0


@dataclass(frozen=True, slots=True)
class Guess:
    """A word as the decoder heard it, before the audio has had its say."""

    text: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Hypothesis:
    guesses: tuple[Guess, ...]
    log_probability: float


@dataclass(frozen=True, slots=True)
class Transcription:
    # The likeliest first.
    hypotheses: tuple[Hypothesis, ...]
    english: float

    @property
    def guesses(self) -> tuple[Guess, ...]:
        return self.hypotheses[0].guesses


@dataclass(frozen=True, slots=True)
class _Beam:
    # Tokens with their probabilities.
    written: tuple[tuple[int, float], ...] = ()
    score: float = 0.0


class _Search:
    """The beams of one window."""

    def __init__(self, frames: int, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.steps_left = 4 + frames * FRAME_MS * MOST_TOKENS_PER_SECOND // 1000
        self.beams, self.sources = [_Beam()], [0]
        self.ended: list[_Beam] = []
        # The first text whose end was the likeliest step. A text that stops halfway has a better
        # score than a whole one, so the search may not stop before there is such a text.
        self.whole: _Beam | None = None
        self.is_over = False

    def step(self, log_probs: Tensor) -> None:
        totals = log_probs + torch.tensor([beam.score for beam in self.beams])[:, None]
        scores, places = totals.flatten().topk(2 * BEAMS)
        going: list[tuple[int, _Beam]] = []
        for rank, (score, place) in enumerate(zip(scores.tolist(), places.tolist(), strict=True)):
            source, output = divmod(place, totals.shape[1])
            beam, token = self.beams[source], int(self.vocabulary.outputs[output])
            if token != self.vocabulary.end:
                written = (*beam.written, (token, math.exp(score - beam.score)))
                going.append((source, _Beam(written, score)))
                continue
            self.ended.append(_Beam(beam.written, score))
            if rank == 0 and self.whole is None:
                self.whole = self.ended[-1]
        self.sources = [source for source, _ in going[:BEAMS]]
        self.beams = [beam for _, beam in going[:BEAMS]]
        self.steps_left -= 1
        is_beaten = self.whole is not None and self.beams[0].score < self.whole.score - MARGIN
        self.is_over = is_beaten or not self.steps_left

    def hypotheses(self) -> tuple[Hypothesis, ...]:
        best = sorted(self.ended, key=lambda beam: -beam.score)[:MOST_HYPOTHESES]
        kept = dict.fromkeys([*best, self.whole or self.beams[0]])
        return tuple(Hypothesis(_guesses(b.written, self.vocabulary), b.score) for b in kept)


@torch.no_grad()
def transcribe(decoder: Decoder, windows: Sequence[Tensor]) -> list[Transcription]:
    memory = decoder.cross_attention_memory(windows)
    hidden = decoder(torch.tensor([decoder.vocabulary.prefix] * len(windows)), memory)
    english = decoder.language_scores(hidden[:, 0]).softmax(-1)[:, 0].tolist()
    searches = batch = [_Search(len(states), decoder.vocabulary) for states in windows]
    hidden = hidden[:, -1:]
    while True:
        log_probs = decoder.token_scores(hidden).log_softmax(-1).cpu()
        for search, rows in zip(batch, log_probs, strict=True):
            search.step(rows)
        going = [place for place, search in enumerate(batch) if not search.is_over]
        if not going:
            break
        if len(going) < len(batch):
            memory.keep_windows(going)
            batch = [batch[place] for place in going]
        tokens = torch.tensor([[beam.written[-1][0] for beam in each.beams] for each in batch])
        hidden = decoder.step(tokens, torch.tensor([each.sources for each in batch]), memory)
    return [
        Transcription(s.hypotheses(), share) for s, share in zip(searches, english, strict=True)
    ]


def _guesses(written: Sequence[tuple[int, float]], vocabulary: Vocabulary) -> tuple[Guess, ...]:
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
