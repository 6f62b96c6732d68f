import pytest

from ml.counting.message import intended_words
from ml.formats.chat import read_chat
from ml.formats.chat_writer import write_chat
from ml.measures import measure
from ml.tagging.transcripts import analyse_transcript
from ml.types import Kind


def message(analysis):
    return " ".join(analysis.words[index].text for index in intended_words(analysis))


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("I want I need a drink", "I need a drink"),
        ("we went to um we ran home", "we ran home"),
        ("and he she fell over", "and she fell over"),
        ("it is it was big", "it was big"),
        ("they was were late", "they were late"),
        ("we hid in a the shed", "we hid in the shed"),
        ("it was in the um in a box", "it was in a box"),
        ("we go on Monday I mean on Tuesday", "we go on Tuesday"),
        ("the red no the blue one", "the blue one"),
        # A word that was stuttered counts, though it was then given up.
        ("we we went I mean we ran", "we we ran"),
    ],
)
def test_words_given_up_in_a_plain_revision_are_not_counted(tagger, said, meant):
    analysis = analyse_transcript(said, tagger)

    assert measure(analysis).counts[Kind.REVISION] == 1
    assert message(analysis) == meant
    assert measure(read_chat(write_chat(analysis))).tally == measure(analysis).tally


@pytest.mark.parametrize(
    "said",
    [
        "I think I need a drink",
        "I like cats I like dogs",
        "yes I do I like it",
        "when he went he waved",
        "Sam and I we went home",
        "the cat um the dog and the hen",
        "the answer is no the shop is shut",
        "I gave him all I had I left",
    ],
)
def test_words_that_english_allows_side_by_side_are_no_revision(tagger, said):
    assert not any(event.kind is Kind.REVISION for event in analyse_transcript(said, tagger).events)
