import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.reading.miscues import MAX_PASSAGE_WORDS, check_passage, find_miscues, passage_words
from ml.reading.passages import PASSAGES
from ml.text.lexicon import is_known, pronounce, syllable_count
from ml.types import Event, InputError, Kind, Speaker, Word

TEXT = "The two boys ran down to the sea. Their dog, Max, swam out after a big red ball."
START, END = "the two boys ran down to the sea", "their dog max swam out after a big red ball"


def words_of(said):
    """`|` begins an utterance, and `*` marks another speaker's word."""
    return [
        Word(text.lstrip("*"), speaker=Speaker("other" if "*" in text else "patient"), utterance=n)
        for n, utterance in enumerate(said.split("|"))
        for text in utterance.split()
    ]


def miscues(said, text=TEXT, events=()):
    words = words_of(said)
    return [
        (miscue.kind, None if miscue.word is None else words[miscue.word].text, miscue.expected)
        for miscue in find_miscues(words, events, text)
    ]


@pytest.mark.parametrize("passage", PASSAGES, ids=lambda passage: passage.slug)
def test_each_passage_is_long_and_varied_enough_and_doubles_no_word(passage):
    words = passage_words(passage.text)
    assert sum(map(syllable_count, words)) > 300
    assert all(map(is_known, words))
    assert len({pronounce(word)[0] for word in words}) >= 30
    sounds = [pronounce(word) for word in words]
    for length in (1, 2, 3):
        for at in range(len(words) - length):
            assert sounds[at : at + length] != sounds[at + length : at + 2 * length]


@pytest.mark.parametrize(
    "said",
    [
        f"{START} {END}",
        "the too boys ran down two the see there dog max swam out after a big red ball",
        f"okay shall i start the story now | {START} {END} | is that the end",
        f"{START} their dog",
        f"{START} | can i stop now the words are hard",
        f"{START} | i am tired can we go and play with a big red truck",
        END,
        f"{START} *good *keep *going um th- {END}",
        f"the two xxx ran down to the sea {END}",
        "i do not want to read today",
        "",
    ],
    ids=str,
)
def test_a_right_reading_has_no_miscues_whatever_is_around_it(said):
    assert miscues(said) == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("swam", "swims", [("misread", "swims", "swam")]),
        ("down ", "", [("skipped", "to", "down")]),
        ("swam out", "swam right out", [("added", "right", "")]),
        ("the two", "a two", [("misread", "a", "the")]),
        ("the two", "two", [("skipped", "two", "the")]),
        ("two", "ten", [("misread", "ten", "two")]),
        ("ball", "bell", [("misread", "bell", "ball")]),
        (" ball", "", [("skipped", None, "ball")]),
        (" ball", " | finished", [("skipped", "finished", "ball")]),
        ("big red", "bag", [("misread", "bag", "big"), ("skipped", "ball", "red")]),
        ("max swam", "swim", [("skipped", "swim", "max"), ("misread", "swim", "swam")]),
    ],
)
def test_a_miscue_is_put_on_its_word(old, new, expected):
    assert miscues(f"{START} {END}".replace(old, new)) == expected


def test_stutters_are_not_miscues():
    events = [
        Event(Kind.WORD_REPETITION, 2, 2, (0, 1)),
        Event(Kind.SOUND_REPETITION, 5, 1, (4,)),
        Event(Kind.REVISION, 6, 1, (6,)),
    ]
    assert miscues(f"the the the two b- boys run ran down to the sea {END}", events=events) == []


def test_numbers_and_compounds_are_compared_as_they_are_said():
    text = "We paid $5 for 21 well-known books, and read them upstairs today."
    said = "we paid five dollars for twenty-one well known books and read them up stairs today"
    assert miscues(said, text) == []


def test_a_skipped_paragraph_is_skipped_and_the_rest_is_still_compared():
    words = passage_words(PASSAGES[2].text)
    said = [*words[:60], *words[-12:-6], "zebra", *words[-5:]]
    found = miscues(" ".join(said), PASSAGES[2].text)
    assert found[:-1] == [("skipped", words[-12], word) for word in words[60:-12]]
    assert found[-1] == ("misread", "zebra", words[-6])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    passage=st.sampled_from(PASSAGES),
    plan=st.dictionaries(st.integers(1, 48), st.sampled_from(["misread", "skipped", "added"])),
)
def test_planted_miscues_are_all_found_and_nothing_else(passage, plan):
    said, expected = [], []
    for index, word in enumerate(passage_words(passage.text)):
        kind = plan.get(index / 5)
        said += {"misread": ["xylophone"], "skipped": [], "added": ["xylophone", word]}.get(
            kind, [word]
        )
        if kind:
            expected.append((kind, "" if kind == "added" else word))
    assert [(kind, word) for kind, _, word in miscues(" ".join(said), passage.text)] == expected


@settings(derandomize=True, max_examples=200, deadline=None)
@given(*[st.lists(st.sampled_from(["a", "cat", "sat", "on", "um", "xxx"]), min_size=1)] * 2)
def test_any_speech_against_any_passage_gives_miscues_on_real_words(said, passage):
    for kind, heard, expected in miscues(" ".join(said), " ".join(passage)):
        assert heard in said or (kind, heard) == ("skipped", None)
        assert expected in passage or (kind, expected) == ("added", "")


def test_the_longest_passage_is_found_in_three_hours_of_talk():
    rng, vocabulary = random.Random(0), sorted(set(passage_words(PASSAGES[1].text)))
    passage, talk = (rng.choices(vocabulary, k=n) for n in (MAX_PASSAGE_WORDS, 13_500))
    said = [*talk, *passage[:900], "zebra", *passage[901:], *talk]
    assert miscues(" ".join(said), " ".join(passage)) == [("misread", "zebra", passage[900])]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no words"),
        ("... !", "no words"),
        ("a " * 3001, "3,000"),
        ("a" * 30_001, "30,000"),
        ("{\\rtf1 The two boys}", "formatted document"),
        ("It isnâ€™t far", "garbled"),
    ],
    ids=["empty", "punctuation", "words", "characters", "document", "garbled"],
)
def test_a_passage_that_cannot_be_used_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        check_passage(text)
