"""How far two ratings of one sample agree, syllable by syllable."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass

from ml.counting.message import (
    intended_words,
    is_word_repetition_alone,
    stuttered_syllables,
    syllables_of,
)
from ml.editing.resolve import Resolved
from ml.measures import Measures, measure
from ml.types import Kind, Span

# A word's id, and the syllable's number in it.
Syllable = tuple[str, int]
# Words to each side of a difference, enough to find it by.
_CONTEXT = 4


@dataclass(frozen=True, slots=True)
class Difference:
    """A syllable that only one rater found stuttered, or on which they name different kinds."""

    before: str
    word: str
    after: str
    syllable: int
    span: Span | None
    first: tuple[Kind, ...]
    second: tuple[Kind, ...]


@dataclass(frozen=True, slots=True)
class Agreement:
    first: Measures
    second: Measures
    # Those that either rater counted, and of them, those that only one did.
    syllables: int
    counted_by_one: int
    both: int
    only_first: int
    only_second: int
    # Cohen's, for stuttered or not. None where chance alone would give full agreement.
    kappa: float | None
    differences: list[Difference]

    @property
    def percent_ss_difference(self) -> float | None:
        """The second rater's figure less the first's."""
        if self.first.percent_ss is None or self.second.percent_ss is None:
            return None
        return self.second.percent_ss - self.first.percent_ss


def compare(first: Resolved, second: Resolved, *, count_word_repetitions: bool) -> Agreement:
    """Both must be reviews of one draft, so that their words share ids."""
    counted = _counted(first), _counted(second)
    one, other = (_stuttered(rating, count_word_repetitions) for rating in (first, second))
    total = len(counted[0] | counted[1])
    return Agreement(
        first=measure(first.analysis, count_word_repetitions=count_word_repetitions),
        second=measure(second.analysis, count_word_repetitions=count_word_repetitions),
        syllables=total,
        counted_by_one=len(counted[0] ^ counted[1]),
        both=len(one.keys() & other.keys()),
        only_first=len(one.keys() - other.keys()),
        only_second=len(other.keys() - one.keys()),
        kappa=kappa(one.keys(), other.keys(), total),
        differences=_differences(first, second, one, other),
    )


def kappa(first: Set[Syllable], second: Set[Syllable], total: int) -> float | None:
    by_chance = len(first) * (total - len(second)) + len(second) * (total - len(first))
    return 1 - total * len(first ^ second) / by_chance if by_chance else None


def _counted(rating: Resolved) -> set[Syllable]:
    return {
        (rating.word_ids[index], syllable)
        for index in intended_words(rating.analysis)
        for syllable in range(syllables_of(rating.analysis.words[index]))
    }


def _stuttered(rating: Resolved, count_word_repetitions: bool) -> dict[Syllable, tuple[Kind, ...]]:
    return {
        (rating.word_ids[index], syllable): tuple(sorted({event.kind for event in events}))
        for (index, syllable), events in stuttered_syllables(rating.analysis).items()
        if count_word_repetitions or not is_word_repetition_alone(events)
    }


def _differences(
    first: Resolved,
    second: Resolved,
    one: dict[Syllable, tuple[Kind, ...]],
    other: dict[Syllable, tuple[Kind, ...]],
) -> list[Difference]:
    differing = defaultdict(list)
    for key in sorted(one.keys() | other.keys()):
        if one.get(key) != other.get(key):
            differing[key[0]].append(key)
    found = []
    for rating in (first, second):
        words = rating.analysis.words
        for index, id_ in enumerate(rating.word_ids):
            for key in differing.pop(id_, ()):
                before = " ".join(w.text for w in words[max(0, index - _CONTEXT) : index])
                after = " ".join(w.text for w in words[index + 1 : index + 1 + _CONTEXT])
                kinds = one.get(key, ()), other.get(key, ())
                word = words[index]
                found.append(Difference(before, word.text, after, key[1], word.span, *kinds))
    return found
