"""Events follow their words."""

import json
from dataclasses import replace
from itertools import groupby

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ml.counting.voices import with_voices
from ml.editing.edits import MISSED_WORD
from ml.editing.resolve import resolve, tidied
from ml.editing.signed import changed_events
from ml.editing.transcript import Base, EditedTranscript
from ml.formats.analysis_json import from_dict, to_dict
from ml.measures import measure
from ml.types import Analysis, Event, InputError, Judgement, Kind, Span, Speaker
from tests import editing
from tests.editing import editor_of, editors, tagger, typed, typed_drafts, word_edits
from tests.review import conversation, edit, heard, reject

quick = settings(
    derandomize=True, max_examples=120, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)


def retype(first, text, last=None, **more):
    return edit("retype", first=first, last=last or first, typed=text, **more)


def delete(first, last=None):
    return edit("delete_words", first=first, last=last or first)


def after(draft, *edits):
    return tidied(resolve(editor_of(draft, *edits).transcript).analysis)


def shapes(analysis):
    found = [(e.kind, e.word, e.units, e.extra, e.syllable) for e in analysis.events]
    return [word.text for word in analysis.words], sorted(found, key=repr)


@pytest.mark.parametrize(
    ("text", "change", "expected"),
    [
        ("the people ran", retype("w1", "p-p-p-people"), "the p-p-p-people ran"),
        ("the people ran", retype("w1", "p p", side="before"), "the p-p-people ran"),
        ("I I I want", delete("w0", "w1"), "I want"),
        ("I I I want", delete("w2"), "I I want"),
        ("I I I want", delete("w1", "w2"), "I want"),
        ("it is um top", retype("w2", "on"), "it is on top"),
        ("it is on top", retype("w2", "um"), "it is um top"),
        ("p-people peo-people", delete("w1"), "p-peo-people"),
        ("I the I want", delete("w1"), "I I want"),
        ("it is it is big", retype("w3", "rains"), "it is it rains big"),
        ("a b-b-ball", retype("w1", "ball", "w3"), "a ball"),
        (
            "my soup is hot",
            retype("w0", "My-My sssoup (block) is", "w2"),
            "My My sssoup [block] is hot",
        ),
        ("a yellow one", retype("w1", "ye..llow"), "a ye..llow one"),
        ("I am six", retype("w2", "25."), "I am twenty five"),
        ("it is big", retype("w0", "it’s", "w1"), "it's big"),
    ],
)
def test_an_edit_gives_what_the_same_text_gives_typed_afresh(text, change, expected):
    assert shapes(after(typed(text), change)) == shapes(typed(expected))


def test_a_typed_stutter_adds_no_syllables():
    measures = measure(after(heard("the people"), retype("w1", "p-p-p-people")))
    assert (measures.stuttered_syllables, measures.syllables) == (1, 3)


def test_a_respelled_word_keeps_its_time_and_what_was_heard_on_it():
    draft = heard("the peeple ran", Event(Kind.BLOCK, 1, confidence=0.7))
    result = after(draft, retype("w0", "all the p-p-people", "w1"))
    assert (result.words[4].text, result.words[4].span) == ("people", Span(400, 800))
    assert {(e.kind, e.word) for e in result.events} == {("block", 4), ("sound_repetition", 4)}


