import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ml.formats.chat_writer import write_chat
from ml.formats.transcript import parse, read_text
from ml.measures import measure
from ml.tagging.transcripts import analyse_transcript
from ml.types import InputError, Span
from tests.ml.text.summary import summary
from tests.shared import SHARED, needs_shared


@needs_shared
@pytest.mark.parametrize(
    "head", ["", "\ufeff@UTF8\r\n@Begin\r\n@Participants:\tCHI Target_Child, INV Investigator\r\n"]
)
def test_every_worked_case_comes_out_right(head):
    for case in json.loads((SHARED / "cases" / "measures.json").read_text("utf-8")):
        measures = measure(parse(head + "\n".join(case["chat"])))
        found = {key: getattr(measures, key) for key in case["expect"]}
        assert found == pytest.approx(case["expect"], abs=0.01), case["about"]


@pytest.mark.parametrize(
    ("tier", "events", "words", "syllables"),
    [
        ("we [/] we [/] we go", ["word we x2"], 2, 2),
        ("we [x 4] go", ["word we x3"], 2, 2),
        ("<we we> [/] we go", ["word we x2"], 2, 2),
        ("<we &-uh> [/] we go", ["interjection uh", "word we"], 2, 2),
        ("we[/]we go", ["word we"], 2, 2),
        ("<we go> [/] <we go> [/] we go", ["phrase we x2"], 2, 2),
        ("<we go> [x 2] out", ["phrase we"], 3, 3),
        ("<we &+g> [/] we go", ["revision g-", "phrase we"], 2, 2),
        ("<we [/] we go> [/] we go", ["word we", "phrase we"], 2, 2),
        ("<we go> [/] we [/] we go", ["phrase we", "word we"], 2, 2),
        ("we [/]", ["word -"], 1, 1),
        ("<we go> [///] he [/-] it rains", ["revision we", "revision he"], 2, 2),
        ("↫k-k↫kite ↫win↫window", ["sound kite x2", "part_word window"], 2, 3),
        ("↫k↫kite [/] kite", ["sound kite", "word kite"], 1, 1),
        ("&+k &+k kite &+w [//] fly", ["revision k-", "revision k-", "revision w-"], 2, 2),
        ("k- k- kite w- fly", ["sound kite x2"], 2, 2),
        ("&k &um kite", ["revision k-", "interjection um"], 1, 1),
        ("k-k-kite", ["sound kite x2"], 1, 1),
        ("s::and ^go win^dow", ["prolongation sand", "block go", "broken_word window"], 3, 4),
        ("≠xxx go", ["block -"], 1, 1),
        (
            "&-you_know um uh@fp go",
            ["interjection you", "interjection um", "interjection uh"],
            1,
            1,
        ),
        ("&-u:m go", ["prolongation um", "interjection um"], 2, 2),
        ("gonna [: going to] [* m] go [!] [= out] [>]", [], 2, 3),
        ("wæbɪt@u [: rabbit] bəlun@u", [], 2, 4),
        ("(be)cause goin(g) ice+cream Mickey_Mouse", [], 4, 8),
        ("+< 0is xxx yyy www &=laughs:loudly &~gaga &*INV:yeah (..) (1:02.5) go [+ bch]", [], 1, 1),
        ("b@l abc@k hola@s:spa “go” „ ↑now ‡", [], 5, 8),
        ("d(o)g", [], 1, 1),
        ("very very hot", [], 3, 5),
    ],
)
def test_marks_become_events_and_nothing_else_is_counted(tier, events, words, syllables):
    analysis = parse(f"*CHI:\t{tier} .")
    measures = measure(analysis)
    assert (summary(analysis), measures.words, measures.syllables) == (events, words, syllables)


@pytest.mark.parametrize(
    ("tier", "stuttered"), [("↫b↫b:anana", 1), ("≠banana:", 2), ("≠ba↫n-n↫nana", 2), ("≠ba^by", 1)]
)
def test_a_mark_later_in_a_word_falls_on_a_later_syllable(tier, stuttered):
    assert measure(parse(f"*CHI:\t{tier} .")).stuttered_syllables == stuttered


