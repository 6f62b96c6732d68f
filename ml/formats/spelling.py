"""What the spelling of a typed or recognised token shows. Tokens here are in lower case."""

import re
from functools import lru_cache
from itertools import product

from ml.text.lexicon import is_known, pronounce, syllable_count
from ml.text.word_classes import (
    EMPHATIC,
    FUNCTION_WORDS,
    NUMBERS,
    PREFIXES,
    REDUPLICATED,
    UNINFLECTED,
)
from ml.types import Kind

_FILLER = re.compile(r"u+h+m*|u+m+|u+r+m+|e+r+m*|a+h+m*|e+h+m*|h+m+|mm+")
_VOWEL_GROUP = re.compile(r"(?:[aeio]|(?<!q)u|(?<!^)y)+")
# A first sound, perhaps with the neutral vowel that people write after it: "b", "ba", "buh".
_SOUND = re.compile(r"(qu|[^aeiou][^aeiouy]{0,2}?)(?:[aeiu]h?)?")
_LETTER_RUN = re.compile(r"([^\W\d_])\1{2,}|^([^\W\d_aeiou])\2", re.IGNORECASE)
# Each run may stand for one letter or two, so only a few runs are tried both ways.
_RUNS_TRIED = 4
_CACHED = 20_000

# Their first part is also the start of their second, which a stutter's would be.
_COMPOUNDS = re.compile(
    r"d-day|t-tests?|no-nonsense|so-so|co-co(?:ach|nspir|ordin|mmand).*|pre-pre(?:par|ss).*"
    r"|ex-ex(?:ec|am).*|uh-(?:uh|huh|oh)|mm+-h?mm*|um-hum"
)
_SELDOM_DONE_AGAIN = ("remember", "really", "ready", "reason", "red")


def is_filler(token: str) -> bool:
    return _FILLER.fullmatch(token) is not None


def vowel_groups(letters: str) -> list[re.Match[str]]:
    return list(_VOWEL_GROUP.finditer(letters.lower()))


def syllable_reached(letters: str) -> int:
    """The number of the syllable in which these first letters of a word end, from 0."""
    return max(0, len(vowel_groups(letters)) - 1)


@lru_cache(maxsize=_CACHED)
def stands_alone(token: str) -> bool:
    """Whether a token is an everyday word or name.

    The dictionary also lists scraps such as "com" and "ba". Those take no endings.
    """
    if token in FUNCTION_WORDS or token in UNINFLECTED:
        return True
    if len(token) < 3 or token in PREFIXES or not vowel_groups(token) or not is_known(token):
        return False
    if token.endswith("s") and stands_alone(token[:-1]):
        return True
    doubles = re.search(r"(?<![aeiou])[aeiou][^aeiouwxy]$", token) and syllable_count(token) == 1
    stem = token + token[-1] if doubles else token.removesuffix("e")
    forms = (f"{token}'s", f"{token}ly", f"{stem}ing", f"{stem}ed", f"{stem}est")
    return len(token) > 4 or any(is_known(form) for form in forms)


@lru_cache(maxsize=_CACHED)
def starts_like(fragment: str, word: str) -> bool:
    """Whether a fragment, without its hyphen, could be an attempt at the word."""
    fragment = re.sub(r"^(.)\1+$", r"\1", fragment)
    if not fragment or word.startswith(fragment):
        return bool(fragment)
    sound = _SOUND.fullmatch(fragment)
    if sound and word.startswith(sound[1]):
        return True
    phones = pronounce(f"{sound[1] if sound else fragment}-")
    return bool(phones) and pronounce(word)[: len(phones)] == phones


def fragment_kind(fragments: list[str], word: str | None) -> Kind:
    """Part-word if an attempt reached a vowel of a longer word, and otherwise sound."""
    for fragment in fragments:
        letters = fragment.rstrip("-")
        if word is None:
            whole_syllable = len(vowel_groups(letters)) > 1
        else:
            neutral = _SOUND.fullmatch(letters) and not word.startswith(letters)
            voiced = len(set(letters)) > 1 and vowel_groups(letters) and not neutral
            whole_syllable = bool(voiced) and syllable_count(word) > 1
        if whole_syllable:
            return Kind.PART_WORD_REPETITION
    return Kind.SOUND_REPETITION


