"""The one-word edits that mend a learner's grammar, by kind of error."""

from dataclasses import dataclass
from enum import StrEnum

from lemminflect import getAllInflections, getAllLemmas

from ml.text.lexicon import pronounce

PREPOSITIONS = ("to", "in", "at", "on", "for", "of", "with")
ARTICLES = ("a", "an", "the")

_AGREEING = {
    "VBZ": {"are": "is", "am": "is", "were": "was", "don't": "doesn't", "aren't": "isn't"},
    "VBP": {"is": "are", "was": "were", "doesn't": "don't", "isn't": "aren't", "am": "are"},
    "VBD": {
        "is": "was", "am": "was", "are": "were", "don't": "didn't", "doesn't": "didn't",
        "isn't": "wasn't", "aren't": "weren't", "can": "could", "can't": "couldn't",
        "it's": "it was", "i'm": "i was", "that's": "that was", "there's": "there was",
    },
}  # fmt: skip


class ErrorKind(StrEnum):
    MISSING_ARTICLE = "missing_article"
    EXTRA_ARTICLE = "extra_article"
    WRONG_ARTICLE = "wrong_article"
    NOUN_NUMBER = "noun_number"
    AGREEMENT = "agreement"
    TENSE = "tense"
    VERB_FORM = "verb_form"
    MISSING_PREPOSITION = "missing_preposition"
    EXTRA_PREPOSITION = "extra_preposition"
    WRONG_PREPOSITION = "wrong_preposition"


ADVICE = {
    ErrorKind.MISSING_ARTICLE: "An article (a, an or the) is missing before “{word}”.",
    ErrorKind.EXTRA_ARTICLE: "“{word}” is not needed here.",
    ErrorKind.WRONG_ARTICLE: "“{word}” is not the right article here.",
    ErrorKind.NOUN_NUMBER: "Check whether “{word}” should be singular or plural.",
    ErrorKind.AGREEMENT: "“{word}” does not agree with its subject.",
    ErrorKind.TENSE: "“{word}” is in the wrong tense.",
    ErrorKind.VERB_FORM: "“{word}” is not the right form of the verb here.",
    ErrorKind.MISSING_PREPOSITION: "A small word such as to, in or for is missing before “{word}”.",
    ErrorKind.EXTRA_PREPOSITION: "“{word}” is not needed here.",
    ErrorKind.WRONG_PREPOSITION: "“{word}” is not the right preposition here.",
}


@dataclass(frozen=True, slots=True)
class Edit:
    kind: ErrorKind
    # The word to put in, or the Penn tag of the form to take, or nothing to take the word out.
    target: str = ""

    def apply(self, word: str, following: str = "") -> str | None:
        """What stands in the word's place. None if the edit makes no sense for that word."""
        match self.kind:
            case ErrorKind.MISSING_ARTICLE:
                return None if word in ARTICLES else f"{_before(self.target, word)} {word}"
            case ErrorKind.MISSING_PREPOSITION:
                return None if word in PREPOSITIONS else f"{self.target} {word}"
            case ErrorKind.EXTRA_ARTICLE | ErrorKind.WRONG_ARTICLE:
                mended = _before(self.target, following) if word in ARTICLES else None
            case ErrorKind.EXTRA_PREPOSITION | ErrorKind.WRONG_PREPOSITION:
                mended = self.target if word in PREPOSITIONS else None
            case _:
                mended = inflect(word, self.target)
        return None if mended == word else mended


EDITS = (
    *(Edit(ErrorKind.MISSING_ARTICLE, article) for article in ("a", "the")),
    Edit(ErrorKind.EXTRA_ARTICLE),
    *(Edit(ErrorKind.WRONG_ARTICLE, article) for article in ("a", "the")),
    *(Edit(ErrorKind.NOUN_NUMBER, tag) for tag in ("NN", "NNS")),
    *(Edit(ErrorKind.AGREEMENT, tag) for tag in ("VBZ", "VBP")),
    *(Edit(ErrorKind.TENSE, tag) for tag in ("VBD", "VBZ", "VBP")),
    *(Edit(ErrorKind.VERB_FORM, tag) for tag in ("VB", "VBG", "VBN")),
    *(Edit(ErrorKind.MISSING_PREPOSITION, word) for word in PREPOSITIONS),
    Edit(ErrorKind.EXTRA_PREPOSITION),
    *(Edit(ErrorKind.WRONG_PREPOSITION, word) for word in PREPOSITIONS),
)
# A word's label is the index of its edit, or one of these.
CORRECT, OTHER_ERROR = len(EDITS), len(EDITS) + 1
LABELS = len(EDITS) + 2


def inflect(word: str, tag: str) -> str | None:
    if word in _AGREEING.get(tag, {}):
        return _AGREEING[tag][word]
    word_class = "NOUN" if tag.startswith("N") else "VERB"
    lemmas = getAllLemmas(word, word_class).get(word_class)
    if not lemmas or (lemmas[0] == "be" and tag == "VBP"):
        return None
    forms = getAllInflections(lemmas[0], word_class)
    # A regular verb lists no participle apart from its past.
    found = forms.get(tag) or (forms.get("VBD") if tag == "VBN" else None)
    return found[0] if found else None


def _before(article: str, word: str) -> str:
    starts_with_vowel = bool(word) and any(phone[0] in "AEIOU" for phone in pronounce(word)[:1])
    return "an" if article == "a" and starts_with_vowel else article
