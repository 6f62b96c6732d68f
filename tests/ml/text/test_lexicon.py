import gzip
import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.text.lexicon import DICTIONARY, onset_fragment, pronounce, syllable_count, syllable_fragment
from ml.text.spoken import spoken_words


@pytest.mark.parametrize(
    ("word", "syllables"),
    [
        ("walked", 1), ("Wanted", 2), ("didnt", 2), ("couldn’t", 2), ("naïve", 2), ("hmm", 1),
        ("ice-cream", 2), ("17", 3), ("neighbourhoods", 3), ("zorble", 2), ("blafe", 1),
        ("snorkeled", 2), ("flimpering", 3), ("glorped", 1), ("dvds", 3),
    ],
)  # fmt: skip
def test_syllables_follow_the_sound(word, syllables):
    assert syllable_count(word) == syllables


def test_a_fragment_is_sounded_out_and_a_letter_is_named():
    assert (pronounce("sh-"), pronounce("b-"), pronounce("b")) == (("SH",), ("B",), ("B", "IY"))


def test_fragments_are_made_from_a_words_start():
    assert [onset_fragment(word) for word in ("kite", "Ship", "queen")] == ["k-", "sh-", "qu-"]
    assert [syllable_fragment(word) for word in ("window", "yellow")] == ["win-", "yel-"]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Don’t, Mr. Fox!", "don't mister fox"),
        ("1,200 or 3.14", "one thousand two hundred or three point one four"),
        ("$1.05 and £20", "one dollar five cents and twenty pounds"),
        ("May 5, 1999", "may fifth nineteen ninety nine"),
        ("3:05pm, 7:00", "three oh five p m seven o'clock"),
        ("the 21st of the 80s, 50%", "the twenty first of the eighties fifty percent"),
        ("007 555-0100", "zero zero seven five five five zero one zero zero"),
    ],
)
def test_figures_are_written_as_they_are_said(written, said):
    assert spoken_words(written) == said.split()


@pytest.mark.parametrize("unseen", ["\u00ad", "\u200b", "\ufeff", "\x1b[32m"])
def test_what_cannot_be_seen_neither_splits_a_word_nor_adds_one(unseen):
    assert spoken_words(f"a won{unseen}der") == ["a", "wonder"]


PIECES = [*"0159,.:/-$£% '²٣½", "000", "pm", "th", "s", "may ", "million", "é"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_figures_become_words_that_can_be_pronounced(written):
    words = spoken_words(written)
    assert all(word.replace("'", "").isalpha() for word in words)
    assert all(pronounce(word) for word in words)
    assert words or not any(map(str.isalnum, written))


def test_the_dictionary_is_the_one_by_which_results_of_0_2_0_were_counted():
    content = gzip.decompress(DICTIONARY.read_bytes())
    assert hashlib.sha256(content).hexdigest() == (
        "81917843c7f44ce2b094ac63873c2c7a4cf802040792c455ba3ca406891c3d22"
    )
