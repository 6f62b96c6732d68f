"""A late key press lands on the word that it was meant for. Words last 400 ms each."""

from dataclasses import replace
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.editing.resolve import resolve
from ml.editing.transcript import Base, EditedTranscript
from ml.listening.keys import edits_for
from ml.measures import measure
from ml.types import Analysis, Event, InputError, Kind, Span, Speaker, Word
from tests.review import conversation, edit, heard

PLAIN = "we went down to the sea for a swim"


def pressed(draft, *presses, confirmed=True):
    log = [edit("choose_patient", voice=0)] * confirmed
    transcript = EditedTranscript(Base(draft), log)
    for press in presses:
        sent = {"id": uuid4().hex[:20], "action": "mark", **press}
        for each in edits_for(sent, transcript, resolve(transcript), log):
            transcript.admit(each)
            log.append(each)
    return resolve(transcript).analysis


def marks(analysis):
    return [(analysis.words[event.word].text, event.kind) for event in analysis.events]


def stuttered(analysis):
    return measure(analysis).stuttered_syllables


@pytest.mark.parametrize(("speed", "down_ms"), [(1, 3000), (2, 3600), (0.5, 2700)])
def test_a_tap_marks_the_word_that_ended_a_reaction_time_before(speed, down_ms):
    after = pressed(heard(PLAIN), {"down_ms": down_ms, "speed": speed})
    assert marks(after) == [("sea", Kind.SOUND_REPETITION)]


@pytest.mark.parametrize("late_ms", [300, 600, 900])
def test_a_tap_at_a_drafted_stutter_agrees_with_it_and_adds_nothing(late_ms):
    draft = heard(PLAIN, Event(Kind.PROLONGATION, 5))
    assert marks(pressed(draft, {"down_ms": 2400 + late_ms})) == [("sea", Kind.PROLONGATION)]


def test_a_tap_takes_the_kind_from_a_suggestion_the_words_or_the_listener():
    suggested = heard(PLAIN, suggestions=(Event(Kind.BLOCK, 5),))
    assert marks(pressed(suggested, {"down_ms": 3000})) == [("sea", Kind.BLOCK)]
    doubled = heard("and so so we went")
    assert marks(pressed(doubled, {"down_ms": 1850})) == [("so", Kind.WORD_REPETITION)]
    named = pressed(heard(PLAIN), {"down_ms": 3000, "kind": "broken_word"})
    assert marks(named) == [("sea", Kind.BROKEN_WORD)]


def test_two_quick_taps_are_two_stutters():
    assert stuttered(pressed(heard(PLAIN), {"down_ms": 3050}, {"down_ms": 3200})) == 2


def test_a_hold_gives_the_length_and_makes_one_mark_of_the_drafts_several():
    draft = heard(PLAIN, Event(Kind.BLOCK, 2), Event(Kind.PROLONGATION, 5))
    after = pressed(draft, {"down_ms": 1300, "up_ms": 3000})
    assert [(event.word, event.span) for event in after.events] == [(5, Span(700, 2400))]


def test_a_stutter_where_the_transcript_has_no_word_is_still_counted():
    after = pressed(replace(heard(PLAIN), duration_ms=20_000), {"down_ms": 12_000})
    assert marks(after) == [("(word)", Kind.SOUND_REPETITION)]
    assert (stuttered(after), measure(after).syllables) == (1, 10)
    assert after.events[0].span.end_ms == 11_400


def test_a_stutter_heard_in_another_voices_words_gives_its_word_to_the_patient():
    assert stuttered(pressed(conversation(), {"down_ms": 1400})) == 4
    unconfirmed = pressed(conversation(), {"down_ms": 1400}, confirmed=False)
    assert {word.speaker for word in unconfirmed.words[:6]} == {Speaker.OTHER}


def test_reject_takes_every_stutter_off_the_word_just_heard_and_no_other():
    events = Event(Kind.BLOCK, 1), Event(Kind.BLOCK, 5), Event(Kind.PROLONGATION, 5)
    after = pressed(heard(PLAIN, *events), {"action": "reject", "down_ms": 3200})
    assert marks(after) == [("went", Kind.BLOCK)]


def test_reject_does_not_reach_a_mark_that_was_heard_long_before():
    draft = replace(heard(PLAIN, Event(Kind.BLOCK, 1)), duration_ms=20_000)
    with pytest.raises(InputError, match="nothing was rejected"):
        pressed(draft, {"action": "reject", "down_ms": 16_000})


@pytest.mark.parametrize("fields", [{"down_ms": -1}, {"down_ms": 1, "speed": 0}, {"word": "w1"}])
def test_a_press_that_makes_no_sense_is_refused(fields):
    with pytest.raises(InputError, match="cannot be used"):
        pressed(heard(PLAIN), fields)


def test_a_press_needs_sound():
    with pytest.raises(InputError, match="no sound"):
        pressed(Analysis((Word("we"),)), {"down_ms": 600})


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 12_000), st.integers(0, 4000))
def test_a_mark_at_any_time_leaves_a_stutter_within_the_recording(down_ms, held_ms):
    draft = heard(PLAIN)
    after = pressed(draft, {"down_ms": down_ms, "up_ms": down_ms + held_ms})
    assert stuttered(after) == 1
    assert 0 <= after.events[0].span.start_ms < after.events[0].span.end_ms <= draft.duration_ms


@pytest.mark.parametrize(("presses_at_marks", "stutters"), [(True, 6), (False, 7)])
def test_a_press_beside_a_mark_is_read_by_what_the_listener_did_at_earlier_marks(
    presses_at_marks, stutters
):
    on = [9 * line + 4 for line in range(6)]
    draft = heard(" | ".join([PLAIN] * 6), *(Event(Kind.BLOCK, word) for word in on))
    earlier = [400 * word + 1000 for word in on[:-1]] * presses_at_marks
    presses = [{"down_ms": ms, "sees_marks": True} for ms in [*earlier, 400 * on[-1] + 1300]]
    assert stuttered(pressed(draft, *presses)) == stutters
