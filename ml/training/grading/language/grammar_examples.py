"""Words labelled with the edit that mends them: from tagged errors, and from planted ones."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ml.grading.language.edits import (
    ARTICLES,
    CORRECT,
    EDITS,
    OTHER_ERROR,
    PREPOSITIONS,
    ErrorKind,
    inflect,
)
from ml.grading.language.parser import Node
from ml.grading.language.words import message
from ml.training.grading.language.corpus import Correction, Turn, interviews
from ml.training.grading.language.parser import passages, read_treebank

# A shorter turn is a yes or a thank you.
SHORTEST_TURN = 4
PLANTED_PASSAGES = 1500
# The share of passages left as they were written, to show what correct English is.
UNTOUCHED_SHARE = 0.3
# Of the words that could take an error. Agreement and verb forms have few real examples.
PLANTED_SHARE = {"DT": 0.1, "IN": 0.08, "TO": 0.12, "NN": 0.015, "NNS": 0.12, "VBZ": 0.25}
PLANTED_SHARE |= {"VBP": 0.12, "VB": 0.1, "VBG": 0.15, "VBN": 0.15}

_SMALL_WORDS = tuple(kind for kind in ErrorKind if kind.endswith(("article", "preposition")))
# The same change of form is a different error under a different tag.
_KIND_OF_TAG = {
    "n_num": ErrorKind.NOUN_NUMBER,
    "n_cnt": ErrorKind.NOUN_NUMBER,
    "n_agr": ErrorKind.NOUN_NUMBER,
    "v_agr": ErrorKind.AGREEMENT,
    "v_tns": ErrorKind.TENSE,
    **dict.fromkeys(("v_fml", "v_fin", "v_inf", "v_cmp", "v_vo", "prp_cmp"), ErrorKind.VERB_FORM),
}
_WRONG_FORMS = {
    "NN": (ErrorKind.NOUN_NUMBER, ("NNS",)),
    "NNS": (ErrorKind.NOUN_NUMBER, ("NN",)),
    "VBZ": (ErrorKind.AGREEMENT, ("VBP",)),
    "VBP": (ErrorKind.AGREEMENT, ("VBZ",)),
    "VB": (ErrorKind.VERB_FORM, ("VBD", "VBG", "VBZ")),
    "VBG": (ErrorKind.VERB_FORM, ("VB",)),
    "VBN": (ErrorKind.VERB_FORM, ("VB",)),
}


@dataclass(frozen=True, slots=True)
class Labelled:
    speaker: str
    # Empty for planted errors, which are only trained on.
    fold: str
    words: list[str]
    labels: list[int]


def tagged_examples(data: Path) -> list[Labelled]:
    examples = (
        Labelled(interview.name, interview.fold, *labelled_turn(turn))
        for interview in interviews(data, "error-tagged")
        for turn in interview.turns
        if turn.is_learner
    )
    return [example for example in examples if len(example.words) >= SHORTEST_TURN]


def labelled_turn(turn: Turn) -> tuple[list[str], list[int]]:
    labels: dict[int, int] = {}
    for correction in turn.corrections:
        for at, label in _labels(turn, correction):
            if labels.get(at, OTHER_ERROR) == OTHER_ERROR:
                labels[at] = label
    meant = message(turn.words)
    return [word for _, word in meant], [labels.get(at, CORRECT) for at, _ in meant]


def _labels(turn: Turn, correction: Correction) -> Iterator[tuple[int, int]]:
    fluent = [at for at in range(correction.start, len(turn.words)) if at not in turn.disfluent]
    places = [at for at in fluent if at < correction.end]
    # With the next word, on which a missing one is marked.
    reach = fluent[: len(places) + 1]
    said = [turn.words[at] for at in reach]
    wanted = [*correction.words, *said[len(places) :]]
    kinds = (_KIND_OF_TAG.get(correction.tag), *_SMALL_WORDS)
    for place, (word, following) in enumerate(pairwise([*said, ""])):
        for label, edit in enumerate(EDITS):
            mended = edit.apply(word, following) if edit.kind in kinds else None
            if mended is not None and _same(
                [*said[:place], *mended.split(), *said[place + 1 :]], wanted
            ):
                yield reach[place], label
                return
    yield from ((at, OTHER_ERROR) for at in places or reach)


def _same(first: list[str], second: list[str]) -> bool:
    """`a` and `an` are one article, whichever the next word calls for."""
    one, other = (["a" if word == "an" else word for word in each] for each in (first, second))
    return one == other


def planted_examples(data: Path) -> list[Labelled]:
    chance = random.Random(0)
    written = list(passages(read_treebank(data, "ewt")))
    return [
        Labelled("", "", *_planted(nodes, chance, chance.random() < UNTOUCHED_SHARE))
        for nodes in chance.sample(written, min(PLANTED_PASSAGES, len(written)))
    ]


def _planted(
    nodes: list[Node], chance: random.Random, is_untouched: bool
) -> tuple[list[str], list[int]]:
    tagged: list[tuple[str, str]] = []
    for node in nodes:
        if node.text.startswith(("'", "n't")) and tagged:
            tagged[-1] = (tagged[-1][0] + node.text, "")
        else:
            tagged.append((node.text, node.tag))
    turn = Turn(True, "", False)
    for word, tag in tagged:
        start = len(turn.words)
        is_planted = not is_untouched and chance.random() < PLANTED_SHARE.get(tag, 0)
        name, said = _mistake(word, tag, chance) if is_planted else ("", word)
        turn.words.extend(said.split())
        if said != word:
            turn.corrections.append(Correction(name, start, len(turn.words), [word]))
    return labelled_turn(turn)


def _mistake(word: str, tag: str, chance: random.Random) -> tuple[str, str]:
    """The corpus's tag for the error, and what is said in the word's place."""
    if word in ARTICLES or word in PREPOSITIONS:
        return "", ""
    if tag not in _WRONG_FORMS:
        return "", word
    kind, forms = _WRONG_FORMS[tag]
    name = next(name for name, each in _KIND_OF_TAG.items() if each is kind)
    return name, inflect(word, chance.choice(forms)) or word
