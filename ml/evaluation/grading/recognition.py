"""How often the recogniser is wrong, whether it knows, and what grading loses by it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.special import expit
from tqdm import tqdm

from ml.asr.recogniser import HeardWord
from ml.evaluation.grading import second_engine
from ml.evaluation.grading.figures import mean
from ml.evaluation.grading.folds import Folds
from ml.evaluation.grading.scores import retrained
from ml.evaluation.statistics import (
    Figure,
    calibration_counts,
    calibration_error,
    ratio,
    resampled,
)
from ml.grading.confidence import CONFIDENT, confidence_inputs
from ml.grading.language.examiner import Examiner
from ml.grading.linear import Linear
from ml.training.grading.fit import fit_confidence
from ml.training.grading.material import is_word, right_places, said
from ml.training.grading.readings import Reading

LEAST_CONFIDENCES = (0.0, 0.5, CONFIDENT)
GRADES = {"5_or_less": range(6), "6_or_7": range(6, 8), "8": range(8, 9), "9_or_10": range(9, 11)}
# Sentences a speaker. The second engine is slow.
COMPARED = 2

Heard = Mapping[Reading, Sequence[HeardWord]]


@dataclass(frozen=True, slots=True, eq=False)
class Outcome:
    """For each word of a text. One that was not written is wrong, with confidence 0."""

    speaker: str
    is_wrong: np.ndarray
    confidences: np.ndarray
    # Mispronounced, or ungrammatical.
    is_faulty: np.ndarray


def recognition(folds: Folds) -> dict[str, object]:
    heard = {reading: each.words for reading, each in folds.material.recognised.items()}
    grades = {
        name: _error_rate({r: words for r, words in heard.items() if r.marks[0] in totals})
        for name, totals in GRADES.items()
    }
    return {**_errors(heard, folds.names), "word_error_rate_by_total": grades}


def engines(folds: Folds, examiner: Examiner) -> dict[str, object]:
    material = folds.material
    readings = material.first(COMPARED, only_new=True)
    hearings: dict[str, Heard] = {
        "whisper": {each: material.recognised[each].words for each in readings},
        "wav2vec2": {
            each: second_engine.recognise(each.samples, material.listener.cache)
            for each in tqdm(readings, "second engine", mininterval=30)
        },
    }
    found = {
        name: material.evidence({each: said(words) for each, words in heard.items()})
        for name, heard in hearings.items()
    }
    found["true_text"] = material.evidence({each: each.words for each in readings})
    both = [each for each in readings if all(each in own for own in found.values())]
    results: dict[str, dict[str, object]] = {
        name: {
            "fluency_features": retrained(folds, {r: own[r] for r in both}, ["delivery"], both),
            "with_word_features": retrained(
                folds, {r: own[r] for r in both}, ["delivery", "agreement"], both
            ),
        }
        for name, own in found.items()
    }
    for name, heard in hearings.items():
        alike = (examiner.parse_similarity(each.words, said(heard[each])) for each in heard)
        similarity = mean((each.speaker for each in heard), alike)
        results[name] |= {**_errors(heard, folds.names), "parse_similarity": similarity}
    return {"sentences_graded": len(both), **results}


def outcome(
    speaker: str,
    text: Sequence[str],
    is_faulty: np.ndarray,
    heard: Sequence[HeardWord],
    confidence: Linear,
) -> Outcome:
    is_wrong, confidences = np.ones(len(text), bool), np.zeros(len(text))
    sure = _confidences(heard, confidence)
    for change in Levenshtein.opcodes(text, said(heard)):
        if change.tag in ("equal", "replace"):
            is_wrong[change.src_start : change.src_end] = change.tag == "replace"
            confidences[change.src_start : change.src_end] = sure[
                change.dest_start : change.dest_end
            ]
    return Outcome(speaker, is_wrong, confidences, is_faulty)


def by_confidence(outcomes: Sequence[Outcome], faulty: str) -> dict[str, object]:
    """As in the paper, insertions are left out, since no feedback can be given on them."""

    def figures(least: float, only_faulty: bool) -> dict[str, Figure]:
        errors, shares = [], []
        for each in outcomes:
            chosen = each.is_faulty | (not only_faulty)
            kept = chosen & (each.confidences >= least)
            errors.append((each.speaker, (each.is_wrong[kept].sum(), kept.sum())))
            shares.append((each.speaker, (kept.sum(), chosen.sum())))
        return {"error_rate": resampled(errors, ratio), "kept": resampled(shares, ratio)}

    return {
        name: {f"confidence_from_{least}": figures(least, only) for least in LEAST_CONFIDENCES}
        for name, only in (("all_words", False), (faulty, True))
    }


def _confidences(heard: Sequence[HeardWord], confidence: Linear) -> np.ndarray:
    return expit(confidence(confidence_inputs(heard)))[is_word(heard)] if heard else np.empty(0)


def _error_rate(heard: Heard) -> Figure:
    return resampled(
        (
            (r.speaker, (Levenshtein.distance(r.words, said(w)), len(r.words)))
            for r, w in heard.items()
        ),
        ratio,
    )


def _errors(heard: Heard, folds: Sequence[str]) -> dict[str, object]:
    models = {f: fit_confidence({r: w for r, w in heard.items() if r.fold != f}) for f in folds}
    outcomes = []
    raw: list[tuple[str, np.ndarray]] = []
    calibrated: list[tuple[str, np.ndarray]] = []
    for reading, words in heard.items():
        speaker, model = reading.speaker, models[reading.fold]
        outcomes.append(outcome(speaker, reading.words, reading.mispronounced, words, model))
        right = (right_places(reading.words, said(words)) >= 0).tolist()
        own = np.array([word.confidence for word in words])[is_word(words)]
        for rows, beliefs in ((raw, own), (calibrated, _confidences(words, model))):
            rows.append((speaker, calibration_counts(list(zip(beliefs, right, strict=True)))))
    return {
        "sentences": len(heard),
        "word_error_rate": _error_rate(heard),
        "calibration_error_before": resampled(raw, calibration_error),
        "calibration_error_after": resampled(calibrated, calibration_error),
        **by_confidence(outcomes, "mispronounced_words"),
    }