def test_continued_lines_are_joined_and_broken_dependent_tiers_ignored():
    analysis = parse(
        "@Comment:\ta long\n\tcomment\n*PAR: we [/]\n\twe go . \x15100_900\x15\n"
        "%mor:\tpro|we [< |||\n\tv|go\n%broken\n*PAR:\tnow . •1000_1500•\n@End"
    )
    assert [word.text for word in analysis.words] == ["we", "we", "go", "now"]
    assert analysis.utterance_spans == {0: Span(100, 900), 1: Span(1000, 1500)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_marks_in_a_short_file_survive_decoding(tmp_path, encoding):
    path = tmp_path / "short.cha"
    path.write_text("@Begin\n*CHI:\tI want the ↫k-k↫kite .\n@End\n", encoding)
    assert summary(parse(read_text(path))) == ["sound kite x2"]


def test_marks_pasted_without_tiers_are_read_as_chat():
    assert summary(parse("we [/] we go\nto the ≠zoo")) == ["word we", "block zoo"]


@pytest.mark.parametrize(
    ("head", "patient"),
    [
        ("@Participants:\tMOT Mother, KID Demo Target_Child\n", None),
        ("@ID:\teng|demo|KID|4;00.||||Target_Child|||\n", None),
        ("", "kid"),
    ],
)
def test_the_patient_is_found_by_role_or_chosen(head, patient):
    assert measure(parse(f"{head}*MOT:\tgo on .\n*KID:\tno .", patient)).words == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("*AAA:\tgo .\n*BBB:\tno .", "patient: AAA, BBB"),
        ("*CHI:\tgo .\n*PAR:\tno .", "patient: CHI, PAR"),
        ("@UTF8\n@Begin\n@End", "no speaker's line"),
        ("*CHI:\tgo .\n*CHI:\t<we go [/] we go .", "Line 2: a < has no >"),
        ("*CHI:\twe [/ we .", "Line 1: a square bracket"),
        ("*CHI:\t↫k-kite .", "Line 1: .* both sides"),
        ("*CHI:\tgo .\n*CHI go .", "Line 2: .* needs a colon"),
        ("*CHI:\tgo .\n%com:\tsoftly\nMOT:\tno .", "Line 3: .* open with a star"),
        ("@Begin\n> *MOT:\tno .\n*CHI:\tgo .", "Line 2: .* open with a star"),
        ("*CHI:\tgo . *MOT: no .", "Line 1: .*MOT:” must begin a line"),
        ("*CHI:\tgo . %mor: v|go .", "Line 1: .*mor:” must begin a line"),
        ("*CHI:\tgo [x 999999] .", "limit of 100"),
        ("*CHI:\tgo [x 99] [x 99] [x 99] .", "100,000 words"),
        ("*CHI:\tthe â†«kâ†«kite .", "garbled"),
        ("*CHI:\tgo" + " [//]" * 50, "20 codes"),
        ("*CHI:\t" + "<" * 50, "nested"),
        ("*CHI:\tgo [% hearken hiccup] .", "cannot be read"),
    ],
)
def test_an_unclear_file_gets_a_message_that_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


PIECES = [
    *"ab' -:^<>↫≠@+_", "we ", "um", "kite ", "[/]", "[//]", "[x 2]", "&-", "&+", "@u", "xxx",
    "[: go]", "[% hearken block]", "\x151_9\x15", "\n*MOT:\t", "\n*CHI:\t", "\n%mor:\t",
]  # fmt: skip


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
@example("get 'er")
@example("';-um@fpb")
def test_any_tier_is_refused_or_keeps_its_count_when_written_again(tier):
    try:
        analysis = parse(f"*CHI:\t{tier}")
    except InputError:
        return
    first, again = measure(analysis), measure(parse(write_chat(analysis)))
    assert again.syllables == first.syllables
    assert again.stuttered_syllables == first.stuttered_syllables


def test_chat_whose_repetitions_were_never_marked_gets_a_warning(tagger):
    analysis = analyse_transcript("*CHI:\twe we go .", tagger)
    assert (analysis.events, analysis.warnings[0].code) == ((), "unmarked_repetitions")