@pytest.mark.parametrize(
    ("text", "drafted", "change", "words", "left"),
    [
        (
            "*b- *b- ball",
            Event(Kind.SOUND_REPETITION, 2, 2, (0, 1)),
            retype("w2", "doll"),
            3,
            (2, 2),
        ),
        ("*b- *b- ball", Event(Kind.SOUND_REPETITION, 2, 2, (0, 1)), delete("w0"), 2, (1, 1)),
        ("a ball", Event(Kind.SOUND_REPETITION, 1, 2), retype("w1", "b-b-b-ball"), 5, (4, 3)),
        ("a ball", Event(Kind.SOUND_REPETITION, 1, 2), retype("w1", "doll"), 2, (1, 2)),
        ("very very very", Event(Kind.WORD_REPETITION, 2, 2, (0, 1)), delete("w2"), 2, (1, 1)),
        ("very very big", Event(Kind.WORD_REPETITION, 1, 1, (0,)), retype("w2", "hot"), 3, (1, 1)),
        ("very very big", Event(Kind.WORD_REPETITION, 1, 1, (0,)), retype("w1", "hot"), 3, None),
        ("*I I go", Event(Kind.WORD_REPETITION, 1, 1, (0,)), delete("w1"), 2, None),
        ("I I go", Event(Kind.BLOCK, 1), delete("w1"), 2, (0, 1)),
        ("an ice cream", Event(Kind.PROLONGATION, 0), retype("w0", "icecream", "w2"), 1, (0, 1)),
    ],
)
def test_a_heard_event_stays_while_anything_is_left_of_it(text, drafted, change, words, left):
    result = after(heard(text, drafted), change)
    assert len(result.words) == words
    assert [(event.word, event.units) for event in result.events] == ([left] if left else [])


def test_a_repeat_that_the_draft_passed_over_is_not_brought_in_by_an_edit_beside_it():
    assert not after(heard("I I want it"), retype("w3", "that")).events


def test_a_word_that_is_yet_to_be_typed_parts_no_repetition():
    missed = edit("insert_word", word="w0", before=False, text=MISSED_WORD)
    assert len(after(typed("I I go"), missed).events) == 1
    assert not after(typed("I I go"), missed, retype(missed["id"], "said")).events


def test_what_was_decided_goes_with_an_event_to_its_new_words():
    noted = edit("change_event", event="e0", judgement="voluntary", tension=True)
    (event,) = after(typed("I I I want"), noted, delete("w2")).events
    assert (event.word, event.units, event.judgement, event.tension) == (1, 1, "voluntary", True)
    assert not after(typed("I I I want"), reject("e0"), delete("w2")).events
    assert after(typed("I I want"), reject("e0"), retype("w0", "I I")).events[0].units == 2


@pytest.mark.parametrize(
    ("text", "first", "second", "expected"),
    [
        ("so I I I", retype("w2", "b-"), retype("w0", "ball", "w2"), "ball I"),
        ("I I I go", delete("w0"), delete("w1"), "I I go"),
        ("I um I go", retype("w1", "said"), delete("w0"), "um I go"),
    ],
)
def test_an_undo_after_a_colleagues_edit_reads_the_line_again(text, first, second, expected):
    undone = after(typed(text), first, second, edit("undo", edit=first["id"]))
    assert shapes(undone) == shapes(typed(expected))


def test_undoing_ones_own_edits_gives_back_the_draft_with_nothing_added():
    draft, made = typed("well, I I I go"), [retype("w4", "g-go"), delete("w3"), retype("w1", "we")]
    editor = editor_of(draft, *made, *(edit("undo", edit=each["id"]) for each in reversed(made)))
    assert (resolve(editor.transcript).analysis, len(editor.log)) == (draft, 6)


def test_a_log_from_before_events_followed_words_plays_as_it_did():
    log = [delete("w0", "w1"), edit("change_word", word="w3", text="on")]
    old = resolve(EditedTranscript(Base(typed("I I I um top")), log)).analysis
    assert [(e.kind, e.word) for e in old.events] == [("word_repetition", 0), ("interjection", 1)]


def test_two_voices_can_be_one_patient_and_then_two_again():
    draft = with_voices(heard("a b c | d e | f", Event(Kind.BLOCK, 5)), [0, 0, 0, 1, 1, 2])
    both, one = edit("choose_patient", voice=0, also=[2]), edit("choose_patient", voice=0)
    assert (measure(after(draft, both)).words, measure(after(draft, both)).stutter_like) == (4, 1)
    assert measure(after(draft, both, one)) == measure(draft)


