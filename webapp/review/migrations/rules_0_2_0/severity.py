"""The range, signs and cautions that 0.2.0 showed for some stored sums."""

import math
import re
from collections.abc import Set

from . import Json
from .counting import DYSRHYTHMIC, FRAGMENTS

_OF_ENGLISH = frozenset(
    """african american au australia australian british ca canada canadian caribbean first gb home
    ie indian irish jamaican just language monolingual native new nigerian nz only scottish
    singapore south standard uk us usa vernacular zealand""".split()  # noqa: SIM905
)
_MULTILINGUAL = (
    "The threshold does not hold for a child who speaks a language besides English: "
    "multilingual children who do not stutter often score well above it."
)


def severity_of(sums: Json, age_months: int | None, languages: list[str], codes: Set[str]) -> Json:
    """`codes` are those of the analysis's warnings."""
    tally, kinds = sums["tally"], set(sums["measured_kinds"])
    spoken = {language.strip().lower() for language in languages} - {""}
    is_child = age_months is not None and age_months < 18 * 12
    reasons = (
        (tally["syllables"] < 200, "too_few_syllables", f"{_has(sums)}, and a range needs 200."),
        ("other_language" in codes, "other_language", "The sample does not seem to be in English."),
        (age_months is None, "age_unknown", "The patient's age is not recorded."),
        (not spoken, "languages_unknown", "The patient's languages are not recorded."),
        (is_child and not all(map(_is_english, spoken)), "multilingual_child", _MULTILINGUAL),
    )
    withheld = [{"code": code, "message": message} for holds, code, message in reasons if holds]
    if withheld or age_months is None:
        return {"range": None, "withheld": withheld, "cautions": [], "signs": []}
    cautions = [short] if (short := size_warning(sums)) else []
    if unseen := sorted(DYSRHYTHMIC - kinds):
        names = " and ".join(f"{kind.replace('_', ' ')}s" for kind in unseen).capitalize()
        message = f"{names} were not measured, so the count may be low."
        cautions.append({"code": "kinds_not_measured", "message": message})
    signs = _signs(tally, kinds) if age_months < 6 * 12 else []
    return {"range": _range(tally), "withheld": [], "cautions": cautions, "signs": signs}


def size_warning(sums: Json) -> Json | None:
    message = f"{_has(sums)}. Percentages are unsteady with fewer than 300."
    return (
        {"code": "short_sample", "message": message} if sums["tally"]["syllables"] < 300 else None
    )


def _has(sums: Json) -> str:
    syllables = sums["tally"]["syllables"]
    return f"The sample has {syllables} syllable{'' if syllables == 1 else 's'}"


def _is_english(language: str) -> bool:
    names = set(re.findall(r"[^\W\d_]+", language.replace(".", ""))) - _OF_ENGLISH
    return bool(names) and names <= {"english", "eng", "en"}


def _range(tally: Json) -> str:
    """Where Wilson's 95% interval lies against 3 %SS."""
    count, total, z = tally["stuttered_syllables"], tally["syllables"], 1.959964
    centre, reach = count + z**2 / 2, z * math.sqrt(count * (total - count) / total + z**2 / 4)
    low, high = (100 / (total + z**2) * end for end in (centre - reach, centre + reach))
    return "above" if low > 3 else "below" if high < 3 else "near"


def _signs(tally: Json, measured: Set[str]) -> list[Json]:
    repeated = FRAGMENTS | {"word_repetition"}
    units, repetitions = tally["repetition_units"], tally["repetitions"]
    rate = {name: 100 * count / tally["syllables"] for name, count in tally.items()}
    weighted = 100 * (units + 2 * tally["dysrhythmic"]) / tally["syllables"]
    signs = (
        ("part_word_repetitions", "Sound and part-word repetitions per 100 syllables",
         rate["fragment_repetitions"], 1.5, FRAGMENTS),
        ("word_repetitions", "One-syllable word repetitions per 100 syllables",
         rate["word_repetitions"], 2.5, {"word_repetition"}),
        ("dysrhythmic", "Prolongations, blocks and broken words per 100 syllables",
         rate["dysrhythmic"], 0.5, DYSRHYTHMIC),
        ("stutter_like", "Stutter-like events per 100 syllables",
         rate["stutter_like"], 3.0, repeated | DYSRHYTHMIC),
        ("several_units", "Repetitions of two or more units per 100 syllables",
         rate["repetitions_of_several_units"], 2.0, repeated),
        ("weighted_sld", "Weighted SLD", weighted, 4.0, repeated | DYSRHYTHMIC),
        ("mean_units", "Mean repetition units",
         units / repetitions if repetitions else None, 1.5, repeated),
    )  # fmt: skip
    return [
        {
            "key": key,
            "name": name,
            "value": value,
            "threshold": least,
            "met": (value is not None and value >= least)
            or (False if measured >= set(kinds) else None),
        }
        for key, name, value, least, kinds in signs
    ]
