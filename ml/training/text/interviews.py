"""Labels from the filler, repetition and self-correction marks of the learner interviews."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ml.counting.labels import LABEL_OF
from ml.formats.spelling import fragment_kind, is_filler, starts_like
from ml.text.spoken import spoken_words
from ml.training.corpora import FOLDS
from ml.training.text.examples import Example, sample
from ml.types import Label

# A few words from each of many learners teach more than all the words of a few.
WORDS_PER_INTERVIEW = 400

_TURN = re.compile(r"<B>(.*?)</B>", re.DOTALL)
_NOT_SPEECH = re.compile(r"<(nvs|ctxt)>.*?</\1>")
_HIDDEN_NAME = re.compile(r"<H\b[^>]*>.*?</H>")
_PIECE = re.compile(r"<(/?)([^\s>]*)[^>]*>|([A-Za-z][A-Za-z'-]*)|([.?!])")
_MARKS = ("F", "R", "SC")
# The corpus marks these as fillers. To Hearken they are answers and exclamations.
_NOT_HESITATION = re.compile(r"o+h+|m+h+.*|.*-.*|u+hu+h?|wow|yeah")
_MEANINGLESS_WORDS = ("well", "like", "you", "know", "i", "mean")


@dataclass(frozen=True, slots=True)
class _Token:
    text: str
    is_filler: bool
    # The number of the innermost <R> around it, or 0.
    repetition: int
    is_abandoned: bool


def interview_fold(path: Path) -> str:
    return FOLDS[int(re.sub(r"\D", "", path.stem) or 0) % len(FOLDS)]


def interview_examples(data: Path, folds: Sequence[str], words: int, seed: int) -> list[Example]:
    """About `words` words, drawn from interviews in these folds."""
    paths = sorted((data / "learner-interviews" / "learners").glob("*.txt"))
    paths = [path for path in paths if interview_fold(path) in folds]
    chance = random.Random(seed)
    return [
        example
        for path in chance.sample(paths, min(len(paths), words // WORDS_PER_INTERVIEW))
        for example in sample(
            read_interview(path.read_text("latin-1")), WORDS_PER_INTERVIEW, chance
        )
    ]


def read_interview(text: str) -> list[Example]:
    return [_labelled(tokens) for turn in _TURN.findall(text) for tokens in _sentences(turn)]


def _sentences(turn: str) -> Iterator[list[_Token]]:
    tokens: list[_Token] = []
    opened: dict[str, list[int]] = {mark: [] for mark in _MARKS}
    turn = _HIDDEN_NAME.sub(" name ", _NOT_SPEECH.sub(" ", turn))
    for number, (closes, tag, word, stop) in enumerate(_PIECE.findall(turn), 1):
        if (mark := tag.rstrip("?")) in _MARKS:
            opened[mark] = opened[mark][:-1] if closes else [*opened[mark], number]
        elif stop and tokens and not any(opened.values()):
            yield tokens
            tokens = []
        elif word:
            text = word.lower().strip("-") if "-" in word else "".join(spoken_words(word))
            hesitates = bool(opened["F"]) and not _NOT_HESITATION.fullmatch(text)
            if hesitates and text not in _MEANINGLESS_WORDS and not is_filler(text):
                text = "uh"  # a Japanese filler, or a bare vowel
            repetition = opened["R"][-1] if opened["R"] else 0
            tokens.append(_Token(text, hesitates, repetition, bool(opened["SC"])))
    if tokens:
        yield tokens


def _labelled(tokens: list[_Token]) -> Example:
    """The marks cover only the earlier productions, so the last is found by its words."""
    labels = [Label.INTERJECTION if token.is_filler else Label.NONE for token in tokens]
    spoken = [at for at, token in enumerate(tokens) if not token.is_filler]
    groups: dict[int, list[int]] = {}
    for at in spoken:
        groups.setdefault(tokens[at].repetition, []).append(at)
    groups.pop(0, None)
    for group in sorted(groups.values(), key=len, reverse=True):
        later = [at for at in spoken if at > group[-1]]
        text = tokens[group[0]].text
        if len(group) > 1:
            label = Label.PHRASE
            copy = _last_copy(tokens, group, later)
        else:
            # Past further marked copies stands either the word itself, or a longer one.
            ends = (tokens[at] for at in later if not _is_marked_copy(tokens[at], text))
            target = next((token.text for token in ends), text)
            label, copy = Label.WORD, [at for at in later[:1] if tokens[at].text == text]
            if target != text and starts_like(text, target):
                label, copy = LABEL_OF[fragment_kind([text], target)], []
        for at in (*group, *copy):
            labels[at] = label
    return Example(
        tuple(token.text for token in tokens),
        tuple(labels),
        frozenset(at for at in spoken if tokens[at].is_abandoned),
    )


def _is_marked_copy(token: _Token, text: str) -> bool:
    return token.text == text and token.repetition > 0


def _last_copy(tokens: list[_Token], group: list[int], later: list[int]) -> list[int]:
    copy: list[int] = []
    for at in later:
        if len(copy) < len(group) and tokens[at].text.startswith(tokens[group[len(copy)]].text):
            copy.append(at)
        elif len(copy) == len(group) or not tokens[at].repetition:
            break
    return copy
