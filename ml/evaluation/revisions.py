"""How well the rules find the revisions that the learner interviews' transcribers marked."""

from collections.abc import Sequence, Set
from itertools import groupby

from ml.tagging import Tagger
from ml.training.text.examples import Example
from ml.types import Kind


def revision_scores(tagger: Tagger, examples: Sequence[Example]) -> dict[str, float | None]:
    """A stretch that is found is right if it overlaps a marked one, which is a lenient test."""
    is_right: list[bool] = []
    is_found: list[bool] = []
    for example in examples:
        found = [set(e.extra) for e in tagger.events(example.tokens) if e.kind is Kind.REVISION]
        is_right += [bool(stretch & example.abandoned) for stretch in found]
        is_found += [
            any(marked & each for each in found) for marked in _stretches(example.abandoned)
        ]
    return {
        "true": len(is_found),
        "predicted": len(is_right),
        "precision": _share(is_right),
        "recall": _share(is_found),
    }


def _share(outcomes: list[bool]) -> float | None:
    return round(sum(outcomes) / len(outcomes), 3) if outcomes else None


def _stretches(places: Set[int]) -> list[set[int]]:
    runs = groupby(enumerate(sorted(places)), lambda pair: pair[1] - pair[0])
    return [{at for _, at in run} for _, run in runs]
