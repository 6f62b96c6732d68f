"""Made-up stuttered text: sentences sampled from an n-gram model, with forms made by rule."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ml.counting.labels import LABEL_OF
from ml.formats.spelling import fragment_kind, is_filler, stands_alone, vowel_groups
from ml.text.lexicon import listed_words, onset_fragment, syllable_fragment
from ml.text.word_classes import (
    EMPHATIC,
    FUNCTION_WORDS,
    REDUPLICATED,
    SOMETIMES_EMPHATIC,
)
from ml.training.text.examples import Example
from ml.types import Label

# The chance of each event at a word, which gives about the paper's shares of labels.
RATES = {
    Label.SOUND: 0.025,
    Label.PART_WORD: 0.04,  # of words long enough to have parts
    Label.PROLONGATION: 0.012,
    Label.WORD: 0.01,
    Label.PHRASE: 0.003,
    Label.INTERJECTION: 0.018,
}
# How often the model backs off to a shorter history, and how often to the whole word list.
BACKOFF = 0.2
FROM_WORD_LIST = 0.08
LONGEST_SENTENCE = 25

_EDGE = ""
_FILLERS = ("um", "uh", "um", "uh", "er", "erm", "ah", "hmm")
_HELD_LETTERS = frozenset("aefhilmnorsuvwyz")
_NATURAL_DOUBLES = EMPHATIC | REDUPLICATED | SOMETIMES_EMPHATIC | {"had"}

Said = list[tuple[str, Label]]


class TrigramModel:
    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        self._next: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for sentence in sentences:
            padded = [_EDGE, _EDGE, *sentence, _EDGE]
            for at in range(2, len(padded)):
                for order in range(3):
                    self._next[tuple(padded[at - order : at])].append(padded[at])
        if not self._next:  # with no text at all, sentences are common words in no order
            self._next[()] = [*sorted(FUNCTION_WORDS), *[_EDGE] * (len(FUNCTION_WORDS) // 8)]
        self._word_list = [word for word in listed_words() if word.isalpha() and len(word) > 2]

    def sentence(self, chance: random.Random) -> list[str]:
        words = [_EDGE, _EDGE]
        while len(words) < LONGEST_SENTENCE + 2:
            history = tuple(words[-2:])
            while history and (history not in self._next or chance.random() < BACKOFF):
                history = history[1:]
            is_rare = chance.random() < FROM_WORD_LIST
            word = chance.choice(self._word_list if is_rare else self._next[history])
            if word == _EDGE:
                break
            if word != words[-1]:
                words.append(word)
        return words[2:]


def artificial_examples(real: Iterable[Example], words: int, seed: int) -> list[Example]:
    """About `words` words, in the style of the fluent part of `real`."""
    chance = random.Random(seed)
    model = TrigramModel(_fluent(example) for example in real)
    made = []
    while words > 0:
        if said := _stuttered(model.sentence(chance), chance):
            made.append(Example(tuple(t for t, _ in said), tuple(label for _, label in said)))
            words -= len(said)
    return made


def _fluent(example: Example) -> list[str]:
    kept = (
        token
        for at, (token, label) in enumerate(zip(example.tokens, example.labels, strict=True))
        if label in (Label.NONE, Label.WORD)
        and at not in example.abandoned
        and (len(token) > 1 or token in "ai")
        and not is_filler(token)
        and not token.endswith("-")
    )
    return [token for token, _ in groupby(kept)]


def _stuttered(sentence: list[str], chance: random.Random) -> Said:
    said: Said = []
    at = 0
    while at < len(sentence):
        label = next((label for label, rate in RATES.items() if chance.random() < rate), Label.NONE)
        length = chance.choice((2, 2, 3, 4)) if label is Label.PHRASE else 1
        said += _forms(sentence[at : at + length], label, chance)
        at += length
    return said


def _forms(words: list[str], label: Label, chance: random.Random) -> Iterator[tuple[str, Label]]:
    word = words[0]
    units = chance.choice((1, 1, 1, 2, 2, 3))
    if label in (Label.SOUND, Label.PART_WORD) and (fragment := _fragment(word, label, chance)):
        yield from [(fragment, LABEL_OF[fragment_kind([fragment], word)])] * units
    elif label is Label.PROLONGATION and (stretched := _stretched(word, chance)):
        yield stretched, label
        return
    elif label is Label.INTERJECTION:
        yield chance.choice(_FILLERS), label
    elif (label is Label.WORD and word not in _NATURAL_DOUBLES) or len(words) > 1:
        for _ in range(units):
            yield from ((each, label) for each in words)
            if chance.random() < RATES[Label.INTERJECTION] * 10:
                yield chance.choice(_FILLERS), Label.INTERJECTION
        yield from ((each, label) for each in words)
        return
    yield from ((each, Label.NONE) for each in words)


def _fragment(word: str, label: Label, chance: random.Random) -> str | None:
    vowels = vowel_groups(word)
    if label is Label.PART_WORD:
        if len(vowels) < 2:
            return None
        letters = chance.choice((word[: vowels[0].end()], syllable_fragment(word).rstrip("-")))
    else:
        onset = onset_fragment(word).rstrip("-")
        has_consonant = bool(vowels) and vowels[0].start() > 0
        # The paper writes a repeated sound as its consonant and a neutral vowel.
        letters = chance.choice((onset, onset, f"{onset}a")) if has_consonant else onset
    if letters == word:
        return None
    return f"{letters}-" if stands_alone(letters) or chance.random() < 0.5 else letters


def _stretched(word: str, chance: random.Random) -> str | None:
    places = [at for at, letter in enumerate(word) if letter in _HELD_LETTERS]
    if not places or not vowel_groups(word):
        return None
    at = places[0] if chance.random() < 0.8 else chance.choice(places)
    stretched = word[:at] + word[at] * chance.randint(2, 4) + word[at:]
    return None if is_filler(stretched) else stretched