def test_words_can_be_typed_where_there_are_none():
    assert shapes(after(Analysis(), retype(None, "I I go"))) == shapes(typed("I I go"))


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (retype("w8", " … "), "no word"),
        (retype("w8", "&-um I [/] I"), "CHAT"),
        (retype("w5", "one two", "w6"), "one speaker"),
        (retype("w8", "go " * 400), "1,000 characters"),
        (retype("w8", "a\0"), "one line"),
        (retype("w8", "go", steps=[]), "not known"),
        (edit("drop_event", event="e1"), "not known"),
        (edit("choose_patient", voice=0, also=[5]), "no such voice"),
    ],
)
def test_what_cannot_be_used_is_refused_with_its_cause(bad, reason):
    editor = editor_of(conversation())
    with pytest.raises(InputError, match=reason):
        editor.add(bad)
    assert not editor.log


def assert_as_if_typed(editor):
    analysis = resolve(editor.transcript).analysis
    words, expected = analysis.words, []
    for (_, speaker), run in groupby(
        range(len(words)), lambda at: (words[at].utterance, words[at].speaker)
    ):
        places = list(run)
        if speaker is Speaker.PATIENT:
            for e in tagger().events([words[at].text for at in places]):
                word = None if e.word is None else places[e.word]
                expected.append((e.kind, word, e.units, tuple(places[at] for at in e.extra)))
    own = [e for e in analysis.events if words[e.extra[0]].speaker is Speaker.PATIENT]
    found = [(e.kind, e.word, e.units, e.extra) for e in own]
    assert sorted(found, key=repr) == sorted(expected, key=repr)


@quick
@given(editors(typed_drafts(), lambda editor: word_edits(editor) | editing.retracings(editor)))
def test_after_any_edits_to_words_the_events_are_those_of_the_text_typed_afresh(editor):
    assert_as_if_typed(editor)


@quick
@given(typed_drafts(), st.data())
def test_heard_and_added_events_outlive_any_edit_that_leaves_their_word(draft, data):
    place = st.integers(0, len(draft.words) - 1)
    block = Event(Kind.BLOCK, data.draw(place), span=Span(5, 900), confidence=0.6)
    word = f"w{data.draw(place)}"
    added = edit("add_event", first=word, last=word, kind="prolongation")
    judged = edit("change_event", event=added["id"], judgement="voluntary")
    editor = editor_of(replace(draft, events=(block, *draft.events)), added, judged)
    for _ in range(3):
        editing.add_drawn(data.draw, editor, word_edits(editor))
    resolved = resolve(editor.transcript)
    events = dict(zip(resolved.event_ids, resolved.analysis.events, strict=True))
    if f"w{block.word}" in resolved.word_ids:
        assert events["e0"] == replace(block, word=resolved.word_ids.index(f"w{block.word}"))
    if word in resolved.word_ids:
        assert events[added["id"]].judgement is Judgement.VOLUNTARY


@quick
@given(typed_drafts().filter(lambda draft: draft.events), st.booleans(), st.data())
def test_a_decision_holds_for_as_long_as_the_words_show_its_event(draft, rejects, data):
    decision = {"verdict": "rejected"} if rejects else {"judgement": "not_stuttered"}
    editor = editor_of(draft, edit("change_event", event="e0", **decision))
    own = set(editor.transcript.marks["e0"].extra)
    editing.add_drawn(data.draw, editor, word_edits(editor))
    resolved = resolve(editor.transcript)
    for event in resolved.analysis.events:
        if (
            event.kind is draft.events[0].kind
            and {resolved.word_ids[at] for at in event.extra} == own
        ):
            is_retyped = not own.isdisjoint(editor.transcript.rewritten)
            assert is_retyped if rejects else event.judgement is Judgement.NOT_STUTTERED


@quick
@given(editors(st.just(conversation()) | typed_drafts()))
def test_any_review_is_stored_whole_signed_as_it_is_and_undone_to_its_draft(editor):
    base, log = editor.transcript.base, json.loads(json.dumps(editor.log))
    analysis = resolve(editor.transcript).analysis
    stored = EditedTranscript(base, log)
    signed = from_dict(to_dict(tidied(analysis)))
    assert resolve(stored, changed_events(stored, signed)).analysis == analysis
    assert measure(signed) == measure(analysis)
    undos = [edit("undo", edit=each["id"]) for each in log]
    undone = resolve(EditedTranscript(base, log + undos)).analysis
    assert undone == replace(base.analysis, suggestions=())
