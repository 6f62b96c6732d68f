from dataclasses import replace

import pytest

from ml.speakers.known_turns import known_voices
from ml.types import Span, Turn, WhoSpoke, Word

SAID = [
    ("Ann", "tell me about the farm that you saw on your trip last week"),
    ("Sam", "we we we saw a b- b- big horse"),
    ("Ann", "what else was in the field"),
    ("Sam", "um a goat and two sheep"),
]
TIDIED = [
    "Tell me about the farm that you saw on your trip last week.",
    "We saw a big house.",
    "What else was in the field?",
    "A goat and two sheep.",
]
VOICES = [int(name == "Sam") for name, text in SAID for _ in text.split()]


def conversation():
    heard, turns, now = [], [], 0
    for (name, text), tidied in zip(SAID, TIDIED, strict=True):
        start = now
        for token in text.split():
            heard.append(Word(token, span=Span(now, now + 300)))
            now += 300
        turns.append(Turn(name, tidied, start, now))
        now += 600
    return heard, turns


@pytest.mark.parametrize(
    "change",
    [
        lambda turn: turn,
        lambda turn: replace(turn, text=""),
        lambda turn: replace(turn, start_ms=None, end_ms=None),
        lambda turn: replace(turn, start_ms=turn.start_ms // 1000 * 1000, end_ms=None),
        lambda turn: replace(turn, start_ms=turn.start_ms + 4000, end_ms=turn.end_ms + 4000),
    ],
    ids=["both", "times alone", "words alone", "starts to the second", "another clock"],
)
def test_each_word_goes_to_the_speaker_of_its_turn(change):
    heard, turns = conversation()
    known = known_voices(heard, WhoSpoke(tuple(map(change, turns)), "Sam"))
    assert (known.voices, known.patient) == (VOICES, 1)


def test_a_patient_who_is_not_named_or_not_heard_is_left_to_be_guessed():
    heard, turns = conversation()
    assert known_voices(heard, WhoSpoke(tuple(turns))).patient is None
    late = (*turns, Turn("Bo", "", 90_000, 91_000))
    assert known_voices(heard, WhoSpoke(late, "Bo")).patient is None


def test_turns_of_another_recording_or_of_a_part_are_not_used():
    heard, turns = conversation()
    other = tuple(replace(turn, text="It rained all day in town.") for turn in turns)
    assert known_voices(heard, WhoSpoke(other, "Sam")) is None
    assert known_voices(heard, WhoSpoke(tuple(turns[:1]), "Ann")) is None