@lru_cache(maxsize=_CACHED)
def unstretch(token: str) -> tuple[str, int] | None:
    """For a spelling such as "sssoup", the word and the syllable that is held. Case is kept."""
    runs = list(_LETTER_RUN.finditer(token))
    lower = token.lower()
    if not runs or token.endswith("-") or is_filler(lower) or not vowel_groups(lower):
        return None
    if re.fullmatch("[xv]+iii", lower):
        return None
    is_double = all(len(run[0]) == 2 for run in runs)
    if is_double and is_known(lower):
        return None

    def shortened(lengths: tuple[int, ...]) -> str:
        kept = iter(lengths)
        return _LETTER_RUN.sub(lambda run: run[0][: next(kept, 1)], token)

    choices = [(1,) if run.start() == 0 else (2, 1) for run in runs[:_RUNS_TRIED]]
    spellings = [shortened(lengths) for lengths in product(*choices)]
    ranked = (
        *(word for word in spellings if word.lower() in FUNCTION_WORDS),
        *(word for word in spellings if stands_alone(word.lower())),
        *(word for word in reversed(spellings) if is_known(word)),
    )
    if is_double and not ranked:
        return None
    return (ranked[0] if ranked else spellings[-1]), syllable_reached(token[: runs[0].start() + 1])


def split_hyphens(token: str) -> list[str]:
    """The tokens in a hyphenated spelling: "b-b-ball" is three, and "well-known" is one."""
    parts = [part for part in token.split("-") if part]
    lower = [part.lower() for part in parts]
    cut_off = "-" if token.endswith("-") else ""
    if len(parts) < 2:
        return [part + cut_off for part in parts]
    if _is_compound(lower):
        return ["-".join(parts)]
    is_spelled = all(len(part) == 1 for part in lower) and len(set(lower)) > 1
    is_emphasis = len(set(lower)) == 1 and lower[0] in EMPHATIC
    if is_spelled or is_emphasis or all(part in NUMBERS for part in lower):
        return parts
    if cut_off and all(starts_like(part, max(lower, key=len)) for part in lower):
        return [f"{part}-" for part in parts]
    for length in range(2, len(parts) // 2 + 1):
        if lower[:length] == lower[length : 2 * length] and len(set(lower[:length])) > 1:
            return parts  # a repeated phrase

    start = 0
    while start < len(parts) - 1 and _is_false_start(lower, start):
        start += 1
    word = "-".join(parts[start:])
    whole = {word.lower()} - {lower[start] if cut_off else ""}
    attempts = [
        part if part.lower() in whole or _is_aside(part.lower(), lower[start]) else f"{part}-"
        for part in parts[:start]
    ]
    return [*attempts, word + cut_off]


def _is_aside(part: str, word: str) -> bool:
    return is_filler(part) and not word.startswith(part[0])


def _is_false_start(parts: list[str], at: int) -> bool:
    part, following = parts[at], parts[at + 1]
    if len(parts) - at == 2 and _is_compound(parts[at:]):
        return False
    if following.startswith(part) or is_filler(part) or is_filler(following):
        return True
    return not stands_alone(part) and len(part) <= 4 and starts_like(part, following)


def _is_compound(parts: list[str]) -> bool:
    if len(set(parts)) == 1 and (parts[0] in REDUPLICATED or parts[0] in EMPHATIC):
        return parts[0] in REDUPLICATED or parts == ["no", "no"]
    if _COMPOUNDS.fullmatch("-".join(parts)) and len(parts) == 2:
        return True
    if len(parts) == 2 and parts[0] == "re" and not parts[1].startswith(_SELDOM_DONE_AGAIN):
        verb = parts[1].removesuffix("s")
        return verb.endswith(("ed", "ing")) or is_known(f"{verb.removesuffix('e')}ing")
    return len(parts) == 2 and len(set(parts)) == 2 and is_known("-".join(parts))
