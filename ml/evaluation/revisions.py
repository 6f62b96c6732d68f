"""How well a CRF could find revisions, which is why no draft counts them."""

from collections.abc import Sequence, Set
from itertools import groupby
from typing import Any

from sklearn_crfsuite import CRF

from ml.formats.spelling import is_filler
from ml.tagging.crf import features
from ml.training.text.examples import Example
from ml.training.text.fit import CRF_SETTINGS

# How far ahead a revision's repair is sought.
REPAIR_WINDOW = 6


def revision_scores(training: Sequence[Example], held_out: Sequence[Example]) -> dict[str, Any]:
    """A stretch that is found is right if it overlaps a marked one, which is a lenient test."""
    crf = CRF(**CRF_SETTINGS).fit(
        [_features(example.tokens) for example in training],
        [_labels(example) for example in training],
    )
    is_right: list[bool] = []
    is_found: list[bool] = []
    for example in held_out:
        labels = crf.predict_single(_features(example.tokens))
        predicted = {at for at, label in enumerate(labels) if label == "abandoned"}
        is_right += [bool(stretch & example.abandoned) for stretch in _stretches(predicted)]
        is_found += [bool(stretch & predicted) for stretch in _stretches(example.abandoned)]
    return {
        "true": len(is_found),
        "predicted": len(is_right),
        "precision": _share(is_right),
        "recall": _share(is_found),
    }


def _share(outcomes: list[bool]) -> float | None:
    return round(sum(outcomes) / len(outcomes), 3) if outcomes else None


def _labels(example: Example) -> list[str]:
    return ["abandoned" if at in example.abandoned else "kept" for at in range(len(example.tokens))]


def _features(tokens: Sequence[str]) -> list[list[str]]:
    """A repair tends to start as the abandoned words did, so add how soon each word recurs."""
    found = features(tokens, auxiliary=True)
    for at, token in enumerate(tokens):
        ahead = [word for word in tokens[at + 1 : at + 1 + REPAIR_WINDOW] if not is_filler(word)]
        for distance, word in enumerate(ahead):
            if word[:2] == token[:2]:
                found[at].append(f"recurs={distance} {word == token}")
    recurrences = [[name for name in names if name.startswith("recurs")] for names in found]
    for names, before in zip(found[1:], recurrences, strict=False):
        names += [f"after {name}" for name in before]
    return found


def _stretches(places: Set[int]) -> list[set[int]]:
    runs = groupby(enumerate(sorted(places)), lambda pair: pair[1] - pair[0])
    return [{at for _, at in run} for _, run in runs]
