"""Where a sample stands against the usual criteria. This screens, and does not diagnose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ml.counting.message import DYSRHYTHMIC, FRAGMENT_REPETITIONS
from ml.counting.voices import ONE_VOICE
from ml.measures import Measures
from ml.types import Analysis, Kind, Notice

# The usual criterion, which comes from preschool children's conversation.
THRESHOLD_PERCENT_SS = 3.0
# Below these sizes one or two events move a sample across the threshold.
FEWEST_SYLLABLES = 200
ADVISED_SYLLABLES = 300
# The seven signs were drawn up for children under six.
SCHOOL_AGE_MONTHS = 6 * 12
ADULT_AGE_MONTHS = 18 * 12
SIGNS_THAT_SUGGEST_STUTTERING = 3

# The codes of the warnings that bear on the range.
SHORT_SAMPLE = "short_sample"
OTHER_LANGUAGE = "other_language"
NOT_VERBATIM = Notice(
    "not_verbatim",
    "The transcript was taken as not verbatim. Its stutters may have been tidied away, so the "
    "count may be far too low, and is left out of charts. Add it again with its recording, and "
    "Hearken will listen for them.",
)

_ENGLISH = frozenset({"english", "eng", "en"})
# What may stand beside "English" without naming a second language, as "English Polish" does.
_OF_ENGLISH = frozenset({
    "african", "american", "au", "australia", "australian", "british", "ca", "canada", "canadian",
    "caribbean", "first", "gb", "home", "ie", "indian", "irish", "jamaican", "just", "language",
    "monolingual", "native", "new", "nigerian", "nz", "only", "scottish", "singapore", "south",
    "standard", "uk", "us", "usa", "vernacular", "zealand",
})  # fmt: skip


class Range(StrEnum):
    BELOW = "below"
    NEAR = "near"
    ABOVE = "above"


@dataclass(frozen=True, slots=True)
class Sign:
    """One of Yairi and Seery's signs. `met` is None where unmeasured kinds could change it."""

    key: str
    name: str
    value: float | None
    threshold: float
    met: bool | None


@dataclass(frozen=True, slots=True)
class Severity:
    # None if, and only if, `withheld` gives reasons.
    range: Range | None
    withheld: tuple[Notice, ...] = ()
    cautions: tuple[Notice, ...] = ()
    # Empty unless the patient is a preschool child and the range is given.
    signs: tuple[Sign, ...] = ()

    @property
    def has_gauge(self) -> bool:
        """The threshold is a preschool child's, as the signs are. From six it is a footnote."""
        return bool(self.signs)

    @property
    def signs_met(self) -> int:
        return sum(sign.met is True for sign in self.signs)

    @property
    def signs_suggest_stuttering(self) -> bool:
        return self.signs_met >= SIGNS_THAT_SUGGEST_STUTTERING


def assess(
    measures: Measures,
    *,
    age_months: int | None,
    languages: Sequence[str] | None,
    voices_confirmed: bool,
    other_language: bool = False,
    one_voice: bool = False,
    not_verbatim: bool = False,
) -> Severity:
    """The range and signs, or the reasons for which they are withheld.

    `voices_confirmed` is true where one person spoke, or a clinician has said which voice is the
    patient's. `other_language` is true where the sample seems not to be in English. `one_voice`
    is true for a conversation in which only one was found, which is then the reason given.
    """
    spoken = {language.strip().lower() for language in languages or ()} - {""}
    withheld = (
        *([NOT_VERBATIM] if not_verbatim else []),
        *_sample_reasons(measures, voices_confirmed, other_language, one_voice),
        *_patient_reasons(age_months, spoken),
    )
    place = _place(measures)
    if withheld or age_months is None or place is None:
        return Severity(None, withheld)
    signs = _signs(measures) if age_months < SCHOOL_AGE_MONTHS else ()
    return Severity(place, cautions=tuple(_cautions(measures)), signs=signs)


def is_above_threshold(measures: Measures) -> bool:
    """Whether the whole interval is. Any other count is shown with a warning that it may be low."""
    return _place(measures) is Range.ABOVE


def size_warning(measures: Measures) -> Notice | None:
    """The warning for a sample with too few syllables to lean on."""
    if measures.syllables >= ADVISED_SYLLABLES:
        return None
    return Notice(
        SHORT_SAMPLE,
        f"The sample has {_syllables(measures)}. "
        f"Percentages are unsteady with fewer than {ADVISED_SYLLABLES}.",
    )


