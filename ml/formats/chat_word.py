"""One word of a CHAT main tier, with the marks that are written inside it."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from ml.formats.spelling import (
    fragment_kind,
    is_filler,
    split_hyphens,
    syllable_reached,
    vowel_groups,
)
from ml.text.spoken import spoken_words
from ml.types import UNINTELLIGIBLE, Event, InputError, Kind

UNTRANSCRIBED = frozenset({"xxx", "yyy", "www", "xx", "yy"})

_REPEATED = re.compile("↫([^↫]*)↫")
_OMITTED = re.compile(r"\(([^()]*)\)")
_NOT_SAID = re.compile(r"[^\w'\-:^≠↫]|[ˈˌːʰ]")
_PHONETIC_VOWELS = re.compile("[aeiouyæɑɒɐəɚɛɜɝɪɔʊʌɨʉøœ]+")


@dataclass(slots=True)
class Item:
    """The tokens that one written word stands for. Its events index `tokens`."""

    tokens: list[str] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    syllables: int | None = None
    # Marked with &, so the transcriber did not take it for an attempt at the next word.
    stands_alone: bool = False


@lru_cache(maxsize=50_000)
def read_word(written: str) -> Item:
    """The item for a run of characters between spaces. It is empty for what is not speech.

    Callers share it, and must not change it.
    """
    blocked = "≠" if written.startswith("≠&") else ""
    written = written.removeprefix(blocked)
    if written.startswith(("&=", "&*", "&{", "&}", "+", "0")):
        return Item()
    if written.lower() in UNTRANSCRIBED:
        return Item([UNINTELLIGIBLE])
    body, _, form = written.partition("@")
    prefix = re.match(r"(?:&[-+~]?)?", body)
    mark = prefix[0] if prefix else ""
    body = blocked + _said(body.removeprefix(mark).partition("$")[0])
    letters = _letters(body).lower()
    if not re.search(r"[^\W_]", body):
        return Item()
    if mark == "&-" or form == "fp" or (mark in ("", "&") and not form and is_filler(letters)):
        return _filler(body)
    if mark:
        return _fragment(letters, is_nonword=mark == "&~")
    if re.search(r"\d", body):
        return Item(spoken_words(written.partition("@")[0]))
    item = _marked(body, may_split=not form)
    if form == "k":
        item.syllables = len(letters) + 2 * letters.count("w")
    elif form == "u" and not letters.isascii():
        item.syllables = len(_PHONETIC_VOWELS.findall(letters)) or 1
    return item


def _said(body: str) -> str:
    """Drop what was not pronounced. A lost consonant is put back, as it costs no syllable."""
    said = _OMITTED.sub(lambda part: "" if vowel_groups(part[1]) else part[1], body)
    return _NOT_SAID.sub("", (said if vowel_groups(said) else body).replace("+", "_"))


def _letters(body: str) -> str:
    return re.sub("[:^≠↫]", "", _REPEATED.sub("", body))


def _fragment(letters: str, *, is_nonword: bool) -> Item:
    """`&+k` is a word given up, and typical as in FLUCALC: CHAT has ↫ for a stutter."""
    if not letters:
        return Item()
    events = [] if is_nonword else [Event(Kind.REVISION, 0, extra=(0,))]
    return Item([f"{letters.strip('-')}-"], events, stands_alone=True)


def _filler(body: str) -> Item:
    first, *others = body.strip("_").split("_")
    item = _marked(first, may_split=False)
    if item.tokens and not item.tokens[-1].endswith("-"):
        word = len(item.tokens) - 1
        item.tokens += [letters for other in others if (letters := _letters(other).strip("-"))]
        item.events.append(Event(Kind.INTERJECTION, word, 1, tuple(range(word, len(item.tokens)))))
    return item


def _marked(body: str, *, may_split: bool) -> Item:
    if body.count("↫") % 2:
        raise InputError(f"“{body}” needs a ↫ on both sides of the repeated sounds")
    letters = _letters(body).strip("_")
    pieces = split_hyphens(letters) if may_split else [letters.strip("-")]
    *typed, word = [piece.replace("_", "-") for piece in pieces if piece] or [""]
    item = Item(typed)
    repetitions = []
    for repeated in _REPEATED.finditer(body):
        attempts = [f"{each}-" for part in repeated[1].split("-") if (each := _letters(part))]
        extra = tuple(range(len(item.tokens), len(item.tokens) + len(attempts)))
        item.tokens += attempts
        syllable = len(vowel_groups(_letters(body[: repeated.start()])))
        kind = fragment_kind([attempt.lower() for attempt in attempts], word.lower() or None)
        repetitions += [(kind, extra, syllable)] if attempts else []

    at = len(item.tokens) if word else None
    item.tokens += [word] if word else []
    item.events = [
        Event(kind, at, len(extra), extra, syllable=syllable)
        for kind, extra, syllable in repetitions
    ]
    item.events += [Event(kind, at, syllable=syllable) for kind, syllable in _held(body)]
    return item


def _held(body: str) -> list[tuple[Kind, int]]:
    """Prolongations, blocks and breaks, each once a syllable."""
    found = []
    # A mark inside the repeated sounds belongs to the syllable that they lead to.
    bare = _REPEATED.sub(lambda part: "".join(re.findall("[:≠]", part[1])), body)
    for mark in re.finditer("[:^≠]", bare):
        before = _letters(bare[: mark.start()])
        if mark[0] == ":":
            found.append((Kind.PROLONGATION, syllable_reached(before)))
        elif mark[0] == "^" and before:
            found.append((Kind.BROKEN_WORD, syllable_reached(before)))
        else:  # older transcripts write a block as ^ before the word
            found.append((Kind.BLOCK, len(vowel_groups(before))))
    return list(dict.fromkeys(found))
