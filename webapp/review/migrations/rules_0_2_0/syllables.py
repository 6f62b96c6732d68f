"""How many syllables 0.2.0 gave a word: by the dictionary, by a listed stem, or by its spelling."""

import gzip
import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from . import Json
from .spoken import spoken_words

FILLERS = frozenset(
    "um uh uhm er erm urm ah ahm eh ehm hm hmm mm umm uhh ahh mmm".split()  # noqa: SIM905
)
# Each with the syllables that it adds, and the last sounds of a stem after which it adds one more.
_SIBILANTS = ("S", "Z", "SH", "ZH", "CH", "JH")
_ENDINGS = (
    *((ending, 1, ()) for ending in ("ing", "in'", "ness", "less", "ment", "ful", "ly", "er")),
    ("ed", 0, ("T", "D")), ("'ll", 1, ()), ("'ve", 1, ()), ("'d", 0, ("T", "D")),
    ("'s", 0, _SIBILANTS), ("s'", 0, _SIBILANTS), ("s", 0, _SIBILANTS),
)  # fmt: skip
_RESPELLINGS = (
    (r"(?<=\w\w)our", "or"), (r"(?<=\w\w\w)([iy])s(?=e|ing|ation)", r"\1z"),
    (r"(?<=[tb])re(?=s?$)", "er"), (r"ll(?=ed|ing|er)", "l"), ("^pyj", "paj"),
)  # fmt: skip
_V, _C = "[aeiouy]", "[^aeiouy]"
# Spellings with their vowel sounds. The first that matches at a position wins.
_SOUNDS = (
    ("^kn|^wr|^ps(?=[aeiouy])|^x|mb$", 0), ("[ts]ion|[ct]ious|[ct]ial|ture|ous$", 1), ("ism$", 2),
    ("ing(?=s?$)", 1), ("[gq]ue$", 0),
    (f"(?<={_C})(?<!l)le(?=[sd]?$)|(?<=[td])ed$|(?:(?<=[scxzg])|(?<=[cs]h))es$", 1),
    ("tch|sch|ch|sh|th|ph|wh|ck|ng|qu|dg", 0), ("eigh|igh|[ao]ugh", 1), ("gh", 0),
    ("eau|[ae][iy]|e[ea]|ie|o[ae]|oo|o[iy]|ou|ow|a[uw]|e[uw]|u[ei]", 1),
    (f"ar(?!{_V}|r)|[oeiu]r(?!{_V})", 1), (f"y(?={_V})", 0), (_V, 1),
    ("c(?=[eiy])|cc?|kk?|g(?=e$)|" + "|".join(f"{letter}+" for letter in "bdfglmnprstvwz"), 0),
)  # fmt: skip
_SPELLING = re.compile("|".join(f"({pattern})" for pattern, _ in _SOUNDS))
_SILENT_E = re.compile(f"{_V}{_C}+(e)[sd]?$")


def syllables_of(word: Json) -> int:
    return word.get("syllables") or _syllables_in(word["text"])


@lru_cache(maxsize=50_000)
def _syllables_in(text: str) -> int:
    decomposed = unicodedata.normalize("NFKD", text.lower().replace("’", "'"))
    plain = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    if plain.endswith("-"):
        letters = plain.rstrip("-")
        is_listed = re.search("[aeiou].|.[aeiou].", letters) and _phones(letters)
        return max(1, _vowels(letters) if is_listed else _sounded_out(letters))
    return max(1, _vowels(plain) if _phones(plain) else sum(map(_in_part, spoken_words(plain))))


@cache
def _dictionary() -> dict[str, str]:
    packed = files("ml").joinpath("text/cmudict/cmudict.dict.gz").read_bytes()
    entries = dict(line.split(" ", 1) for line in gzip.decompress(packed).decode().splitlines())
    for spelling in [word for word in entries if "'" in word[1:-1]]:
        entries.setdefault(spelling.replace("'", ""), entries[spelling])
    return entries | {filler: "AH0" if re.search(_V, filler) else "M" for filler in FILLERS}


def _phones(word: str) -> list[str]:
    return _dictionary().get(word, "").partition("#")[0].split()


def _vowels(word: str) -> int:
    return sum(phone[0] in "AEIOU" for phone in _phones(word))


def _in_part(word: str) -> int:
    for spelling in (word, *(re.sub(*respelling, word) for respelling in _RESPELLINGS)):
        if _phones(spelling):
            return _vowels(spelling)
    for ending, added, lengthened_after in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem != word and len(stem) >= 3 and (phones := _phones(stem)):
            return _vowels(stem) + added + (phones[-1] in lengthened_after)
    if not re.search(_V, word) and not re.search(r"(.)\1\1", word):
        return sum(map(_vowels, word))
    return _sounded_out(word.replace("'", ""))


def _sounded_out(letters: str) -> int:
    silent = _SILENT_E.search(letters[-12:])
    silent_at = len(letters) - len(silent.string) + silent.start(1) if silent else None
    return sum(
        _SOUNDS[(match.lastindex or 1) - 1][1]
        for match in _SPELLING.finditer(letters)
        if (match.group(), match.start()) != ("e", silent_at)
    )
