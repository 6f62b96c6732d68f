import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from ml.counting.breakdown import break_down
from ml.counting.voices import needs_confirming, place_of, with_voices
from ml.editing.agreement import Rating, compare, kappa
from ml.editing.resolve import resolve
from ml.editing.transcript import Base, EditedTranscript
from ml.formats.analysis_json import from_dict, to_dict
from ml.measures import measure
from ml.types import Analysis, Event, InputError, Kind, Span, Speaker, Word
from tests.review import conversation, edit, heard, reject


def test_each_change_of_voice_begins_an_utterance():
    analysis = with_voices(heard("a b c d | e"), [0, 0, 1, 0, 0], patient=1)
    assert [word.utterance for word in analysis.words] == [0, 0, 1, 2, 3]
    assert [word.text for word in analysis.words if word.speaker is Speaker.PATIENT] == ["c"]
    assert needs_confirming(analysis)


def test_a_lone_voice_needs_no_confirming_and_has_no_second():
    assert not needs_confirming(with_voices(heard("a b"), [0, 0]))
    with pytest.raises(InputError, match="only one voice"):
        with_voices(heard("a b"), [0, 0], patient=1)


def test_a_fragment_stays_with_its_word_and_an_echo_is_only_suggested():
    stutter = with_voices(heard("b- ball", Event(Kind.SOUND_REPETITION, 1, 1, (0,))), [1, 0])
    assert (measure(stutter).stutter_like, needs_confirming(stutter)) == (1, False)
    echo = with_voices(heard("ball ball", Event(Kind.WORD_REPETITION, 1, 1, (0,))), [1, 0])
    assert (len(echo.events), len(echo.suggestions)) == (0, 1)


def test_a_voice_that_said_only_fragments_gives_up_its_number():
    stutter = heard("b- b- ball yes", Event(Kind.SOUND_REPETITION, 2, 2, (0, 1)))
    assert [word.voice for word in with_voices(stutter, [0, 0, 1, 2]).words] == [0, 0, 0, 1]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.booleans(), min_size=1, max_size=12), st.integers(0, 130))
def test_an_event_with_no_word_is_shown_at_the_last_timed_word_before_it(is_timed, start_ms):
    spans = [Span(10 * at + 5, 10 * at + 9) if timed else None for at, timed in enumerate(is_timed)]
    analysis = Analysis(tuple(Word("go", span=span) for span in spans))
    earlier = [at for at, span in enumerate(spans) if span and span.start_ms <= start_ms]
    event = Event(Kind.BLOCK, None, span=Span(start_ms, start_ms + 50))
    assert place_of(analysis, event) == max(earlier, default=0)


def test_the_json_keeps_other_voices_events_apart_and_loses_none():
    document = to_dict(conversation())
    assert [event["word"] for event in document["events"]] == [7, 12, 15, 16]
    assert [event["word"] for event in document["other_events"]] == [3]
    assert from_dict(document) == conversation()


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.sets(st.integers(0, 19), min_size=1, max_size=15), st.sets(st.integers(0, 19)))
def test_kappa_is_cohens(first, second):
    rows = [[number in rating for number in range(20)] for rating in (first, second)]
    assert kappa(first, second, 20) == pytest.approx(cohen_kappa_score(*rows))


def test_kappa_is_not_measured_where_nobody_found_a_stutter():
    assert kappa(set(), set(), 20) is None


def test_ratings_are_matched_word_for_word_whatever_each_inserted():
    def rating(log, rule=True):
        resolved = resolve(EditedTranscript(Base(conversation()), log))
        analysis = resolved.analysis
        measures = measure(analysis, count_word_repetitions=rule)
        return Rating(analysis.words, resolved.word_ids, break_down(analysis), measures)

    first = [edit("insert_word", word="w6", before=True, text="so")]
    second = [reject("e3"), edit("change_event", event="e2", kind="block")]
    found = compare(rating(first), rating(second))
    assert (found.syllables, found.counted_by_one, found.both, found.only_first) == (13, 1, 2, 1)
    assert found.percent_ss_difference == pytest.approx(100 * (2 / 12 - 3 / 13))
    assert [(each.word, each.second) for each in found.differences] == [
        ("ball", (Kind.BLOCK,)),
        ("sand", ()),
    ]
    assert compare(rating(first, False), rating(second, False)).both == 1
