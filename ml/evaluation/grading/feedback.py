"""How often pronunciation feedback is right, and how often an answer is wrongly refused marks."""

from collections.abc import Iterable

import numpy as np

from ml.evaluation.grading.figures import mean
from ml.evaluation.grading.folds import Folds
from ml.evaluation.statistics import ratio, resampled
from ml.grading.confidence import CONFIDENT
from ml.grading.spoken import LEAST_ENGLISH
from ml.training.grading.fit import merits_feedback
from ml.training.grading.material import is_word, said
from ml.training.grading.readings import Reading


def pronunciation(folds: Folds) -> dict[str, object]:
    material = folds.material
    read, free = [], []
    for reading, evidence in material.read.items():
        if material.is_new(reading):
            flagged = list(folds.scorer(reading.fold).mispronounced(evidence, read_aloud=True))
            read.append((reading, reading.mispronounced[flagged]))
    for reading, evidence in material.free.items():
        scorer, words = folds.scorer(reading.fold), material.recognised[reading].words
        sure = scorer.confidences(words)[is_word(words)] >= CONFIDENT
        flagged = [n for n in scorer.mispronounced(evidence, read_aloud=False) if sure[n]]
        free.append((reading, merits_feedback(reading, said(words))[flagged]))
    return {"read_aloud": _precision_and_recall(read), "with_no_text": _precision_and_recall(free)}


def refusals(folds: Folds) -> dict[str, object]:
    material = folds.material
    sets = {"true_readings": material.read, "other_texts": material.swapped}
    doubted = {
        f"{name}_taken_for_another_text": mean(
            (each.speaker for each in found if material.is_new(each)),
            (
                not folds.scorer(each.fold).is_the_text([evidence])
                for each, evidence in found.items()
                if material.is_new(each)
            ),
        )
        for name, found in sets.items()
    }
    foreign = (heard.english < LEAST_ENGLISH for heard in material.recognised.values())
    speakers = (reading.speaker for reading in material.recognised)
    return {**doubted, "taken_for_another_language": mean(speakers, foreign)}


def _precision_and_recall(given: Iterable[tuple[Reading, np.ndarray]]) -> dict[str, object]:
    """With each reading, whether each note on it was right."""
    rows = [(r.speaker, right.sum(), len(right), r.mispronounced.sum()) for r, right in given]
    return {
        "notes": sum(row[2] for row in rows),
        "precision": resampled(((who, (hits, notes)) for who, hits, notes, _ in rows), ratio),
        "recall": resampled(((who, (hits, wrong)) for who, hits, _, wrong in rows), ratio),
    }
