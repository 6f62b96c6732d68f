"""Listens to an answer: first for what was said, then for how well given words were said."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from ml.acoustic.hearing import WINDOWS_AT_ONCE
from ml.asr.lattice import likeliest
from ml.asr.recogniser import HeardWord, Recogniser, Window
from ml.audio.speech import find_speech
from ml.audio.windows import cut, find_windows, levelled
from ml.grading.evidence import Evidence, gather
from ml.grading.pieces import LONGEST_PIECE_MS, Piece, cut_pieces
from ml.grading.sound import with_edges
from ml.types import Progress, Span, Stage


@dataclass(frozen=True, slots=True, eq=False)
class Heard:
    samples: np.ndarray
    speech: tuple[Span, ...] = ()
    words: tuple[HeardWord, ...] = ()
    # How likely it is that the speech is English.
    english: float = 1.0
    # The last window, which in a short answer is also its only piece.
    window: Window | None = None


class Listener:
    def __init__(self, recogniser: Recogniser) -> None:
        self.recogniser = recogniser

    def hear(self, samples: np.ndarray, progress: Progress | None = None) -> Heard:
        """The recogniser is never told the text: what it makes of the words is evidence."""
        samples = levelled(samples)
        speech = tuple(find_speech(samples))
        if not speech:
            return Heard(samples)
        spans = window_spans(samples, speech)
        words: list[HeardWord] = []
        english, word_counts = [], []
        for first in range(0, len(spans), WINDOWS_AT_ONCE):
            if progress:
                progress(Stage.TRANSCRIBING, first / len(spans))
            windows = [self.window(samples, span) for span in spans[first:][:WINDOWS_AT_ONCE]]
            transcriptions = self.recogniser.transcribe([window.states for window in windows])
            for window, transcription in zip(windows, transcriptions, strict=True):
                log_probs = self.recogniser.phone_scores(window.states)
                guesses = likeliest(transcription.hypotheses, log_probs)
                words += self.recogniser.check(window, guesses, log_probs, None)
                english.append(transcription.english)
                word_counts.append(len(guesses) + 1)
        share = float(np.average(english, weights=word_counts))
        return Heard(samples, speech, tuple(words), share, windows[-1])

    def examine(
        self, heard: Heard, words: Sequence[str], progress: Progress | None = None
    ) -> dict[Piece, Evidence]:
        """`words` are the text that was to be read, or else those that were heard."""
        pieces = cut_pieces(words, heard.words, with_edges(heard.samples, heard.speech))
        found = {}
        for number, piece in enumerate(pieces):
            if progress:
                progress(Stage.TAGGING, number / len(pieces))
            window = heard.window
            if window is None or window.span != piece.span:
                window = self.window(heard.samples, piece.span)
            found[piece] = self.measure(window, [words[place] for place in piece.places])
        return found

    def measure(self, window: Window, words: Sequence[str]) -> Evidence:
        phones = self.recogniser.phone_scores(window.states)
        return gather(window, words, phones, self.expect(window.states, words))

    @torch.no_grad()
    def expect(self, states: Tensor, words: Sequence[str]) -> np.ndarray:
        """Leads the decoder through `words`. For each, and then for the end: its log probability,
        how far that is behind the decoder's own choice, and the decoder's entropy."""
        decoder = self.recogniser.decoder
        vocabulary = decoder.vocabulary
        spelt = [vocabulary.encode([word]) for word in words]
        tokens = [token for word in spelt for token in word][: len(decoder.positions) // 2]
        memory = decoder.cross_attention_memory([states])
        hidden = decoder(torch.tensor([vocabulary.prefix + tokens]), memory)
        scores = decoder.token_scores(hidden[0, len(vocabulary.prefix) - 1 :])
        log_probs = scores.cpu().log_softmax(-1)
        spellings = [*(vocabulary.pieces[token].lower() for token in tokens), ""]
        own = torch.stack(
            [
                row[self._outputs[spelling]].logsumexp(0)
                for row, spelling in zip(log_probs, spellings, strict=True)
            ]
        )
        behind = (own - log_probs.amax(1)).clamp(max=0)
        by_token = torch.stack([own, behind, -(log_probs.exp() * log_probs).sum(1)], 1).numpy()
        edges = np.cumsum([0, *map(len, spelt), 1])
        return np.array([by_token[first:after].sum(0) for first, after in pairwise(edges)])

    @cached_property
    def _outputs(self) -> dict[str, list[int]]:
        """The decoder's outputs by their spelling, since a word is right in either letter case."""
        vocabulary = self.recogniser.decoder.vocabulary
        outputs = defaultdict(list)
        for output, token in enumerate(vocabulary.outputs.tolist()):
            outputs[vocabulary.pieces.get(token, "").lower()].append(output)
        return outputs

    def window(self, samples: np.ndarray, span: Span) -> Window:
        sound = levelled(cut(samples, span))
        return Window(span, sound, self.recogniser.encode(sound))


def window_spans(samples: np.ndarray, speech: Sequence[Span]) -> list[Span]:
    """A short answer is heard whole, as the corpus's sentences were."""
    if speech and (whole := with_edges(samples, speech)).duration_ms <= LONGEST_PIECE_MS:
        return [whole]
    return find_windows(samples, speech)
