from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.counting.voices import patient_only
from ml.editing.resolve import resolve, tidied
from ml.editing.signed import changed_events
from ml.editing.transcript import Base, EditedTranscript
from ml.formats.analysis_json import from_dict, to_dict
from ml.formats.chat import read_chat
from ml.measures import measure, pack, unpack
from ml.types import Analysis, Event, InputError, Judgement, Kind, Span
from tests.ml.text.strategies import TOKENS, analyses
from tests.review import conversation, edit, heard, reject

quick = settings(derandomize=True, max_examples=80, deadline=None)
BULLETED = read_chat("*CHI:\twe ≠go to the zoo . \x150_2000\x15\n*CHI:\tnow . \x152000_3000\x15")


def edited(draft, *log):
    transcript = EditedTranscript(Base(draft), [])
    for each in log:
        transcript.admit(each)
    return resolve(EditedTranscript(Base(draft), list(log))).analysis


def said(analysis):
    return " ".join(word.text for word in analysis.words)


def counts(analysis):
    measures = measure(analysis)
    return measures.stuttered_syllables, measures.syllables


def add(kind, first, last=None):
    return edit("add_event", kind=kind, first=first, last=last or first)


def test_rejecting_a_repetition_gives_its_words_back_to_the_message():
    assert counts(conversation()) == (3, 12)
    assert counts(edited(conversation(), reject("e1"))) == (2, 13)


@pytest.mark.parametrize("text", ["a *b- ball", "a b- ball", "a *ball ball"])
def test_rejecting_drops_what_only_the_model_wrote(text):
    kind = Kind.SOUND_REPETITION if "-" in text else Kind.WORD_REPETITION
    after = edited(heard(text, Event(kind, 2, 1, (1,))), reject("e0"))
    assert (said(after), counts(after)) == ("a ball", (0, 2))


def test_a_fragment_that_a_person_typed_stays():
    draft = heard("a b- ball", Event(Kind.SOUND_REPETITION, 2, 1, (1,)))
    retyped = edit("change_word", word="w1", text="ba-")
    assert said(edited(draft, retyped, reject("e0"))) == "a ba- ball"
    typed = replace(draft, words=tuple(replace(word, confidence=None) for word in draft.words))
    assert said(edited(typed, reject("e0"))) == "a b- ball"


def test_fewer_units_or_another_kind_drop_the_models_fragments():
    assert "a b- ball" in said(edited(conversation(), edit("change_event", event="e2", units=1)))
    blocked = edited(conversation(), edit("change_event", event="e2", kind="block"))
    assert "a ball" in said(blocked)
    assert (measure(blocked).counts[Kind.BLOCK], counts(blocked)) == (1, (3, 12))


@pytest.mark.parametrize(
    ("text", "drafted", "kind", "extra"),
    [
        ("it is it was big", Event(Kind.PHRASE_REPETITION, 2, 1, (0, 1)), "revision", (0, 1)),
        ("I mean it was big", Event(Kind.INTERJECTION, 0, 1, (0, 1)), "revision", (0, 1)),
        ("you know it was big", Event(Kind.REVISION, 0, 1, (0, 1)), "interjection", (0, 1)),
        ("so b- but it was", Event(Kind.SOUND_REPETITION, 2, 1, (1,)), "revision", (1,)),
    ],
)
def test_an_event_that_becomes_an_aside_takes_out_the_right_words(text, drafted, kind, extra):
    after = edited(heard(text, drafted), edit("change_event", event="e0", kind=kind))
    assert (after.events[0].word, after.events[0].extra) == (extra[0], extra)
    assert measure(after).words == 3


def test_a_suggestion_counts_only_once_accepted():
    accepted = edited(conversation(), edit("change_event", event="s0", verdict="accepted"))
    assert counts(accepted) == (4, 12)


