"""The trained models that turn evidence into scores, confidences and mispronounced words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ml.asr.recogniser import HeardWord
from ml.grading.confidence import confidence_inputs
from ml.grading.evidence import Evidence
from ml.grading.folder import GraderFolder
from ml.grading.gaussian_process import GaussianProcess
from ml.grading.linear import Linear
from ml.grading.types import Estimate, Part

READ_EVIDENCE = ("states", "delivery", "agreement")
# Recognised words agree with the sound however badly they were said, so that is left out.
FREE_EVIDENCE = ("states", "delivery")
# A word is judged beside this many of the main directions of its whole piece's states.
STATES_FOR_WORDS = 32

_LINEAR = ("judge", "confidence", "text_check")
_PROCESSES = ("read", "free")


@dataclass(frozen=True, slots=True, eq=False)
class Features:
    """Brings each kind of evidence to the size and scale at which the models take it."""

    states: Linear
    delivery: Linear
    agreement: Linear
    word_states: Linear

    def of_pieces(self, pieces: Sequence[Evidence], kinds: Sequence[str]) -> np.ndarray:
        return np.hstack(
            [getattr(self, kind)(np.array([getattr(e, kind) for e in pieces])) for kind in kinds]
        )

    def of_words(self, piece: Evidence) -> np.ndarray:
        """Each word with its whole piece, since raters hear it among the others."""
        states = self.states(piece.states)[:STATES_FOR_WORDS]
        whole = np.concatenate([states, piece.delivery, piece.agreement])
        own = [piece.word_measures, self.word_states(piece.word_states)]
        return np.hstack([*own, np.tile(whole, (len(piece.word_measures), 1))])


@dataclass(frozen=True, slots=True, eq=False)
class Scorer:
    features: Features
    read: GaussianProcess
    free: GaussianProcess
    # Logistic models: that a word is mispronounced; that it was recognised rightly; that a piece
    # is a reading of its text.
    judge: Linear
    confidence: Linear
    text_check: Linear
    # In log odds. Feedback has none where no threshold made it right often enough.
    thresholds: dict[str, float]

    def scores(self, pieces: Sequence[Evidence], read_aloud: bool) -> list[dict[Part, Estimate]]:
        process, kinds = (self.read, READ_EVIDENCE) if read_aloud else (self.free, FREE_EVIDENCE)
        means, sds = process.predict(self.features.of_pieces(pieces, kinds))
        return [
            dict(zip(Part, map(Estimate, *row), strict=True))
            for row in zip(means.tolist(), sds.tolist(), strict=True)
        ]

    def mispronounced(self, piece: Evidence, read_aloud: bool) -> dict[int, float]:
        """Probabilities by place in the piece, for the words that merit feedback."""
        least = self.thresholds.get("read" if read_aloud else "free", np.inf)
        odds = self.judge(self.features.of_words(piece)).tolist()
        return {place: float(expit(each)) for place, each in enumerate(odds) if each >= least}

    def confidences(self, words: Sequence[HeardWord]) -> np.ndarray:
        return expit(self.confidence(confidence_inputs(words))) if words else np.empty(0)

    def is_the_text(self, pieces: Sequence[Evidence]) -> bool:
        odds = self.text_check(np.array([piece.agreement for piece in pieces]))
        return bool(odds.mean() >= self.thresholds["text"])

    def save(self, folder: GraderFolder, **facts: object) -> None:
        folder.path.mkdir(parents=True, exist_ok=True)
        for name in (*_LINEAR, *_PROCESSES):
            getattr(self, name).save(folder.weights(name))
        for name in Features.__slots__:
            getattr(self.features, name).save(folder.weights(name))
        folder.write_settings(thresholds=self.thresholds, **facts)

    @classmethod
    def load(cls, folder: GraderFolder) -> "Scorer":
        thresholds = folder.settings()["thresholds"]
        features = Features(*(Linear.load(folder.weights(name)) for name in Features.__slots__))
        read, free = (GaussianProcess.load(folder.weights(name)) for name in _PROCESSES)
        judge, confidence, text_check = (Linear.load(folder.weights(name)) for name in _LINEAR)
        return cls(features, read, free, judge, confidence, text_check, thresholds)
