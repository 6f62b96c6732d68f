from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from ml.counting.voices import with_voices
from ml.listening.coverage import Coverage, coverage_of, joined, passed_over, without
from ml.types import Analysis, Event, Kind, Span, Word


def talk(*turns, events=(), confirmed=True):
    """Each turn is a voice, and the seconds at which it starts and ends. It has a word a second."""
    timed = [(voice, at) for voice, start, end in turns for at in range(start, end)]
    words = tuple(Word("word", span=Span(1000 * at, 1000 * at + 1000)) for _, at in timed)
    draft = with_voices(Analysis(words, events, 60_000), [voice for voice, _ in timed])
    return replace(draft, warnings=()) if confirmed else draft


def test_only_a_confirmed_voices_turn_is_passed_over_and_never_the_silence_around_it():
    turns = (0, 0, 10), (1, 15, 20), (0, 40, 60)
    assert passed_over(talk(*turns)) == [Span(15_000, 19_800)]
    assert passed_over(talk(*turns, confirmed=False)) == []


def test_a_long_silence_between_two_prompts_is_played_since_it_may_be_a_block():
    jumps = passed_over(talk((1, 0, 5), (1, 12, 15), (0, 15, 60)))
    assert jumps == [Span(0, 4800), Span(12_000, 14_800)]


def test_there_is_time_to_mark_the_patients_last_word_and_a_short_reply_is_played():
    turns = (0, 0, 10), (1, 10, 20), (0, 20, 30), (1, 30, 31), (0, 31, 60)
    assert passed_over(talk(*turns)) == [Span(10_900, 19_800)]


def test_a_block_that_another_voice_talks_over_is_played():
    block = Event(Kind.BLOCK, 10, span=Span(6000, 11_000))
    assert passed_over(talk((1, 0, 10), (0, 10, 60), events=(block,))) == [Span(0, 6000)]


def test_the_patients_words_are_played_where_two_talk_at_once():
    turns = (1, 0, 20), (0, 5, 7), (1, 30, 40), (0, 37, 60)
    assert passed_over(talk(*turns)) == [Span(0, 4800), Span(7900, 19_800), Span(30_000, 36_800)]


def test_what_is_left_out_is_passed_over_with_its_pauses():
    draft = talk((1, 0, 5), (1, 12, 15), (0, 20, 60), confirmed=False)
    words = tuple(replace(word, left_out=word.voice == 1) for word in draft.words)
    assert passed_over(replace(draft, words=words)) == [Span(0, 14_800)]


def test_the_share_heard_leaves_out_other_voices_and_a_half_heard_mark_is_unchecked():
    marks = [Span(21_000, 22_000), Span(39_000, 41_000), None]
    found = coverage_of(talk((1, 0, 20), (0, 20, 60)), [Span(0, 40_000)], marks)
    assert found == Coverage(heard_ms=20_200, to_hear_ms=40_200, unchecked_marks=2)
    assert found.describe("Ann") == (
        "Ann heard 50% of the patient’s part of the recording. "
        "2 drafted stutters are counted without having been heard or decided."
    )


def test_nearly_all_is_not_called_all_nor_a_little_none():
    assert "99%" in Coverage(599_000, 600_000, 0).describe("Ann")
    assert "under 1%" in Coverage(1000, 600_000, 0).describe("Ann")
    assert Coverage(0, 0, 0).describe("Ann") == ""


spans = st.lists(st.builds(lambda at, n: Span(at, at + n), st.integers(0, 40), st.integers(1, 9)))


@settings(max_examples=100, derandomize=True)
@given(spans, spans)
def test_joining_and_cutting_spans_agree_with_sets_of_moments(some, holes):
    def moments(spans):
        return [at for span in spans for at in range(span.start_ms, span.end_ms)]

    expected = sorted(set(moments(some)) - set(moments(holes)))
    assert moments(without(joined(some), joined(holes))) == expected