@pytest.mark.parametrize(
    ("text", "kind", "chosen", "word", "extra", "units"),
    [
        ("I I um I go", "word_repetition", ["w0"], 3, (0, 1), 2),
        ("I I um I go", "word_repetition", ["w3"], 3, (0, 1), 2),
        ("so I go", "word_repetition", ["w1"], 1, (), 1),
        ("a b- b- ball", "sound_repetition", ["w1"], 3, (1, 2), 2),
        ("so it is it is big", "phrase_repetition", ["w1"], 3, (1, 2), 1),
        ("so it is it is big", "phrase_repetition", ["w4"], 3, (1, 2), 1),
        ("I want I need it", "revision", ["w1", "w0"], 0, (0, 1), 1),
        ("it is you know big", "interjection", ["w2", "w3"], 2, (2, 3), 1),
    ],
)
def test_an_added_event_finds_its_productions(text, kind, chosen, word, extra, units):
    (event,) = edited(heard(text), add(kind, *chosen)).events
    assert (event.word, event.extra, event.units) == (word, extra, units)


def test_two_people_who_add_the_same_event_count_it_once():
    assert (
        measure(edited(heard("a ball"), add("block", "w1"), add("block", "w1"))).stutter_like == 1
    )


def test_an_added_block_has_no_length_until_its_edges_are_set():
    block = add("block", "w1")
    assert measure(edited(heard("a ball"), block)).longest_three_ms is None
    edges = edit("change_event", event=block["id"], start_ms=100, end_ms=700)
    assert edited(heard("a ball"), block, edges).events[0].span == Span(100, 700)


def test_words_are_corrected_inserted_and_deleted_around_an_event():
    draft = heard("a ball", Event(Kind.BLOCK, 1))
    after = edited(
        draft,
        edit("insert_word", word="w1", before=True, text="yellow"),
        edit("change_word", word="w1", text="family"),
        edit("change_word", word="w1", syllables=2),
        edit("delete_words", first="w0", last="w0"),
    )
    assert (said(after), after.events[0].word, counts(after)) == ("yellow family", 1, (1, 4))
    assert not edited(draft, edit("delete_words", first="w1", last="w1")).events


def test_a_swap_counts_the_other_voice_and_answers_the_warning():
    swapped = edited(conversation(), edit("choose_patient", voice=1))
    assert (counts(swapped), swapped.warnings) == ((1, 5), ())


def test_a_stretch_is_reassigned_or_left_out_with_its_events_and_time():
    given_back = edited(conversation(), edit("assign", first="w0", last="w5", voice=0))
    assert counts(given_back) == (4, 17)
    half_a_repeat = edited(conversation(), edit("assign", first="w2", last="w2", voice=0))
    assert counts(half_a_repeat) == (3, 13)
    left_out = edited(conversation(), edit("assign", first="w6", last="w15", voice=None))
    assert (counts(left_out), measure(left_out).tally.speaking_ms) == ((0, 5), 2400)


def test_an_utterance_timed_only_as_a_whole_leaves_the_rate_once_part_of_it_is_left_out():
    after = edited(BULLETED, edit("assign", first="w2", last="w2", voice=None))
    assert measure(after).syllables_per_minute == measure(tidied(after)).syllables_per_minute == 60
    assert measure(after).tally.speaking_ms == 1000


def test_a_block_on_an_earlier_production_goes_with_it_to_another_speaker():
    draft = heard("ball ball", Event(Kind.BLOCK, 0), Event(Kind.WORD_REPETITION, 1, 1, (0,)))
    after = edited(draft, edit("assign", first="w0", last="w0", voice=1))
    assert (measure(draft).counts[Kind.BLOCK], measure(after).counts[Kind.BLOCK]) == (1, 0)


