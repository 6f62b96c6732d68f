"""Data files of analyses with several voices and a clinician's edits."""

import csv
import io
from dataclasses import replace
from itertools import accumulate

import pylangacq
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ml.counting.voices import with_voices
from ml.editing.resolve import resolve, tidied
from ml.editing.transcript import Base, EditedTranscript
from ml.formats.chat import read_chat
from ml.formats.exports import FORMATS, Export
from ml.formats.textgrid import read_textgrid
from ml.formats.training_pair import audible
from ml.measures import measure
from ml.types import Analysis, Event, Judgement, Kind, Span, Speaker, Word

TALK = read_chat(
    "*CHI:\twhat [/] what did you &-um see .\n"
    "*CHI:\twe [/] we [/] we saw a ↫d-d↫dog and ↫ba↫baby .\n"
    "*CHI:\twas it ≠big .\n"
    "*CHI:\t<he was> [/] he was f:ast &-you_know <and big> [//] but fu^nny ."
)
PLACES = st.integers(0, len(TALK.words) - 1)
WORDS = PLACES.map("w{}".format)
EVENTS = st.integers(0, len(TALK.events) - 1).map("e{}".format)
TEXTS = st.sampled_from(["zebra", "b-", "um", "we", "don't", "T-shirt", "42", "café"])
KINDS = st.sampled_from([kind.value for kind in Kind])
STRETCHES = st.builds(
    lambda at, more: {"first": f"w{at}", "last": f"w{min(at + more, len(TALK.words) - 1)}"},
    PLACES,
    st.integers(0, 3),
)


def action(name, base=None, **fields):
    own = st.fixed_dictionaries({"action": st.just(name), **fields})
    return own if base is None else st.builds(dict.__or__, own, base)


EDITS = st.one_of(
    action("change_event", event=EVENTS, verdict=st.just("rejected")),
    action("change_event", event=EVENTS, kind=KINDS),
    action("change_event", event=EVENTS, units=st.integers(1, 4)),
    action("change_event", event=EVENTS, judgement=st.sampled_from(Judgement)),
    action("add_event", STRETCHES, kind=KINDS),
    action("change_word", word=WORDS, text=TEXTS),
    action("change_word", word=WORDS, syllables=st.integers(1, 4)),
    action("insert_word", word=WORDS, before=st.booleans(), text=TEXTS),
    action("delete_words", STRETCHES),
    action("assign", STRETCHES, voice=st.sampled_from([0, 1, None])),
    action("choose_patient", voice=st.integers(0, 1)),
)


ON_A_PHRASE_THAT_ENDS_LEFT_OUT = [
    {"action": "add_event", "kind": "sound_repetition", "first": "w21", "last": "w21"},
    {"action": "assign", "voice": None, "first": "w23", "last": "w23"},
]


def edited(edits):
    """A conversation of two voices, in which some words have a gap after them and some none."""
    starts = list(accumulate(200 + 300 * (at % 3 == 0) for at in range(len(TALK.words))))
    words = tuple(
        replace(w, span=Span(t, t + 200)) for w, t in zip(TALK.words, starts, strict=True)
    )
    timed = replace(TALK, words=words, duration_ms=starts[-1] + 500)
    draft = with_voices(timed, [1 - word.utterance % 2 for word in words])
    log = [{"id": f"{number:016x}", **edit} for number, edit in enumerate(edits)]
    return tidied(resolve(EditedTranscript(Base(draft), log)).analysis)


def counts(analysis):
    found = measure(analysis)
    return found.counts, replace(found.tally, speaking_ms=0, timed_syllables=0)


def written(analysis, name, stem="sample"):
    return FORMATS[name].write(Export(analysis, stem))


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(EDITS, max_size=6))
@example(ON_A_PHRASE_THAT_ENDS_LEFT_OUT)
def test_chat_reads_back_to_the_same_counts_after_any_edits(edits):
    analysis = edited(edits)
    text = written(analysis, "cha").decode()
    assert counts(read_chat(text)) == counts(analysis)
    assert len(pylangacq.CHAT.from_strs([text]).utterances()) >= text.count("\n*")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(EDITS, max_size=6))
def test_a_textgrid_reads_back_to_the_same_counts_after_any_edits(tmp_path_factory, edits):
    analysis, path = edited(edits), tmp_path_factory.getbasetemp() / "edited.TextGrid"
    path.write_bytes(written(analysis, "textgrid"))
    read = read_textgrid(path)
    assert [word.speaker for word in read.words] == [word.speaker for word in analysis.words]
    assert counts(read) == counts(analysis)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(EDITS, max_size=6))
def test_training_sound_keeps_the_patients_words_and_nobody_elses(edits):
    analysis = edited(edits)
    kept = audible(analysis)
    for word in analysis.words:
        if word.span:
            heard = sum(span.overlap_ms(word.span) for span in kept)
            assert heard == (word.span.duration_ms if word.speaker is Speaker.PATIENT else 0)


@pytest.mark.parametrize("name", ["cha", "textgrid", "csv"])
def test_a_stretch_that_was_left_out_is_not_written(name):
    assert b"dog" in written(edited([]), name)
    left_out = edited([{"action": "assign", "first": "w9", "last": "w14", "voice": None}])
    assert b"dog" not in written(left_out, name)


def test_the_events_table_has_the_patients_events_only():
    table = rows(written(edited([]), "csv"))
    assert [(row["kind"], row["word"], row["units"]) for row in table[:2]] == [
        ("word_repetition", "we", "2"),
        ("sound_repetition", "dog", "2"),
    ]
    assert "block" not in {row["kind"] for row in table}


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1"])
def test_a_cell_that_starts_like_a_formula_stays_text(text):
    [row] = rows(written(Analysis((Word(text),), (Event(Kind.BLOCK, 0),)), "csv", stem=text))
    assert row["word"] == row["sample"] == f"'{text}"


def test_what_was_not_measured_is_missing_and_never_nought():
    analysis = Analysis((Word("hello"),), measured_kinds=frozenset({Kind.INTERJECTION}))
    [row] = rows(written(analysis, "measures"))
    assert (row["block"], row["syllables_per_minute"]) == ("NA", "NA")
    assert (row["interjection"], row["syllables"], row["status"]) == ("0", "2", "draft")
