from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.asr.recogniser import HeardWord
from ml.grading.pieces import LONGEST_PIECE_MS, MOST_WORDS, cut_pieces
from ml.grading.sound import through_codec
from ml.grading.stutter_removal import LONGEST_PAUSE_MS, remove_stutters
from ml.types import Analysis, Event, Kind, Span, Word
from tests import media

FIRST = ["we", "walked", "down", "to", "the", "old", "harbour"]
SECOND = ["boats", "were", "coming", "in", "with", "their", "fish"]
VOCABULARY = st.lists(st.sampled_from(FIRST), max_size=50)


def heard(words, pauses=None):
    now, said = 400, []
    for place, word in enumerate(words):
        now += (pauses or {}).get(place, 0)
        said.append(HeardWord(word, Span(now, now + 300), 1.0, 1.0))
        now += 300
    return said, Span(0, now + 400)


def test_a_long_answer_is_cut_where_the_speaker_paused():
    pieces = cut_pieces(FIRST + SECOND, *heard(FIRST + SECOND, {7: 900}))

    assert [piece.places for piece in pieces] == [tuple(range(7)), tuple(range(7, 14))]


def test_the_part_of_a_text_that_was_never_read_is_in_no_piece():
    pieces = cut_pieces(FIRST + SECOND, *heard(FIRST))

    assert [piece.places for piece in pieces] == [tuple(range(7))]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(VOCABULARY, VOCABULARY, st.dictionaries(st.integers(0, 50), st.integers(0, 40_000)))
def test_any_reading_of_any_text_gives_pieces_that_the_models_can_take(text, said, pauses):
    words, whole = heard(said, pauses)

    pieces = cut_pieces(text, words, whole)

    places = [place for piece in pieces for place in piece.places]
    assert places == sorted(set(places))
    for piece in pieces:
        assert 0 < len(piece.places) <= MOST_WORDS
        assert 0 < piece.span.duration_ms <= LONGEST_PIECE_MS
        assert 0 <= piece.span.start_ms < piece.span.end_ms <= whole.end_ms
    everything = cut_pieces(said, words, whole)
    assert [place for piece in everything for place in piece.places] == list(range(len(said)))


def test_the_codec_keeps_a_recordings_length_and_timing():
    sound = media.joined(media.silence(0.4), media.vowel(0.3), media.silence(0.33), pause=0)

    coded = through_codec(sound)

    assert len(coded) == len(sound)
    assert np.corrcoef(coded, sound)[0, 1] > 0.9


def draft(*words, events=()):
    return Analysis(tuple(Word(text, span=Span(*times)) for text, *times in words), events)


def test_repeats_and_blocks_are_cut_out_and_times_lead_back_to_the_recording():
    analysis = draft(
        ("the", 100, 300), ("b-", 400, 500), ("ball", 700, 1100), ("rolls", 2600, 3000),
        events=(Event(Kind.SOUND_REPETITION, 2, extra=(1,)), Event(Kind.BLOCK, 3)),
    )  # fmt: skip

    fluent_audio = remove_stutters(media.hiss(3.2), analysis)

    assert fluent_audio.kept == (Span(0, 320), Span(680, 1120), Span(2580, 3200))
    assert len(fluent_audio.samples) == 1380 * 16
    assert [word.text for word in fluent_audio.set_aside] == ["b-"]
    assert fluent_audio.in_recording(Span(340, 740)) == Span(700, 1100)
    assert fluent_audio.in_recording(Span(780, 1180)) == Span(2600, 3000)


def test_a_block_that_was_missed_is_no_longer_than_a_breath():
    fluent_audio = remove_stutters(media.hiss(3), draft(("the", 0, 300), ("ball", 2600, 3000)))

    assert len(fluent_audio.samples) == (700 + LONGEST_PAUSE_MS) * 16


def test_a_word_that_the_text_has_twice_is_not_taken_for_a_stutter():
    analysis = draft(
        ("two", 0, 300), ("two", 300, 600), events=(Event(Kind.WORD_REPETITION, 1, extra=(0,)),)
    )

    assert remove_stutters(media.hiss(0.6), analysis, ["two", "two"]).set_aside == ()
    assert len(remove_stutters(media.hiss(0.6), analysis, ["two"]).set_aside) == 1


def test_a_held_sound_is_shortened_and_the_rest_of_its_word_is_kept():
    sounds = [media.vowel(0.6), media.tone(1.2), media.hiss(0.1), media.vowel(0.1)]
    analysis = draft(
        ("tom", 0, 300), ("had", 300, 600), ("soup", 600, 2000),
        events=(Event(Kind.PROLONGATION, 2),),
    )  # fmt: skip

    ((before, after),) = pairwise(remove_stutters(np.concatenate(sounds), analysis).kept)

    assert 600 <= before.end_ms < before.end_ms + 1000 <= after.start_ms <= 1800
