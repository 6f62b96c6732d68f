"""Finds plain revisions: words that are given up, and then begun again in the same way.

A false one takes real words out of the sample. So each rule needs words that English would not
put side by side, or a speaker who says that they are correcting themselves.
"""

from collections.abc import Iterator, Sequence

from ml.text import word_classes as classes
from ml.types import UNINTELLIGIBLE, Event, Kind

MOST_WORDS_GIVEN_UP = 6
# A longer clause may well end in one of `_NEED_A_COMPLEMENT`: "I gave him all he wanted".
LONGEST_OPEN_CLAUSE = 4

_CORRECTIONS = (("i", "mean"), ("no", "wait"), ("or", "rather"), ("sorry",), ("no",))
# Not "your", "our" or "their", which are also how "you're", "are" and "there" get written.
_ARTICLES = frozenset(("a", "an", "the", "my"))
_FORMS_OF_BE = frozenset(("is", "are", "was", "were"))
# "You" and "it" may be objects.
_ONLY_SUBJECTS = classes.SUBJECTS - {"you", "it"}
_NEED_A_COMPLEMENT = (classes.BE | classes.AUXILIARIES) | {
    "at", "for", "from", "into", "of", "to", "with", "want", "wants", "wanted", "need", "needs",
    "needed", "go", "goes", "went", "going", "get", "gets", "got", "like", "likes", "liked", "take",
    "took", "make", "made", "put", "gave", "used", "very", "just", "gonna", "wanna",
}  # fmt: skip
# After these a clause needs no complement: "when he went he", "yes I do I".
_EXCUSE_A_COMPLEMENT = (
    (classes.CONJUNCTIONS - {"and", "but", "or", "so", "then", "because", "cause"})
    | classes.QUESTION_WORDS
    | {"that", "as", "than", "before", "after", "once", "all", "time", "yes", "yeah", "no"}
    | {"wherever", "whenever", "whatever", "everywhere", "everything", "anything", "thing"}
)


def find_revisions(tokens: Sequence[str], places: Sequence[int]) -> Iterator[Event]:
    """Among the tokens at `places`, which leave out fillers and earlier productions."""
    words = [tokens[at] for at in places]
    settled = 0
    for repair in range(1, len(words)):
        for start in reversed(range(max(settled, repair - MOST_WORDS_GIVEN_UP), repair)):
            given_up, before = words[start:repair], words[start - 1] if start else ""
            if _is_revised(before, given_up, words[repair : repair + len(given_up)]):
                extra = tuple(places[start:repair])
                yield Event(Kind.REVISION, extra[0], extra=extra)
                settled = repair
                break


def _is_revised(before: str, given_up: list[str], repair: list[str]) -> bool:
    if UNINTELLIGIBLE in given_up or given_up == repair:
        return False
    if len(given_up) == 1:
        return _is_replaced(before, given_up[0], repair[0])
    if _stem(given_up[0]) != _stem(repair[0]):
        return False
    return (
        (given_up[-1] in _ARTICLES and repair[0] in classes.FUNCTION_WORDS)
        or _is_corrected(given_up)
        or (repair[0] in _ONLY_SUBJECTS and _is_open_clause(before, given_up))
        or (repair[0] == "it" and len(given_up) == 2 and _is_restated(given_up, repair))
    )


def _stem(word: str) -> str:
    return word.partition("'")[0]


def _is_replaced(before: str, word: str, repair: str) -> bool:
    """One small word for another of its class, as in "he she went" and "in a the park"."""
    if word in _ONLY_SUBJECTS - classes.BE:
        is_joint_subject = before == "and" and repair.startswith("we")  # "Sam and I, we went"
        is_inverted = before in classes.AUXILIARIES or before in classes.BE  # "so did I"
        return repair in classes.SUBJECTS and not is_joint_subject and not is_inverted
    if word in _ARTICLES:
        return repair in _ARTICLES - {"a"} or (word, repair) == ("an", "a")  # "the A team"
    return word in _FORMS_OF_BE and repair in _FORMS_OF_BE and repair != "is"  # "what it was is"


def _is_corrected(given_up: list[str]) -> bool:
    """As in "on Monday, I mean on Tuesday". A bare "no" or "sorry" often means just that."""
    for correction in _CORRECTIONS:
        said = given_up[: -len(correction)]
        if tuple(given_up[len(said) :]) == correction and len(said) > 1:
            is_short_phrase = len(said) <= 3 and said[0] in _ARTICLES | classes.PREPOSITIONS
            takes_it = said[-1] in classes.BE | classes.TAKES_CLAUSE | classes.QUESTION_WORDS
            return not takes_it and (len(correction) > 1 or is_short_phrase)
    return False


def _is_open_clause(before: str, given_up: list[str]) -> bool:
    """As in "I want I need" and "we went to we ran"."""
    inside = set(given_up[1:])
    return (
        len(given_up) <= LONGEST_OPEN_CLAUSE
        and given_up[-1] in _NEED_A_COMPLEMENT
        and before not in _EXCUSE_A_COMPLEMENT
        and not inside & (_EXCUSE_A_COMPLEMENT | classes.CONJUNCTIONS | classes.SUBJECTS)
    )


def _is_restated(given_up: list[str], repair: list[str]) -> bool:
    """As in "it is it was"."""
    return given_up[1] in _FORMS_OF_BE and repair[-1] in _FORMS_OF_BE | classes.AUXILIARIES
