"""Pronunciations and syllables, from the CMU Pronouncing Dictionary or else by rule."""

import gzip
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from ml.text.letter_to_sound import sound_out
from ml.text.spoken import spoken_words

DICTIONARY = Path(__file__).parent / "cmudict" / "cmudict.dict.gz"

_FILLER_PHONES = {
    "um": "AH M", "uh": "AH", "uhm": "AH M", "er": "ER", "erm": "ER M", "urm": "ER M",
    "ah": "AA", "ahm": "AA M", "eh": "EH", "ehm": "EH M", "hm": "HH M", "hmm": "HH M",
    "mm": "M", "umm": "AH M", "uhh": "AH", "ahh": "AA", "mmm": "M",
}  # fmt: skip
FILLERS = frozenset(_FILLER_PHONES)
VOWELS = frozenset(
    ("AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW")
)

# Endings that a known stem may carry, with their usual sound.
_ENDINGS = (
    ("ing", "IH NG"), ("in'", "IH N"), ("ness", "N AH S"), ("less", "L AH S"), ("ment", "M AH N T"),
    ("ful", "F AH L"), ("ly", "L IY"), ("er", "ER"), ("ed", "D"), ("'ll", "AH L"), ("'ve", "AH V"),
    ("'d", "D"), ("'s", "Z"), ("s'", "Z"), ("s", "Z"),
)  # fmt: skip
# British spellings, and the American ones under which the dictionary lists them.
_RESPELLINGS = (
    (r"(?<=\w\w)our", "or"), (r"(?<=\w\w\w)([iy])s(?=e|ing|ation)", r"\1z"),
    (r"(?<=[tb])re(?=s?$)", "er"), (r"ll(?=ed|ing|er)", "l"), ("^pyj", "paj"),
)  # fmt: skip
_SIBILANTS = frozenset(("S", "Z", "SH", "ZH", "CH", "JH"))
_SHORTEST_STEM = 3
_CACHED_WORDS = 50_000

_ONSET = re.compile(r"[cpstw]h|qu|.")
_FIRST_SYLLABLE = re.compile(r"(?:qu|y|[^aeiouy])*?[aeiouy]+(?:[cpst]h|ck|[^aeiouy])?")


@cache
def _dictionary() -> dict[str, str]:
    # Phones stay unsplit until they are asked for, which makes loading ten times as quick.
    lines = gzip.decompress(DICTIONARY.read_bytes()).decode().splitlines()
    entries = dict(line.split(" ", 1) for line in lines)
    for spelling in [word for word in entries if "'" in word[1:-1]]:
        entries.setdefault(spelling.replace("'", ""), entries[spelling])
    return entries | _FILLER_PHONES


def _plain(word: str) -> str:
    decomposed = unicodedata.normalize("NFKD", word.lower().replace("’", "'"))
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


def _listed(word: str) -> tuple[str, ...]:
    entry = _dictionary().get(word, "").partition("#")[0]
    return tuple(phone.rstrip("012") for phone in entry.split())


def _derived(word: str) -> tuple[str, ...]:
    """The phones of a British spelling, or of a listed stem with an ending."""
    for pattern, american in _RESPELLINGS:
        if phones := _listed(re.sub(pattern, american, word)):
            return phones
    for ending, sound in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem != word and len(stem) >= _SHORTEST_STEM and (phones := _listed(stem)):
            needs_vowel = phones[-1] in {"Z": _SIBILANTS, "D": ("T", "D")}.get(sound, ())
            return (*phones, *(["IH"] if needs_vowel else []), *sound.split())
    return ()


def listed_words() -> list[str]:
    """Every spelling in the dictionary, in its order."""
    return [word for word in _dictionary() if not word.endswith(")")]


def is_known(word: str) -> bool:
    """Whether the dictionary lists the word, with or without its apostrophe."""
    return _plain(word) in _dictionary()


@lru_cache(maxsize=_CACHED_WORDS)
def pronounce(word: str) -> tuple[str, ...]:
    """ARPAbet phones without stress. A fragment is sounded out: "b-" is B, not "bee"."""
    plain = _plain(word)
    if plain.endswith("-"):
        letters = plain.rstrip("-")
        listed = _listed(letters) if re.search("[aeiou].|.[aeiou].", letters) else ()
        return listed or sound_out(letters)
    if phones := _listed(plain):
        return phones
    parts = spoken_words(plain)
    if parts != [plain]:
        return tuple(phone for part in parts for phone in _pronounce_part(part))
    return _pronounce_part(plain)


def _pronounce_part(word: str) -> tuple[str, ...]:
    if phones := _listed(word) or _derived(word):
        return phones
    if not re.search("[aeiouy]", word) and not re.search(r"(.)\1\1", word):
        return tuple(phone for letter in word for phone in _listed(letter))  # said as letters
    return sound_out(word.replace("'", ""))


def syllable_count(word: str) -> int:
    """Syllables as the word is said. Every word has at least one."""
    return max(1, sum(phone in VOWELS for phone in pronounce(word)))


def onset_fragment(word: str) -> str:
    """The word's first sound, written as a fragment: "ball" gives "b-"."""
    match = _ONSET.match(word.lower().lstrip("'"))
    return f"{match.group() if match else word}-"


def syllable_fragment(word: str) -> str:
    """The word's first syllable, written as a fragment: "anymore" gives "an-"."""
    match = _FIRST_SYLLABLE.match(word.lower().lstrip("'"))
    return f"{match.group().rstrip('-')}-" if match else onset_fragment(word)
