from dataclasses import replace

import pylangacq
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.formats.chat import read_chat
from ml.formats.chat_writer import write_chat
from ml.formats.transcript import parse
from ml.measures import measure
from ml.types import Analysis, Event, Judgement, Kind, Span, Word
from tests.ml.text.strategies import analyses, chat_texts

MARKED = (
    "*PAR:\twe [/] &-um we [/] we saw a ↫d-d↫dog and ↫ba↫baby .\n"
    "*UNK:\tgo on .\n"
    "*PAR:\t<he was> [/] he was f:ast &-you_know <and ≠big> [//] but fu^nny xxx ."
)


def timeless(analysis, **setting):
    measures = measure(analysis, **setting)
    return replace(
        measures,
        syllables_per_minute=None,
        longest_three_ms=None,
        longest_ms=(),
        tally=replace(measures.tally, speaking_ms=0, timed_syllables=0),
    )


def tiers(text):
    return "\n".join(line for line in text.splitlines() if line[0] in "*%")


def test_ordinary_events_are_written_with_chats_own_marks():
    assert tiers(write_chat(read_chat(MARKED))) == MARKED


def test_events_that_were_only_heard_are_written_out():
    words = tuple(Word(text) for text in ["we", "play", "tennis"])
    events = (
        Event(Kind.WORD_REPETITION, 0, units=2),
        Event(Kind.SOUND_REPETITION, 1, units=2),
        Event(Kind.PART_WORD_REPETITION, 2),
    )
    written = write_chat(Analysis(words, events))
    assert tiers(written) == "*PAR:\twe [/] we [/] we ↫p-p↫play ↫ten↫tennis ."


def test_a_judgement_and_a_syllable_correction_survive():
    words = (Word("every", syllables=2), Word("day"))
    events = (Event(Kind.BLOCK, 1, judgement=Judgement.VOLUNTARY),)
    read = read_chat(write_chat(Analysis(words, events)))
    assert (read.words[0].syllables, read.events) == (2, events)


def test_times_become_bullets_and_an_event_with_no_word_a_comment():
    words = (Word("look", span=Span(100, 400)), Word("here", span=Span(450, 900)))
    written = write_chat(Analysis(words, (Event(Kind.BLOCK, None, span=Span(950, 2000)),)))
    assert "*PAR:\tlook here . \x15100_900\x15\n%com:\tblock at 950 ms" in written
    assert pylangacq.CHAT.from_strs([written]).utterances()[0].time_marks == (100, 900)


def test_a_word_cannot_smuggle_in_marks_or_lines():
    written = write_chat(Analysis((Word("hi\n*CHI:\t≠<b> [x 9]"),)), media="a\n@End")
    assert measure(read_chat(written)).words == 1
    assert read_chat(written).events == ()
    assert written.count("@End") == 1


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.one_of(analyses(), chat_texts().map(read_chat)), st.booleans())
def test_a_round_trip_keeps_every_measure_but_those_of_time(analysis, count_word_repetitions):
    written = write_chat(analysis)
    setting = {"count_word_repetitions": count_word_repetitions}
    assert timeless(parse(written), **setting) == timeless(analysis, **setting), written
    assert len(pylangacq.CHAT.from_strs([written]).utterances()) >= written.count("\n*")
