"""Fits the scorer. Every threshold is chosen on speakers left out within the training part."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.utils.extmath import randomized_svd

from ml.asr.recogniser import HeardWord
from ml.grading.confidence import CONFIDENT, confidence_inputs
from ml.grading.evidence import Evidence
from ml.grading.gaussian_process import GaussianProcess
from ml.grading.linear import Linear
from ml.grading.scorer import FREE_EVIDENCE, READ_EVIDENCE, Features, Scorer
from ml.training.grading.material import Material, is_word, right_places, said
from ml.training.grading.readings import Reading

STATE_DIRECTIONS, WORD_DIRECTIONS = 192, 64
# Each kind of evidence's share of the distance between two sentences.
SHARES = {"states": 0.6, "delivery": 0.12, "agreement": 0.28}
LENGTHS = (0.8,)
# The aim is 0.70. The margin is for other learners, among whom fewer words may be wrong.
FEEDBACK_PRECISION = 0.77
# A precision measured on fewer words than this is luck.
FEWEST_FLAGGED = 30
# The share of true readings that may be taken for another text, and so earn nothing.
READINGS_DOUBTED = 0.002
WORD_PENALTY = 100.0

Lessons = Sequence[tuple[Reading, Evidence]]


def fit_scorer(material: Material, folds: Collection[str]) -> Scorer:
    def part(found: Mapping[Reading, Evidence]) -> Lessons:
        return [pair for pair in found.items() if pair[0].fold in folds]

    read, degraded = part(material.read), part(material.degraded)
    features = fit_features([evidence for _, evidence in read])
    heard = {r: each.words for r, each in material.recognised.items() if r.fold in folds}
    confidence = fit_confidence(heard)
    text_check, doubted = _fit_text_check([*read, *degraded], part(material.swapped))
    judge, thresholds = _fit_judge(features, read, part(material.free), heard, confidence)
    return Scorer(
        features,
        read=fit_process(features, [*read, *degraded], READ_EVIDENCE),
        free=fit_process(features, [*read, *degraded], FREE_EVIDENCE),
        judge=judge,
        confidence=confidence,
        text_check=text_check,
        thresholds={"text": doubted, **thresholds},
    )


def fit_features(pieces: Sequence[Evidence]) -> Features:
    states = np.array([piece.states for piece in pieces])
    word_states = np.concatenate([piece.word_states[::3] for piece in pieces])
    return Features(
        states=_projection(states, STATE_DIRECTIONS, SHARES["states"]),
        delivery=_scaling(np.array([piece.delivery for piece in pieces]), SHARES["delivery"]),
        agreement=_scaling(np.array([piece.agreement for piece in pieces]), SHARES["agreement"]),
        word_states=_projection(word_states, WORD_DIRECTIONS, 1.0),
    )


def fit_process(features: Features, lessons: Lessons, kinds: Sequence[str]) -> GaussianProcess:
    readings, pieces = zip(*lessons, strict=True)
    marks = np.array([reading.marks for reading in readings])
    # The raters' mean total teaches more than their rounded median, once it is on that scale.
    means = [reading.mean_total for reading in readings]
    totals = np.polynomial.Polynomial.fit(means, marks[:, 0], 1)(np.array(means))
    targets = np.column_stack([totals, marks[:, 1:]])
    speakers = [reading.speaker for reading in readings]
    return GaussianProcess.fit(features.of_pieces(pieces, kinds), targets, speakers, LENGTHS, marks)


def fit_confidence(heard: Mapping[Reading, Sequence[HeardWord]]) -> Linear:
    inputs = [confidence_inputs(words)[is_word(words)] for words in heard.values() if words]
    right = [right_places(reading.words, said(words)) >= 0 for reading, words in heard.items()]
    return _logistic(np.concatenate(inputs), np.concatenate(right))


def merits_feedback(reading: Reading, words: Sequence[str]) -> np.ndarray:
    """Feedback on a word that was recognised wrongly is wrong."""
    places = right_places(reading.words, words)
    return (places >= 0) & reading.mispronounced[places]


def _fit_judge(
    features: Features,
    read: Lessons,
    free: Lessons,
    heard: Mapping[Reading, Sequence[HeardWord]],
    confidence: Linear,
) -> tuple[Linear, dict[str, float]]:
    inputs = np.concatenate([features.of_words(evidence) for _, evidence in read])
    wrong = np.concatenate([reading.mispronounced for reading, _ in read])
    folds = np.concatenate([[reading.fold] * len(reading.words) for reading, _ in read])
    judges = {f: _logistic(inputs[folds != f], wrong[folds != f], WORD_PENALTY) for f in set(folds)}
    odds = np.empty(len(wrong))
    for fold, judge in judges.items():
        odds[folds == fold] = judge(inputs[folds == fold])
    free_odds, merited = [], []
    for reading, evidence in free:
        words = heard[reading]
        is_sure = expit(confidence(confidence_inputs(words)))[is_word(words)] >= CONFIDENT
        free_odds += judges[reading.fold](features.of_words(evidence))[is_sure].tolist()
        merited += merits_feedback(reading, said(words))[is_sure].tolist()
    found = {"read": _threshold(odds, wrong), "free": _threshold(free_odds, merited)}
    thresholds = {way: least for way, least in found.items() if least is not None}
    return _logistic(inputs, wrong, WORD_PENALTY), thresholds


def _threshold(
    odds: Sequence[float] | np.ndarray, right: Sequence[bool] | np.ndarray
) -> float | None:
    """The lowest at which feedback is right often enough."""
    order = np.argsort(odds)[::-1]
    flagged = np.arange(1, len(order) + 1)
    precision = np.cumsum(np.asarray(right)[order]) / flagged
    enough = order[(precision >= FEEDBACK_PRECISION) & (flagged >= FEWEST_FLAGGED)]
    return round(float(odds[enough[-1]]), 3) if len(enough) else None


def _fit_text_check(read: Lessons, swapped: Lessons) -> tuple[Linear, float]:
    inputs = np.array([evidence.agreement for _, evidence in (*read, *swapped)])
    check = _logistic(inputs, np.arange(len(inputs)) < len(read))
    # However sure the true readings are, one that is likelier than not to be the text passes.
    least = min(0.0, float(np.quantile(check(inputs[: len(read)]), READINGS_DOUBTED)))
    return check, round(least, 3)


def _logistic(inputs: np.ndarray, is_so: np.ndarray, penalty: float = 1.0) -> Linear:
    centre, spread = inputs.mean(0), inputs.std(0) + 1e-3
    model = LogisticRegression(C=1 / penalty, max_iter=500).fit((inputs - centre) / spread, is_so)
    return Linear(centre, model.coef_[0] / spread, model.intercept_)


def _scaling(rows: np.ndarray, variance: float) -> Linear:
    scales = np.sqrt(variance / rows.shape[1]) / (rows.std(0) + 1e-3)
    return Linear(rows.mean(0), np.diag(scales), np.zeros(1))


def _projection(rows: np.ndarray, directions: int, variance: float) -> Linear:
    """The main directions of `rows`, scaled to have `variance` between them."""
    rows = rows.astype(np.float32)
    centre, spread = rows.mean(0), rows.std(0) + 1e-3
    _, sizes, main = randomized_svd((rows - centre) / spread, directions, n_iter=3, random_state=0)
    scale = np.sqrt(variance * len(rows) / (sizes**2).sum())
    return Linear(centre, (main / spread).T * scale, np.zeros(1))
