"""An answer that comes as a recording: its words, its scores and its pronunciation feedback."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ml.audio.quality import quality_warnings
from ml.audio.windows import SAMPLES_PER_MS, levelled
from ml.engine import Engine
from ml.grading import feedback
from ml.grading.evidence import Evidence
from ml.grading.joining import NO_MARKS, Scores, for_share_read, mean_scores
from ml.grading.listener import Heard, Listener
from ml.grading.pieces import Piece
from ml.grading.scorer import Scorer
from ml.grading.sound import through_codec
from ml.grading.speech_flow import flow_of
from ml.grading.stutter_removal import FluentAudio, remove_stutters, untouched
from ml.grading.types import ReferralReason, Response, SpokenWord
from ml.text.lexicon import FILLERS
from ml.types import Progress, Span

# A learner's accent lowers Whisper's belief in English further than a patient's does.
LEAST_ENGLISH = 0.02
LEAST_SHARE_READ = 0.5


@dataclass(frozen=True, slots=True)
class SpeechMarker:
    engine: Engine
    scorer: Scorer

    def mark(
        self,
        samples: np.ndarray,
        text: Sequence[str],
        stutters: bool = False,
        progress: Progress | None = None,
    ) -> Response:
        """`text` is what was to be read aloud, and is empty for free speech."""
        draft = partial(self.engine.draft, samples, " ".join(text) or None, progress, people=1)
        fluent = remove_stutters(samples, draft(), text) if stutters else untouched(samples)
        response = self._mark_fluent(fluent, text, progress)
        if response.earns_marks and not stutters:
            response = replace(response, flow=flow_of(draft()))
        return replace(response, duration_ms=len(samples) // SAMPLES_PER_MS)

    def _mark_fluent(
        self, fluent: FluentAudio, text: Sequence[str], progress: Progress | None
    ) -> Response:
        listener = Listener(self.engine.recogniser)
        heard = listener.hear(through_codec(levelled(fluent.samples)), progress)
        words = self._words(heard, fluent)
        own = [n for n, word in enumerate(words) if not word.set_aside and word.text not in FILLERS]
        response = Response(words, warnings=quality_warnings(fluent.samples, heard.speech))
        if not heard.speech or not (text or own):
            return replace(response, referrals=(ReferralReason.SILENT,))
        if not text and heard.english < LEAST_ENGLISH:
            return replace(response, referrals=(ReferralReason.OTHER_LANGUAGE,))
        pieces = listener.examine(heard, text or [words[n].text for n in own], progress)
        if not pieces or (text and not self.scorer.is_the_text(list(pieces.values()))):
            return replace(response, scores=NO_MARKS, referrals=(ReferralReason.NOT_THE_TEXT,))
        scores = self._scores(pieces, read_aloud=bool(text))
        faults = self._faults(pieces, fluent, read_aloud=bool(text))
        if not text:
            chances = {own[place]: chance for place, (_, chance) in faults.items()}
            notes = tuple(feedback.on_free_speech(words, chances))
            return replace(response, scores=scores, feedback=notes)
        share = sum(len(piece.places) for piece in pieces) / len(text)
        return replace(
            response,
            scores=for_share_read(scores, share),
            feedback=tuple(feedback.on_reading(words, text, faults)),
            referrals=(ReferralReason.TOO_SHORT,) if share < LEAST_SHARE_READ else (),
        )

    def _words(self, heard: Heard, fluent: FluentAudio) -> tuple[SpokenWord, ...]:
        confidences = self.scorer.confidences(heard.words)
        said = [
            SpokenWord(word.text, fluent.in_recording(word.span), round(float(sure), 3))
            for word, sure in zip(heard.words, confidences, strict=True)
        ]
        aside = [SpokenWord(word.text, word.span, set_aside=True) for word in fluent.set_aside]
        return tuple(sorted([*said, *aside], key=lambda word: word.span.end_ms if word.span else 0))

    def _scores(self, pieces: Mapping[Piece, Evidence], read_aloud: bool) -> Scores:
        scores = self.scorer.scores(list(pieces.values()), read_aloud)
        return mean_scores(scores, [len(piece.places) for piece in pieces])

    def _faults(
        self, pieces: Mapping[Piece, Evidence], fluent: FluentAudio, read_aloud: bool
    ) -> dict[int, tuple[Span, float]]:
        """The mispronounced words by their places, with their times and probabilities."""
        return {
            piece.places[n]: (fluent.in_recording(Span(*evidence.word_times[n].tolist())), chance)
            for piece, evidence in pieces.items()
            for n, chance in self.scorer.mispronounced(evidence, read_aloud).items()
        }