def seems_other_language(analysis: Analysis) -> bool:
    return any(warning.code == OTHER_LANGUAGE for warning in analysis.warnings)


def _place(measures: Measures) -> Range | None:
    if measures.shown_interval is None:
        return None
    low, high = measures.shown_interval
    if low > THRESHOLD_PERCENT_SS:
        return Range.ABOVE
    return Range.BELOW if high < THRESHOLD_PERCENT_SS else Range.NEAR


def _syllables(measures: Measures) -> str:
    return f"{measures.syllables} syllable{'' if measures.syllables == 1 else 's'}"


def _sample_reasons(
    measures: Measures, voices_confirmed: bool, other_language: bool, one_voice: bool
) -> Iterator[Notice]:
    # A child who stutters severely says few syllables.
    if measures.syllables < FEWEST_SYLLABLES and not is_above_threshold(measures):
        yield Notice(
            "too_few_syllables",
            f"The sample has {_syllables(measures)}, and a range needs {FEWEST_SYLLABLES}.",
        )
    if not voices_confirmed:
        which = "No one has yet confirmed which voice is the patient's."
        yield Notice("voices_unconfirmed", ONE_VOICE.message if one_voice else which)
    if other_language:
        yield Notice(OTHER_LANGUAGE, "The sample does not seem to be in English.")


def _patient_reasons(age_months: int | None, languages: set[str]) -> Iterator[Notice]:
    if age_months is None:
        yield Notice("age_unknown", "The patient's age is not recorded.")
    if not languages:
        yield Notice("languages_unknown", "The patient's languages are not recorded.")
    elif (
        age_months is not None
        and age_months < ADULT_AGE_MONTHS
        and not all(map(_is_english_alone, languages))
    ):
        yield Notice(
            "multilingual_child",
            "The threshold does not hold for a child who speaks a language besides English: "
            "multilingual children who do not stutter often score well above it.",
        )


def _is_english_alone(language: str) -> bool:
    names = set(re.findall(r"[^\W\d_]+", language.replace(".", ""))) - _OF_ENGLISH
    return bool(names) and names <= _ENGLISH


def _cautions(measures: Measures) -> Iterator[Notice]:
    if short := size_warning(measures):
        yield short
    if unseen := sorted(DYSRHYTHMIC - measures.measured_kinds):
        names = " and ".join(f"{kind.replace('_', ' ')}s" for kind in unseen)
        yield Notice(
            "kinds_not_measured",
            f"{names.capitalize()} were not measured, so the count may be low.",
        )


def _signs(measures: Measures) -> tuple[Sign, ...]:
    tally = measures.tally
    repeated = FRAGMENT_REPETITIONS | {Kind.WORD_REPETITION}

    def sign(
        key: str, name: str, value: float | None, threshold: float, kinds: frozenset[Kind]
    ) -> Sign:
        met = value is not None and value >= threshold
        is_settled = met or kinds <= measures.measured_kinds
        return Sign(key, name, value, threshold, met if is_settled else None)

    def rate(count: int) -> float:
        return 100 * count / measures.syllables

    return (
        sign("part_word_repetitions", "Sound and part-word repetitions per 100 syllables",
             rate(tally.fragment_repetitions), 1.5, FRAGMENT_REPETITIONS),
        sign("word_repetitions", "One-syllable word repetitions per 100 syllables",
             rate(tally.word_repetitions), 2.5, frozenset({Kind.WORD_REPETITION})),
        sign("dysrhythmic", "Prolongations, blocks and broken words per 100 syllables",
             rate(tally.dysrhythmic), 0.5, DYSRHYTHMIC),
        sign("stutter_like", "Stutter-like events per 100 syllables",
             rate(tally.stutter_like), 3.0, repeated | DYSRHYTHMIC),
        sign("several_units", "Repetitions of two or more units per 100 syllables",
             rate(tally.repetitions_of_several_units), 2.0, repeated),
        sign("weighted_sld", "Weighted SLD", measures.weighted_sld, 4.0, repeated | DYSRHYTHMIC),
        sign("mean_units", "Mean repetition units", measures.mean_repetition_units, 1.5, repeated),
    )  # fmt: skip
