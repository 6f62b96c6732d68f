"""Where English settles whether a pattern is disfluent, and where the model must."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby

from ml.formats.spelling import is_filler, stands_alone, vowel_groups
from ml.tagging.repeats import Repeat
from ml.text import word_classes as classes
from ml.text.lexicon import is_known, syllable_count
from ml.types import UNINTELLIGIBLE

MARKERS = (("you", "know"), ("i", "mean"), ("like",), ("well",))

_BEFORE_MEANT_LIKE = (classes.SUBJECTS - classes.BE) | classes.AUXILIARIES | {
    "to", "not", "look", "looks", "looked", "feel", "feels", "felt", "sound", "sounds", "seem",
    "seems", "something", "anything", "nothing", "things", "stuff", "really", "also", "more",
}  # fmt: skip
_AFTER_MEANT_KNOW = classes.QUESTION_WORDS | {"that", "him", "her", "me", "them", "about", "if"}
_BEFORE_MEANT_KNOW = (
    classes.AUXILIARIES | classes.QUESTION_WORDS | {"if", "as", "let", "think", "know"}
)
_NOT_FILLERS = {("uh", "oh"), ("uh", "huh"), ("mm", "hmm")}
_OPENERS = {"", "oh", "yeah", "yes", "no", "okay", "ok", "and", "but", "so"}
_INTENSIFIERS = {"really", "so", "totally", "super", "literally"}
_COMPOUND_STARTS = {"any", "every", "some"}
_LINKS = {"and", "or", "after", "by"}
_LINKED_TO_THEMSELVES = {"on", "over", "up", "down", "again", "around"}
_SET_PHRASES = {"thank you", "come on", "bye bye", "night night", "hip hip", "ding dong"}


class Certainty(Enum):
    CERTAIN = auto()
    OPEN = auto()
    NEVER = auto()


@dataclass(frozen=True, slots=True)
class Utterance:
    tokens: Sequence[str]
    pauses: Set[int]

    def at(self, index: int) -> str:
        return self.tokens[index] if 0 <= index < len(self.tokens) else ""


def filler_verdict(said: Utterance, at: int) -> Certainty:
    before, token, after = said.at(at - 1), said.at(at), said.at(at + 1)
    opens_word = (token, after) in _NOT_FILLERS and at not in said.pauses
    ends_word = (before, token) in _NOT_FILLERS and at - 1 not in said.pauses
    is_unit = token == "mm" and before in classes.NUMBERS and at - 1 not in said.pauses
    return Certainty.NEVER if opens_word or ends_word or is_unit else Certainty.CERTAIN


def marker_verdict(said: Utterance, start: int, end: int) -> Certainty:
    """Whether "like", "well", "you know" or "I mean" carries no meaning here."""
    before, marker, after = said.at(start - 1), said.at(start), said.at(end)
    opens = start - 1 in said.pauses or not before
    closes = end - 1 in said.pauses or not after
    has_comma = bool({start - 1, end - 1} & said.pauses)
    is_restart = before in classes.SUBJECTS - classes.BE and before == said.at(start - 2)
    if marker == "like" and (is_restart or (after == "like" and before in _BEFORE_MEANT_LIKE)):
        return Certainty.NEVER
    if marker == "like" and _past_attempts(said, start) in classes.SUBJECTS - classes.BE:
        return Certainty.CERTAIN if opens and closes and before and after else Certainty.NEVER
    if opens and closes and has_comma:
        return Certainty.CERTAIN
    if marker == "like" and said.at(end + 1) in ("said", "say", "told"):
        return Certainty.NEVER
    if marker == "like":
        return _like(before, after, closes and has_comma)
    if marker == "well":
        if before not in _OPENERS and not is_filler(before):
            return Certainty.NEVER
        is_aside = after in classes.SUBJECTS or is_filler(after) or end - 1 in said.pauses
        if is_aside:
            return Certainty.CERTAIN
        return Certainty.NEVER if after == "done" else Certainty.OPEN
    if marker == "you":
        return _you_know(before, after, closes and has_comma)
    return Certainty.NEVER


def _past_attempts(said: Utterance, at: int) -> str:
    """The word before, looking past a few fillers and fragments."""
    earlier = (said.at(index) for index in range(at - 1, at - 6, -1))
    return next((w for w in earlier if not (is_filler(w) or w.endswith("-") or w == "l")), "")


def _like(before: str, after: str, has_comma_after: bool) -> Certainty:
    if before in _BEFORE_MEANT_LIKE or before == "like":
        return Certainty.NEVER
    hesitates = is_filler(after) or has_comma_after
    if before in classes.BE and (hesitates or after in _INTENSIFIERS):
        return Certainty.CERTAIN
    if before in _OPENERS or is_filler(before):
        return Certainty.CERTAIN if hesitates or after in classes.SUBJECTS else Certainty.OPEN
    return Certainty.OPEN


def _you_know(before: str, after: str, has_comma_after: bool) -> Certainty:
    if before in _BEFORE_MEANT_KNOW or (after in _AFTER_MEANT_KNOW and not has_comma_after):
        return Certainty.NEVER
    breaks_in = before in classes.BE or before in ("a", "an", "the", "like") or is_filler(before)
    if breaks_in or has_comma_after or is_filler(after):
        return Certainty.CERTAIN
    takes_object = before in _OPENERS and after not in classes.SUBJECTS
    return Certainty.NEVER if takes_object else Certainty.OPEN


def spelled_letters(said: Utterance) -> set[int]:
    """Letters said as letters: "c a t", or the one in "vitamin C"."""
    spelled: set[int] = set()
    for is_letter, run in groupby(range(len(said.tokens)), lambda at: len(said.at(at)) == 1):
        places = list(run)
        if not is_letter:
            continue
        letters = "".join(said.at(at) for at in places)
        # In "I w w want" and "a b ball", the first letters are words.
        is_spelling = len(set(letters.lstrip("i").lstrip("a"))) > 1
        is_named = said.at(places[0] - 1) in classes.LETTER_CUES and len(places) == 1
        if is_spelling or is_named or said.at(places[0] - 1).startswith("spel"):
            spelled.update(places)
    return spelled


def fragment_verdict(said: Utterance, at: int, word: int) -> Certainty:
    """Whether a token with no hyphen, which starts as the word does, is an attempt at it."""
    token, target = said.at(at), said.at(word)
    is_prefix = target.startswith(token)
    is_doubled = token in (said.at(at - 1), said.at(at + 1))
    if token == "a":
        is_attempt = is_doubled and (target in classes.FUNCTION_WORDS or _after_article(said, at))
        return Certainty.CERTAIN if is_prefix and is_attempt else Certainty.NEVER
    if stands_alone(token):
        is_longer = is_prefix and syllable_count(target) > syllable_count(token)
        is_content = token == "be" or token not in classes.FUNCTION_WORDS
        is_attempt = token in _COMPOUND_STARTS or (is_doubled and is_content)
        return Certainty.CERTAIN if is_longer and is_attempt else Certainty.NEVER
    if token in classes.SHORT_NAMES and not is_doubled:
        return Certainty.NEVER
    if token in classes.REDUPLICATED or token in classes.EMPHATIC:
        return Certainty.CERTAIN if is_prefix and is_doubled else Certainty.NEVER
    if is_doubled or len(token) == 1 or not is_known(token):
        return Certainty.CERTAIN
    if is_prefix and (not vowel_groups(token) or not is_known(f"{token}'s")):
        return Certainty.CERTAIN if len(token) == 2 else Certainty.OPEN
    return Certainty.OPEN


def _after_article(said: Utterance, at: int) -> bool:
    earlier = (said.at(index) for index in range(at - 1, at - 5, -1))
    return next((word for word in earlier if word != "a"), "") in ("an", "the")


def repeat_verdict(said: Utterance, repeat: Repeat) -> Certainty:
    first, last = repeat.copies[0], repeat.copies[-1]
    words = [said.at(at) for at in last]
    before, after = said.at(first[0] - 1), said.at(last[-1] + 1)
    if UNINTELLIGIBLE in words:
        return Certainty.NEVER
    # A filler or fragment between the copies shows that the speaker was struggling.
    is_smooth = last[-1] - first[0] + 1 == len(last) * len(repeat.copies)
    if len(words) > 1:
        is_natural = _is_natural_phrase(words, before, after)
    elif words[0] in classes.NUMBERS:
        is_natural = _is_in_number(words[0], before, after)
    elif words[0] in classes.SOMETIMES_EMPHATIC:
        return Certainty.OPEN
    else:
        is_natural = _is_natural_double(said, repeat)
    if is_natural:
        return Certainty.NEVER if is_smooth else Certainty.OPEN
    return Certainty.CERTAIN


def _is_natural_phrase(words: list[str], before: str, after: str) -> bool:
    if all(word in classes.NUMBERS for word in words) or " ".join(words) in _SET_PHRASES:
        return True
    linked = [word for word in words if word not in _LINKS]
    return (  # "more and more and more"
        len(words) == 2
        and len(linked) == 1
        and linked[0] in (before, after)
        and (linked[0] in _LINKED_TO_THEMSELVES or linked[0] not in classes.FUNCTION_WORDS)
    )


def _is_in_number(word: str, before: str, after: str) -> bool:
    """Whether this is a number, as "five five five one" is and "two two dogs" is not."""
    return (
        word.endswith(("teen", "ty", "oh"))
        or before in classes.NUMBERS
        or before in classes.NUMBER_CUES
        or after in classes.NUMBERS
        or not after
    )


def _is_natural_double(said: Utterance, repeat: Repeat) -> bool:
    start = repeat.copies[0][0]
    word, before = said.at(start), said.at(start - 1)
    if word in classes.EMPHATIC or word in classes.REDUPLICATED:
        return True
    if len(word) == 1 and word not in "ai":
        return True
    if word == "so":
        return before in classes.BE or before in ("just", "you", "feel", "felt", "only")
    if len(repeat.copies) > 2:
        return False
    # "If you want it, it is yours."
    is_object = said.at(start - 2) in classes.SUBJECTS and before not in classes.TAKES_CLAUSE
    return {
        "had": True,
        "that": before in classes.TAKES_CLAUSE and start not in said.pauses,
        "her": before in classes.TAKES_TWO_OBJECTS,
        "you": before in classes.TAKES_TWO_OBJECTS,
        "is": before == "it" and said.at(start - 2) == "what",
        "do": before in classes.SUBJECTS and said.at(start - 2) in classes.QUESTION_WORDS,
        "it": is_object and start in said.pauses and before not in classes.FUNCTION_WORDS,
    }.get(word, False)
