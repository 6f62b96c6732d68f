"""Hearken's reading and writing of CHAT, against CLAN's rules."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.formats.analysis_json import from_dict, to_dict
from ml.formats.chat import read_chat
from ml.formats.chat_writer import write_chat
from ml.formats.transcript import parse
from ml.measures import measure
from ml.types import Analysis, InputError, Judgement, Span, Speaker, Word
from tests.ml.text.clan_rules import check_errors, stutter_marks
from tests.ml.text.strategies import analyses, chat_texts

any_analysis = st.one_of(analyses(), chat_texts().map(read_chat))


def tiers(text):
    return [line.replace("\x15", "•") for line in text.splitlines() if line.startswith("*")]


def test_a_phonological_fragment_is_typical_and_is_written_as_it_came():
    tier = "*PAR:\tmy &+s &+s sister has a &+r bike ."
    measures = measure(parse(tier))
    assert (measures.percent_ss, measures.typical, measures.words) == (0, 3, 5)
    assert tiers(write_chat(parse(tier))) == [tier]


def test_excluded_words_are_not_counted_but_an_utterance_marked_exc_is():
    analysis = parse("*CHI:\tshe <had a ≠red> [e] got a ↫b↫bike [e] .\n*CHI:\ts:o fast . [+ exc]")
    measures = measure(analysis)
    assert (measures.words, measures.stuttered_syllables) == (5, 1)
    assert [word.text for word in analysis.words if word.left_out] == [
        "had",
        "a",
        "red",
        "b-",
        "bike",
    ]


def test_the_time_of_excluded_words_gives_no_rate():
    assert measure(parse("*CHI:\tgo <on and on> [e] . •0_4000•")).syllables_per_minute is None


@pytest.mark.parametrize("tier", ["a ↫b-b↫bike", "a ≠bike", "<≠a bike> [/] a bike", "ba↫n↫nana"])
def test_a_file_whose_marks_were_lost_in_saving_is_refused(tier):
    text = f"@Begin\n*INV:\twhat is it ?\n*CHI:\t{tier} .\n@End"
    with pytest.raises(InputError, match=r"Line 3: the marks .* lost in saving.*UTF-8"):
        parse(text.encode("cp1252", "replace").decode("cp1252"))


def test_question_marks_of_chats_own_are_no_lost_marks():
    assert measure(parse("*CHI:\tis it [?] red [=? bed] +/?\n*CHI:\twhy? who +!?")).words == 5


def test_an_utterance_that_would_end_in_a_revision_goes_on_with_the_next():
    said = "*CHI:\t<she had> [//] . •0_900•\n*CHI:\the had one . •2000_3000•"
    assert tiers(write_chat(parse(said))) == ["*PAR:\t<she had> [//] he had one . •0_3000•"]


def test_each_other_speaker_keeps_a_code_that_names_nobody():
    said = [("CHI", 0, 900), ("FAT", 900, 6000), ("ZOE", 1000, 2000), ("INV", 1500, 1900)]
    text = "\n".join(f"*{code}:\tlook . •{start}_{end}•" for code, start, end in said)
    written = write_chat(from_dict(to_dict(parse(text))))
    assert "PAR Participant, FAT Father, SP2 Unidentified, INV Investigator\n" in written
    assert (written.count("\x15"), check_errors(written)) == (8, set())


def test_each_other_voice_of_a_recording_has_a_code():
    words = [Word("hi", voice=voice, speaker=Speaker.OTHER, utterance=voice) for voice in range(3)]
    words[1] = replace(words[1], speaker=Speaker.PATIENT)
    written = write_chat(Analysis(tuple(words)))
    assert [tier[:4] for tier in tiers(written)] == ["*UNK", "*PAR", "*UN2"]


@pytest.mark.parametrize("stem", ["visit.1", "first visit", "Zoë (2)"])
def test_the_media_header_is_the_files_own_name(stem):
    written = write_chat(Analysis((Word("hi", span=Span(0, 300)),)), stem)
    assert f"@Media:\t{stem}, audio\n" in written


def test_times_that_check_would_refuse_are_left_off():
    times = ["1000_5000", "2000_6000", "500_7000", "8000_9000"]
    written = write_chat(parse("\n".join(f"*CHI:\tgo . •{each}•" for each in times)))
    assert ["•" in tier for tier in tiers(written)] == [True, False, False, True]


def test_the_rules_refuse_what_check_refuses():
    written = write_chat(parse("*CHI:\tgo . •0_5000•\n*CHI:\ton . •6000_7000•"), "other")
    assert check_errors(written.replace("go", "go [//]").replace("6000", "10")) == {119, 133, 157}


@settings(derandomize=True, max_examples=300, deadline=None)
@given(any_analysis)
def test_every_export_keeps_to_checks_rules_and_marks_no_more_stutters_than_were_counted(analysis):
    written = write_chat(analysis)
    assert check_errors(written) == set(), written
    assert stutter_marks(written) <= measure(analysis).stutter_like, written


@settings(derandomize=True, max_examples=100, deadline=None)
@given(any_analysis, st.sampled_from([Judgement.VOLUNTARY, Judgement.NOT_STUTTERED]))
def test_what_was_judged_no_stutter_has_no_stutters_mark(analysis, judgement):
    events = tuple(replace(event, judgement=judgement) for event in analysis.events)
    assert stutter_marks(write_chat(replace(analysis, events=events))) == 0


def test_a_voluntary_repetition_of_a_word_is_not_marked_as_one():
    analysis = parse("*CHI:\twe [/] we [% hearken word_repetition judgement=voluntary] go .")
    assert "[/]" not in write_chat(analysis)
    assert measure(parse(write_chat(analysis))) == measure(analysis)
