"""Whether the recogniser writes a learner's errors or mends them, by a synthetic voice."""

import numpy as np
from tqdm import tqdm

from ml.evaluation.grading.folds import Folds
from ml.evaluation.grading.recognition import by_confidence, outcome
from ml.training.grading.channels import as_graded
from ml.training.grading.fit import fit_confidence
from ml.training.grading.language.corpus import ungrammatical_sentences
from ml.training.voices import DEMO_VOICE, speak

SENTENCES = 40


def ungrammatical(folds: Folds) -> dict[str, object]:
    material = folds.material
    listener = material.listener
    confidence = fit_confidence({r: each.words for r, each in material.recognised.items()})
    sentences = ungrammatical_sentences(material.data, SENTENCES)
    outcomes = []
    for number, (words, errors) in enumerate(tqdm(sentences, "synthetic voice", mininterval=30)):
        heard = listener.hear(as_graded(speak(" ".join(words) + ".", DEMO_VOICE, listener.cache)))
        is_faulty = np.isin(np.arange(len(words)), errors)
        outcomes.append(outcome(str(number), words, is_faulty, heard.words, confidence))
    return {"sentences": len(outcomes), **by_confidence(outcomes, "ungrammatical_words")}
