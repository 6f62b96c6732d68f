import json
from dataclasses import replace

import pytest
from hypothesis import given, settings

from ml.formats.analysis_json import from_dict, to_dict
from ml.formats.chat import read_chat
from ml.measures import longest_stutters, measure, pool, wilson_interval
from ml.types import Analysis, Event, InputError, Judgement, Kind, Span, Speaker, Word
from tests.ml.text.strategies import analyses, chat_texts

seeded = settings(derandomize=True, max_examples=100, deadline=None)


def judged(tier, judgement):
    analysis = read_chat(f"*CHI:\t{tier} .")
    return replace(analysis, events=tuple(replace(e, judgement=judgement) for e in analysis.events))


def timed(*spans):
    return tuple(Word("go", span=Span(*span)) for span in spans)


def test_the_interval_is_wilsons():
    assert wilson_interval(9, 300) == pytest.approx((1.6, 5.6), abs=0.05)


def test_with_no_speech_no_ratio_is_measured():
    measures = to_dict(Analysis())["measures"]
    assert [key for key, value in measures.items() if value is None] == [
        "percent_ss", "percent_ss_interval", "percent_ss_draft_interval", "mean_repetition_units",
        "weighted_sld", "syllables_per_minute", "longest_three_ms",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("tier", "judgement", "expected"),
    [
        ("≠go now", Judgement.NOT_STUTTERED, (2, 0, 1, 0)),
        ("≠go now", Judgement.VOLUNTARY, (2, 0, 0, 0)),
        ("&-um go", Judgement.STUTTERED, (2, 1, 0, 1)),
        ("<we go> [/] we go", Judgement.STUTTERED, (2, 1, 0, 1)),
    ],
)
def test_a_clinicians_judgement_overrides_the_class(tier, judgement, expected):
    m = measure(judged(tier, judgement))
    assert (m.words, m.stutter_like, m.typical, m.stuttered_syllables) == expected


def test_a_stutter_on_an_earlier_production_counts_once_on_the_last():
    measures = measure(read_chat("*CHI:\t<we ≠go> [/] we g:o ."))
    assert (measures.words, measures.stutter_like, measures.stuttered_syllables) == (2, 2, 1)


def test_a_clinic_can_leave_word_repetitions_out_unless_one_is_judged_stuttered():
    for judgement, stuttered in ((None, 0), (Judgement.STUTTERED, 1)):
        measures = measure(judged("we [/] we go", judgement), count_word_repetitions=False)
        assert (measures.stuttered_syllables, measures.stutter_like) == (stuttered, 1)


def test_a_kind_that_was_not_looked_for_shows_a_count_once_a_clinician_adds_one():
    analysis = Analysis((Word("go"),), (Event(Kind.BLOCK, 0),), measured_kinds=frozenset())
    counts = measure(analysis).counts
    assert (counts[Kind.BLOCK], counts[Kind.REVISION]) == (1, None)


def test_the_rate_keeps_short_pauses_and_blocks_but_not_long_pauses_or_other_voices():
    words = timed((0, 500), (2500, 3000), (8000, 9000))
    assert measure(Analysis(words)).syllables_per_minute == 45
    for block in (Event(Kind.BLOCK, 2, span=Span(3000, 9000)), Event(Kind.BLOCK, 2)):
        assert measure(Analysis(words, (block,))).syllables_per_minute == 20
    interrupted = (words[0], Word("yes", speaker=Speaker.OTHER, span=Span(900, 2000)), words[1])
    assert measure(Analysis(interrupted)).syllables_per_minute == 120


def test_the_rate_of_a_partly_timed_transcript_is_over_its_timed_part():
    analysis = read_chat("*CHI:\twe go . \x150_1000\x15\n*CHI:\tto the zoo and the park .")
    assert measure(analysis).syllables_per_minute == 120


def test_the_longest_stutters_are_syllables_from_first_attempt_to_release():
    events = (
        Event(Kind.BLOCK, 0, span=Span(0, 1000)),
        Event(Kind.PROLONGATION, 0, span=Span(1000, 1500)),
        *(Event(Kind.BLOCK, at, span=Span(at * 2000, at * 2300)) for at in (1, 2, 3)),
    )
    analysis = Analysis((Word("go"),) * 4, events)
    assert [stutter.word for stutter in longest_stutters(analysis)] == [0, 3, 2]
    assert measure(analysis).longest_three_ms == 1000


def test_samples_with_different_settings_are_not_pooled():
    with pytest.raises(ValueError, match="different settings"):
        pool([measure(Analysis()), measure(Analysis(), count_word_repetitions=False)])


@seeded
@given(chat_texts(), chat_texts())
def test_pooling_samples_is_counting_them_as_one(first, second):
    pooled = pool([measure(read_chat(first)), measure(read_chat(second))])
    assert pooled == measure(read_chat(first + second))


@seeded
@given(analyses())
def test_percent_ss_lies_within_its_interval(analysis):
    measures = measure(analysis)
    assert measures.stuttered_syllables <= min(measures.syllables, measures.stutter_like)
    if measures.syllables:
        low, high = measures.percent_ss_interval
        assert 0 <= low <= measures.percent_ss <= high <= 100


@seeded
@given(analyses())
def test_the_word_repetition_setting_changes_only_the_stuttered_syllables(analysis):
    on, off = (to_dict(analysis, count_word_repetitions=flag)["measures"] for flag in (True, False))
    changed = {key for key in on if on[key] != off[key]}
    assert changed <= {"stuttered_syllables", "percent_ss", "percent_ss_interval"}


@seeded
@given(analyses())
def test_an_event_with_no_word_is_in_no_measure(analysis):
    placed = tuple(event for event in analysis.events if event.word is not None)
    assert measure(analysis) == measure(replace(analysis, events=placed))


@seeded
@given(analyses())
def test_json_loses_nothing(analysis):
    assert from_dict(json.loads(json.dumps(to_dict(analysis)))) == analysis


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"format": 2}, "format 1"),
        ({"format": 1, "words": []}, "lacks the key 'events'"),
        ({"format": 1, "words": [], "events": [{"kind": "block", "word": 0}]}, "word 0"),
    ],
)
def test_damaged_json_is_refused_with_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        from_dict(data)
