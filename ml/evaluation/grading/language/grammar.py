"""The precision and recall of grammar notes, and their false alarms on native speakers."""

import csv
from collections.abc import Sequence
from pathlib import Path

from ml.evaluation.statistics import ratio, resampled
from ml.grading.language.edits import CORRECT, EDITS, ErrorKind
from ml.grading.language.encoder import GRAMMAR
from ml.grading.language.grammar import GrammarChecker
from ml.training.cache import Cache
from ml.training.corpora import FOLDS
from ml.training.grading.language.grammar import Judged, out_of_fold, states_of, thresholds
from ml.training.grading.language.grammar_examples import Labelled, tagged_examples
from ml.training.grading.language.states import encoder_of


def evaluate_grammar(data: Path, models: Path, store: Cache) -> dict:
    """A note is right if the corpus tags that kind of error on that very word."""
    examples = tagged_examples(data)
    judged = out_of_fold(examples, states_of(examples, store), models)
    shown = []
    for fold in FOLDS:
        least = thresholds([each for each in judged if each.example.fold != fold])
        shown += [
            each
            for each in judged
            if each.example.fold == fold and each.found.confidence >= least.get(each.found.kind, 2)
        ]
    corrected = [(each.example.speaker, (_mends(each), 1)) for each in shown if each.found.mended]
    every_error = {*range(len(EDITS) + 2)} - {CORRECT}
    return {
        **_figures(shown, examples, every_error),
        "corrections_given": len(corrected),
        "corrections_right": resampled(corrected, ratio),
        "kinds": {
            kind.value: _figures(
                [each for each in shown if each.found.kind is kind],
                examples,
                {label for label, edit in enumerate(EDITS) if edit.kind is kind},
            )
            for kind in ErrorKind
        },
        "native": _false_alarms(data, GrammarChecker.load(models, encoder_of(GRAMMAR))),
    }


def _figures(shown: Sequence[Judged], examples: Sequence[Labelled], labels: set[int]) -> dict:
    """Recall is of the words that bear these labels."""
    errors = [(e.speaker, (0, sum(label in labels for label in e.labels))) for e in examples]
    hits = [(each.example.speaker, (each.is_right, 0)) for each in shown]
    return {
        "notes": len(shown),
        "precision": resampled(((speaker, (hit, 1)) for speaker, (hit, _) in hits), ratio),
        "recall": resampled([*errors, *hits], ratio),
    }


def _mends(note: Judged) -> bool:
    words, at = note.example.words, note.found.word
    following = "".join(words[at + 1 : at + 2])
    return (
        note.is_right
        and EDITS[note.example.labels[at]].apply(words[at], following) == note.found.mended
    )


def _false_alarms(data: Path, checker: GrammarChecker) -> dict:
    with (data / "fluent" / "utterances.csv").open(encoding="utf-8", newline="") as file:
        texts = [(row["speaker"], row["text"].split()) for row in csv.DictReader(file)]
    rows = [(speaker, (1000 * len(checker.check(words)), len(words))) for speaker, words in texts]
    return {
        "words": sum(len(words) for _, words in texts),
        "notes_per_1000_words": resampled(rows, ratio),
    }
