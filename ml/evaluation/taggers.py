"""Scores the three taggers out of fold, on people's transcripts and on recognised ones."""

import hashlib
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rapidfuzz.distance import Levenshtein

from ml.evaluation.revisions import revision_scores
from ml.formats.spelling import is_filler
from ml.options import ModelSet
from ml.tagging import Tagger, TaggerKind, load_tagger
from ml.tagging.crf import features
from ml.tagging.tagger import DEFAULT_KIND, MANIFEST
from ml.training.corpora import FOLDS
from ml.training.text.augmentation import artificial_examples
from ml.training.text.clips import Clip, stuttering_examples
from ml.training.text.examples import Example
from ml.training.text.fit import CRF_SETTINGS, fit_tagger
from ml.training.text.interviews import interview_examples
from ml.training.text.train import training_text
from ml.types import InputError, Label

# In each fold.
INTERVIEW_TEST_WORDS = 12_000
RULE_MADE_TEST_WORDS = 4_000
# A label with fewer tokens than this has a score that is noise, and stays out of the mean.
FEWEST_TOKENS = 20

SETS = ("clips", "clips+interviews", "clips+interviews+rule-made")


@dataclass(slots=True)
class Confusions:
    """Tokens, by their true and their predicted label."""

    pairs: Counter[tuple[Label, Label]] = field(default_factory=Counter)

    def scores(self) -> dict[str, Any]:
        by_label = {}
        for label in Label:
            true = sum(count for (given, _), count in self.pairs.items() if given is label)
            said = sum(count for (_, given), count in self.pairs.items() if given is label)
            if label is not Label.NONE:
                by_label[label.value] = _scores(self.pairs[label, label], said, true)
        averaged = [name for name, each in by_label.items() if each["true"] >= FEWEST_TOKENS]
        total = sum(by_label[name]["f1"] for name in averaged)
        return {
            "tokens": self.pairs.total(),
            "mean_f1": round(total / len(averaged), 3) if averaged else None,
            "averaged": averaged,
            "labels": by_label,
        }


def evaluate_taggers(
    data: Path,
    recognised: Mapping[str, Sequence[str]] | None,
    seed: int,
    cache: Path | None = None,
) -> dict[str, Any]:
    """Scores by system, training set and test text. `cache` keeps the fitted taggers.

    `recognised` holds a recogniser's words for each clip, by the `file` of clips.csv.
    """
    clips = stuttering_examples(data)
    first_fold = interview_examples(data, FOLDS[:1], INTERVIEW_TEST_WORDS, seed)
    if not clips or not first_fold:
        raise InputError(f"Scoring taggers needs stuttering/ and learner-interviews/ in {data}.")
    tallies: dict[tuple[str, str, str], Confusions] = defaultdict(Confusions)
    with tempfile.TemporaryDirectory() as scratch:
        for fold in FOLDS:
            held_out = [clip for clip in clips if clip.fold == fold]
            texts = _test_texts(data, held_out, fold, seed)
            heard = [
                (clip.example, [word.lower() for word in recognised[clip.file]])
                for clip in held_out
                if recognised and clip.file in recognised
            ]
            for system, training, tagger in _systems(data, fold, seed, cache or Path(scratch)):
                tag = tagger.tag if system.endswith("shipped") else tagger.model.tag
                for name, examples in texts.items():
                    for example in examples:
                        pairs = zip(example.labels, tag(example.tokens), strict=True)
                        tallies[system, training, name].pairs.update(pairs)
                for truth, words in heard:
                    carried = carried_over(truth, words, tag(words) if words else [])
                    tallies[system, training, "recognised clips"].pairs.update(carried)

    systems: dict[str, Any] = {}
    for (system, training, name), tally in tallies.items():
        systems.setdefault(system, {}).setdefault(training, {})[name] = tally.scores()
    # The rules were written while reading the other folds.
    revisions = revision_scores(load_tagger(ModelSet.OPEN.folder), first_fold)
    return {"seed": seed, "systems": systems, "revisions": revisions}


def carried_over(
    truth: Example, heard: Sequence[str], labels: Sequence[Label]
) -> Iterator[tuple[Label, Label]]:
    """True and predicted labels, paired by aligning the words. A gap on either side is NS."""

    def comparable(tokens: Sequence[str]) -> list[str]:
        return ["um" if is_filler(token) else token.replace("'", "") for token in tokens]

    for step in Levenshtein.opcodes(comparable(truth.tokens), comparable(heard)):
        true = truth.labels[step.src_start : step.src_end]
        said = labels[step.dest_start : step.dest_end]
        yield from zip(
            true or [Label.NONE] * len(said), said or [Label.NONE] * len(true), strict=True
        )


def _test_texts(data: Path, clips: list[Clip], fold: str, seed: int) -> dict[str, list[Example]]:
    interviews = interview_examples(data, [fold], INTERVIEW_TEST_WORDS, seed)
    return {
        "clips": [clip.example for clip in clips],
        "interviews": interviews,
        "rule-made": artificial_examples(interviews, RULE_MADE_TEST_WORDS, seed + int(fold)),
    }


def _systems(data: Path, fold: str, seed: int, cache: Path) -> Iterator[tuple[str, str, Tagger]]:
    text = training_text(data, non_commercial=True, seed=seed, held_out_fold=fold)
    growing = (text.stuttered, [*text.stuttered, *text.interviews], text.everything)
    for kind in TaggerKind:
        for name, examples in zip(SETS, growing, strict=True):
            yield kind.value, name, _fitted(kind, examples, seed, cache)
    yield "full, as shipped", SETS[-1], _fitted(DEFAULT_KIND, text.everything, seed, cache)
    text = training_text(data, non_commercial=False, seed=seed, held_out_fold=fold)
    open_set = _fitted(DEFAULT_KIND, text.everything, seed, cache)
    yield "open, as shipped", "interviews+rule-made", open_set


def _fitted(kind: TaggerKind, examples: Sequence[Example], seed: int, cache: Path) -> Tagger:
    # The features of a few examples stand for the code that makes them.
    shown = [features(example.tokens, auxiliary=True) for example in examples[:50]]
    sources = [kind, seed, CRF_SETTINGS, shown, [(each.tokens, each.labels) for each in examples]]
    folder = cache / "taggers" / hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:32]
    if (folder / MANIFEST).exists():
        return load_tagger(folder)
    return fit_tagger(kind, examples, folder, seed)


def _scores(right: int, said: int, true: int) -> dict[str, Any]:
    return {
        "true": true,
        "predicted": said,
        "precision": round(right / said, 3) if said else None,
        "recall": round(right / true, 3) if true else None,
        "f1": round(2 * right / (said + true), 3) if true else None,
    }
