"""From words and made-up head scores to one stuttered syllable with its whole length."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.acoustic.tracks import LABELLED_TRACKS, Track
from ml.counting.message import intended_words
from ml.formats.chat import read_chat
from ml.formats.chat_writer import write_chat
from ml.measures import longest_stutters, measure
from ml.types import Kind
from tests.ml.engine.made_up import draft


def message(analysis):
    return " ".join(analysis.words[index].text for index in intended_words(analysis))


def stutters(analysis):
    return [
        (analysis.words[each.word].text, each.span.start_ms, each.span.end_ms)
        for each in longest_stutters(analysis)
    ]


def spoken(text, start_ms=0):
    return [
        (word, start_ms + 400 * n, start_ms + 400 * n + 360) for n, word in enumerate(text.split())
    ]


def test_attempts_a_silence_a_filler_and_a_held_sound_are_one_stuttered_syllable():
    words = [("my", 0, 300), ("um", 5000, 5400), ("sister", 6000, 7400), ("came", 7400, 7800)]
    attempts, block = (Track.SOUND_REPETITION, 400, 1600, 3), (Track.BLOCK, 4000, 5040, 3)

    analysis = draft(words, attempts, block, (Track.PROLONGATION, 6000, 7000, 3))

    assert stutters(analysis) == [("sister", pytest.approx(400, abs=50), 7400)]
    assert message(analysis) == "my sister came"
    kinds = {Kind.SOUND_REPETITION, Kind.BLOCK, Kind.PROLONGATION}
    assert {event.kind for event in analysis.events} - {Kind.INTERJECTION} == kinds
    exported = measure(read_chat(write_chat(analysis)))
    assert (exported.syllables, exported.stuttered_syllables) == (4, 1)


@pytest.mark.parametrize(
    ("attempt", "word", "meant"),
    [
        ("six", "sixty", "got sixty"),
        ("for", "forty", "got for forty"),
        ("big", "ball", "got big ball"),
    ],
)
def test_an_attempt_written_as_a_word_adds_no_syllable(attempt, word, meant):
    words = [("got", 0, 300), (attempt, 400, 700), (word, 1600, 2000)]

    analysis = draft(words, (Track.BLOCK, 720, 1640, 3))

    assert message(analysis) == meant
    assert measure(analysis).stuttered_syllables == 1


def test_a_word_said_again_after_a_block_counts_once():
    words = [("a", 0, 200), ("new", 200, 500), ("new", 1600, 2000), ("car", 2000, 2400)]

    analysis = draft(words, (Track.BLOCK, 520, 1640, 3), (Track.WORD_REPETITION, 0, 2400, -12))

    assert (message(analysis), stutters(analysis)) == ("a new car", [("new", 200, 2000)])


@pytest.mark.parametrize("seconds", [5, 14, 40])
def test_a_block_has_no_upper_length(seconds):
    release_ms = 200 + 1000 * seconds

    analysis = draft(
        [("the", 0, 200), *spoken("ball", release_ms)], (Track.BLOCK, 200, release_ms, 3)
    )

    assert stutters(analysis) == [("ball", pytest.approx(200, abs=50), release_ms + 360)]


def test_a_long_silence_that_another_voice_left_is_no_block():
    words = [("why", 0, 200), ("because", 6000, 6400)]

    assert not draft(words, (Track.BLOCK, 200, 6000, 3), voices=(1, 0)).events


def test_the_same_word_long_after_is_no_long_repetition():
    words = [("yes", 0, 300), ("yes", 20_000, 20_400)]

    analysis = draft(words, (Track.WORD_REPETITION, 19_600, 20_200, 3))

    assert (message(analysis), stutters(analysis)) == ("yes yes", [("yes", 19_600, 20_400)])


def test_attempts_that_were_given_up_long_before_do_not_lengthen_the_next_stutter():
    words = [("the", 0, 200), ("look", 30_000, 30_400)]

    analysis = draft(
        words, (Track.SOUND_REPETITION, 400, 1200, 3), (Track.BLOCK, 29_200, 30_040, 3)
    )

    assert stutters(analysis) == [("look", pytest.approx(29_200, abs=50), 30_400)]


@pytest.mark.parametrize(
    ("said", "meant", "kind"),
    [
        ("we went to um we went to town", "we went to town", Kind.PHRASE_REPETITION),
        ("small theatres um theatres", "small theatres", Kind.WORD_REPETITION),
        ("i want i need it", "i need it", Kind.REVISION),
    ],
)
def test_a_first_try_is_not_counted_though_it_sounds_fluent(said, meant, kind):
    analysis = draft(spoken(said), (Track.WORD_REPETITION, 0, 4000, -12))

    assert message(analysis) == meant
    assert (measure(analysis).counts[kind], measure(analysis).stutter_like) == (1, 0)


def test_one_voice_does_not_revise_the_words_of_another():
    assert not draft(spoken("i was i went"), voices=(1, 1, 0, 0)).events


SAID = st.tuples(
    st.sampled_from(["um", "i", "want", "the", "six", "sixty", "lee", "liam", "he", "she"]),
    st.sampled_from([0, 200, 900, 3000]),
    st.sets(st.sampled_from(LABELLED_TRACKS), max_size=2),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(SAID, min_size=1, max_size=10))
def test_whatever_is_heard_the_draft_holds_together_and_its_export_counts_the_same(said):
    words, rises, now_ms = [], [], 0
    for text, pause_ms, tracks in said:
        rises += [(track, now_ms, now_ms + min(pause_ms, 600) + 200, 3) for track in tracks]
        words.append((text, now_ms + pause_ms, now_ms := now_ms + pause_ms + 400))

    analysis = draft(words, *rises)

    set_aside = {index for event in analysis.events for index in event.extra}
    assert {at for at, word in enumerate(analysis.words) if word.is_fragment} <= set_aside
    placed = [(event.kind, event.word) for event in analysis.events if event.word is not None]
    assert len(placed) == len(set(placed))
    drafted, exported = measure(analysis), measure(read_chat(write_chat(analysis)))
    assert (exported.syllables, exported.percent_ss) == (drafted.syllables, drafted.percent_ss)
