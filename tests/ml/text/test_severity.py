import pytest

from ml.measures import measure
from ml.severity import Range, assess
from ml.types import Analysis, Event, Kind, Word

CHILD = {"age_months": 48, "languages": ["English"], "voices_confirmed": True}


def sample(stutters, syllables=300, kind=Kind.BLOCK, units=1, measured=frozenset(Kind)):
    events = tuple(Event(kind, index, units) for index in range(stutters))
    return measure(Analysis((Word("go"),) * syllables, events, measured_kinds=measured))


@pytest.mark.parametrize(
    ("stutters", "expected"),
    [(3, Range.BELOW), (4, Range.NEAR), (14, Range.NEAR), (15, Range.ABOVE)],
)
def test_the_range_is_near_while_the_interval_includes_three(stutters, expected):
    assert assess(sample(stutters), **CHILD).range is expected


@pytest.mark.parametrize(
    ("syllables", "change", "reason"),
    [
        (300, {"languages": ["English", "Polish"]}, "multilingual_child"),
        (300, {"languages": ["Polish"]}, "multilingual_child"),
        (300, {"languages": ["English Polish"]}, "multilingual_child"),
        (300, {"languages": ["English (some Urdu)"]}, "multilingual_child"),
        (300, {"languages": ["English 中文"]}, "multilingual_child"),
        (300, {"languages": []}, "languages_unknown"),
        (300, {"age_months": None}, "age_unknown"),
        (300, {"voices_confirmed": False}, "voices_unconfirmed"),
        (300, {"other_language": True}, "other_language"),
    ],
)
def test_range_and_signs_are_withheld_with_the_reason(syllables, change, reason):
    severity = assess(sample(20, syllables), **CHILD | change)
    assert (severity.range, severity.signs) == (None, ())
    assert [notice.code for notice in severity.withheld] == [reason]


@pytest.mark.parametrize(("stutters", "syllables"), [(0, 199), (10, 199), (2, 83)])
def test_a_short_sample_gets_no_range_while_its_interval_reaches_the_threshold(stutters, syllables):
    severity = assess(sample(stutters, syllables), **CHILD)
    assert (severity.range, severity.signs) == (None, ())
    assert [notice.code for notice in severity.withheld] == ["too_few_syllables"]


def test_a_short_sample_whose_whole_interval_is_above_the_threshold_gets_its_range():
    severity = assess(sample(20, 83), **CHILD)
    assert severity.range is Range.ABOVE
    assert severity.signs_suggest_stuttering
    assert [notice.code for notice in severity.cautions] == ["short_sample"]


@pytest.mark.parametrize("language", ["ENGLISH", "en-GB", "English (U.S.)", "British English only"])
def test_english_however_it_is_written_is_one_language(language):
    assert assess(sample(20), **CHILD | {"languages": [language]}).range is Range.ABOVE


def test_a_multilingual_adult_gets_a_range_but_no_preschool_signs():
    adult = CHILD | {"age_months": 360, "languages": ["English", "Polish"]}
    severity = assess(sample(20, 200), **adult)
    assert (severity.range, severity.signs) == (Range.ABOVE, ())
    assert [notice.code for notice in severity.cautions] == ["short_sample"]


def test_a_sign_is_met_from_its_threshold():
    severity = assess(sample(6, kind=Kind.SOUND_REPETITION, units=2), **CHILD)
    met = [sign.key for sign in severity.signs if sign.met]
    assert met == ["part_word_repetitions", "several_units", "weighted_sld", "mean_units"]
    assert severity.signs_suggest_stuttering


def test_a_sign_that_unmeasured_kinds_could_meet_is_left_open():
    severity = assess(sample(0, measured=frozenset(Kind) - {Kind.BLOCK}), **CHILD)
    left_open = [sign.key for sign in severity.signs if sign.met is None]
    assert left_open == ["dysrhythmic", "stutter_like", "weighted_sld"]
    assert severity.cautions[0].message.startswith("Blocks were not measured")