@pytest.mark.parametrize(
    "bad",
    [
        {"id": "w1", "action": "choose_patient", "voice": 0},
        edit(["undo"]),
        edit("choose_patient"),
        edit("choose_patient", voice=2),
        edit("choose_patient", voice=True),
        edit("undo", edit="nothing"),
        edit("change_event", event="e99", units=1),
        edit("change_event", event="e1", units=0),
        edit("change_event", event="e1", by="someone"),
        edit("change_event", event="e1", start_ms=5),
        edit("change_event", event="e1", start_ms=5, end_ms=5),
        edit("change_event", event="e1", start_ms=5, end_ms=10**8),
        edit("change_event", event="e1", behaviours=[{}]),
        edit("change_word", word="w1", text="two words"),
        edit("change_word", word="w1", text="a\0"),
        edit("change_word", word="w1", text="-"),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(bad):
    with pytest.raises(InputError):
        edited(conversation(), bad)


@st.composite
def reviews(draw):
    """A draft, and a log in which any edit may refer to what any earlier one added."""
    draft = draw(st.sampled_from([conversation(), BULLETED]) | analyses())
    transcript, log = EditedTranscript(Base(draft), []), []
    for number in range(draw(st.integers(0, 10))):
        text, kind = st.sampled_from(TOKENS), st.sampled_from(Kind)
        word = st.sampled_from(transcript.order or [None])
        choices = [("insert_word", {"word": word, "before": st.booleans(), "text": text})]
        if transcript.order:
            stretch = {"first": word, "last": word}
            choices += [
                ("add_event", {**stretch, "kind": kind}),
                ("delete_words", stretch),
                ("assign", {**stretch, "voice": st.sampled_from([None, 0, 1])}),
                ("change_word", {"word": word, "text": text}),
                ("choose_patient", {"voice": st.sampled_from(sorted(transcript.base.choices))}),
            ]
        changes = {
            "verdict": st.sampled_from(["accepted", "rejected"]),
            "kind": kind,
            "units": st.integers(1, 4),
            "judgement": st.sampled_from(Judgement),
            "behaviours": st.just(["eyes"]),
        }
        for name, values in changes.items() if transcript.marks else ():
            choices += [
                ("change_event", {"event": st.sampled_from([*transcript.marks]), name: values})
            ]
        if log:
            choices += [("undo", {"edit": st.sampled_from([each["id"] for each in log])})]
        action, fields = draw(st.sampled_from(choices))
        log.append(
            {"id": f"{number:016x}", "action": action, **draw(st.fixed_dictionaries(fields))}
        )
        transcript.admit(log[-1])
    return draft, log


@quick
@given(reviews())
def test_any_log_gives_an_analysis_that_is_stored_whole_and_measures_the_same(review):
    analysis = edited(review[0], *review[1])
    tidy = tidied(analysis)
    assert from_dict(to_dict(tidy)) == tidy
    assert measure(tidy) == measure(analysis) == measure(patient_only(analysis))
    assert measure(tidy).stuttered_syllables <= measure(tidy).syllables


@quick
@given(reviews(), st.integers(0, 10))
def test_a_signature_under_todays_rules_changes_nothing_in_its_amendment(review, signed_at):
    draft, log = review
    signed = from_dict(to_dict(tidied(edited(draft, *log[:signed_at]))))
    events = changed_events(EditedTranscript(Base(draft), log[:signed_at]), signed)
    assert resolve(EditedTranscript(Base(draft), log), events).analysis == edited(draft, *log)


@quick
@given(reviews())
def test_undoing_everything_gives_the_draft_and_redoing_gives_the_review(review):
    draft, log = review
    log = [each for each in log if each["action"] != "undo"]
    undos = [edit("undo", edit=each["id"]) for each in log]
    redos = [edit("redo", edit=each["id"]) for each in log]
    assert edited(draft, *log, *undos) == replace(draft, suggestions=())
    assert edited(draft, *log, *undos, *redos) == edited(draft, *log)


@quick
@given(reviews())
def test_adding_edits_one_by_one_is_the_same_as_playing_the_log(review):
    draft, log = review[0], [each for each in review[1] if each["action"] != "undo"]
    transcript = EditedTranscript(Base(draft), [])
    for each in log:
        transcript.admit(each)
    assert resolve(transcript).analysis == edited(draft, *log)


@quick
@given(st.permutations(range(5)))
def test_edits_to_different_things_give_one_result_in_any_order(order):
    log = [
        reject("e2"),
        edit("insert_word", word="w10", before=True, text="red"),
        edit("change_event", event="e1", units=3),
        edit("change_event", event="e1", tension=True),
        edit("delete_words", first="w21", last="w21"),
    ]
    assert edited(conversation(), *(log[at] for at in order)) == edited(conversation(), *log)


@quick
@given(analyses(), st.booleans(), st.booleans())
def test_packed_sums_give_the_measures_under_either_rule(analysis, packed_under, rule):
    sums = pack(measure(analysis, count_word_repetitions=packed_under))
    expected = measure(analysis, count_word_repetitions=rule)
    assert unpack(sums, count_word_repetitions=rule) == expected


def test_words_can_be_typed_into_a_draft_that_has_none():
    after = edited(Analysis(), edit("insert_word", word=None, before=False, text="hello"))
    assert counts(after) == (0, 2)
