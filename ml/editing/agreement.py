"""How far two ratings of one sample agree, syllable by syllable."""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass

from ml.counting.breakdown import Breakdown
from ml.measures import Measures
from ml.types import Kind, Span, Word

# A word's id, and the syllable's number in it.
Syllable = tuple[str, int]
# Words to each side of a difference, enough to find it by.
_CONTEXT = 4


@dataclass(frozen=True, slots=True)
class Rating:
    words: Sequence[Word]
    word_ids: Sequence[str]
    breakdown: Breakdown
    measures: Measures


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
    first_percent_ss: float | None
    second_percent_ss: float | None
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
        if self.first_percent_ss is None or self.second_percent_ss is None:
            return None
        return self.second_percent_ss - self.first_percent_ss


def compare(first: Rating, second: Rating) -> Agreement:
    """Both must be reviews of one draft, so that their words share ids, and under one setting."""
    counted = _counted(first), _counted(second)
    one, other = _stuttered(first), _stuttered(second)
    total = len(counted[0] | counted[1])
    return Agreement(
        first_percent_ss=first.measures.percent_ss,
        second_percent_ss=second.measures.percent_ss,
        syllables=total,
        counted_by_one=len(counted[0] ^ counted[1]),
        both=len(one.keys() & other.keys()),
        only_first=len(one.keys() - other.keys()),
        only_second=len(other.keys() - one.keys()),
        kappa=kappa(one.keys(), other.keys(), total),
        differences=_differences(first, second, one, other),
    )


def kappa(first: Set[Syllable], second: Set[Syllable], total: int) -> float | None:
    return kappa_of_counts(len(first & second), len(first - second), len(second - first), total)


def kappa_of_counts(both: int, only_first: int, only_second: int, total: int) -> float | None:
    first, second = both + only_first, both + only_second
    by_chance = first * (total - second) + second * (total - first)
    return 1 - total * (only_first + only_second) / by_chance if by_chance else None


def _counted(rating: Rating) -> set[Syllable]:
    words = zip(rating.word_ids, rating.breakdown.syllables, strict=True)
    return {(id_, syllable) for id_, count in words for syllable in range(count)}


def _stuttered(rating: Rating) -> dict[Syllable, tuple[Kind, ...]]:
    return {
        (rating.word_ids[each.word], each.syllable): each.kinds
        for each in rating.breakdown.stuttered
        if rating.measures.count_word_repetitions or not each.is_word_repetition_alone
    }


def _differences(
    first: Rating,
    second: Rating,
    one: dict[Syllable, tuple[Kind, ...]],
    other: dict[Syllable, tuple[Kind, ...]],
) -> list[Difference]:
    differing = defaultdict(list)
    for key in sorted(one.keys() | other.keys()):
        if one.get(key) != other.get(key):
            differing[key[0]].append(key)
    found = []
    for rating in (first, second):
        words = rating.words
        for index, id_ in enumerate(rating.word_ids):
            for key in differing.pop(id_, ()):
                before = " ".join(w.text for w in words[max(0, index - _CONTEXT) : index])
                after = " ".join(w.text for w in words[index + 1 : index + 1 + _CONTEXT])
                kinds = one.get(key, ()), other.get(key, ())
                word = words[index]
                found.append(Difference(before, word.text, after, key[1], word.span, *kinds))
    return found
