"""The parts of judging words that need no trained model."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.grading.language.edits import CORRECT, EDITS, OTHER_ERROR, Edit, ErrorKind
from ml.grading.language.grammar import Suspicion, windows
from ml.grading.language.parser import Node, treebank_tokens, words_of
from ml.grading.language.scale import cefr
from ml.grading.language.topic import own_words
from ml.grading.language.tree_kernel import DECAY, kernel, similarity, subtrees
from ml.grading.language.words import meant_words, message, said_once
from ml.text.spoken import spoken_words
from ml.training.grading.language.corpus import interviews, read_turn
from ml.training.grading.language.grammar import Judged, thresholds
from ml.training.grading.language.grammar_examples import Labelled, labelled_turn
from ml.types import InputError

SENTENCE = spoken_words(
    "Yesterday my brother and I walked to the market because we needed some bread."
)
quick = settings(derandomize=True, max_examples=60, deadline=None)


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("um i i i like uh b- b- ball games", "i like ball games"),
        ("i want to i want to go", "i want to go"),
        ("be be because it's pla planned", "because it's planned"),
        ("a man went to tokyo in india", "a man went to tokyo in india"),
        ("O K, Uh-huh. I met XXX01 there", "okay i met there"),
        ("i met xxx zero one there", "i met there"),
        ("", ""),
    ],
)
def test_only_the_words_that_were_meant_are_judged(said, meant):
    assert meant_words(said.split()) == meant.split()


@quick
@given(st.lists(st.sampled_from(["don't", "it's", "i'd've", "o'clock", "can't", "dogs", "s"])))
def test_words_come_back_whole_from_a_parse(words):
    nodes = [Node(token, "X", "dep", 0) for token in treebank_tokens(words)]
    assert words_of(nodes) == words


@quick
@given(st.lists(st.sampled_from("nswpf"), min_size=len(SENTENCE), max_size=len(SENTENCE)))
def test_any_stutters_leave_the_same_words_and_point_at_the_last_production(stutters):
    said, places = [], []
    for at, (word, kind) in enumerate(zip(SENTENCE, stutters, strict=True)):
        extra = {"s": [f"{word[0]}-"] * 2, "w": [word] * 3, "p": SENTENCE[at : at + 3], "f": ["um"]}
        said += [*extra.get(kind, []), word]
        places.append(len(said) - 1)
    assert [word for _, word in message(said)] == SENTENCE
    assert message(said)[-1][0] == places[-1]


def test_a_passage_said_again_counts_once():
    assert said_once(SENTENCE * 4) == SENTENCE


@pytest.mark.parametrize(
    ("prompt", "answer", "own"),
    [
        ("tell me about your home town", "tell me about your home town", ""),
        (
            "tell me about your home town",
            "tell me about your home town it is by the sea",
            "it is by the sea",
        ),
        ("do you live in a house or a flat", "i live in a house", "i live in a house"),
    ],
)
def test_an_answer_may_borrow_from_its_prompt_but_not_read_it_back(prompt, answer, own):
    assert own_words(prompt.split(), answer.split()) == own.split()


@quick
@given(st.integers(1, 400))
def test_every_word_of_a_long_answer_is_checked_once(count):
    words = [str(number) for number in range(count)]
    assert [word for passage, part in windows(words) for word in passage[part]] == words


def test_the_tree_kernel_counts_shared_fragments():
    def parse(noun):
        return [Node("the", "DT", "det", 1), Node(noun, "NN", "ROOT", 1)]

    article = DECAY * (1 + DECAY)
    shared = DECAY + article + DECAY * (1 + article)
    assert kernel(subtrees(parse("cat")), subtrees(parse("dog"))) == pytest.approx(shared)
    assert similarity(parse("cat"), parse("cat")) == pytest.approx(1)
    assert similarity(parse("cat"), []) == 0


@pytest.mark.parametrize(
    ("level", "band"), [(1, "A1"), (3.4, "A1"), (3.5, "A2"), (5.5, "B1"), (8.4, "B1"), (9, "B2")]
)
def test_a_level_has_its_cefr_band(level, band):
    assert cefr(level) == band


def test_tagged_errors_become_edits_on_the_words_that_were_meant():
    words, labels = labelled_turn(
        read_turn(
            '<F>Er</F> <R>she</R> she <v_agr odr="1" crr="eats">eat</v_agr> <at odr="2" crr="an">'
            '</at> <F>um</F> apple <nvs>cough</nvs> <o_lxc odr="3" crr="daily">everytime</o_lxc>.'
        )
    )
    agreement = EDITS.index(Edit(ErrorKind.AGREEMENT, "VBZ"))
    article = EDITS.index(Edit(ErrorKind.MISSING_ARTICLE, "a"))
    assert words == ["she", "eat", "apple", "everytime"]
    assert labels == [CORRECT, agreement, article, OTHER_ERROR]
    assert EDITS[article].apply("apple") == "an apple"


def test_a_kind_of_note_that_is_often_wrong_is_never_shown():
    def notes(kind, confidence, right, wrong):
        label = next(at for at, edit in enumerate(EDITS) if edit.kind is kind)
        found = Suspicion(0, kind, confidence, None)
        return [
            Judged(Labelled("", "1", ["x"], [each]), found)
            for each in [label] * right + [CORRECT] * wrong
        ]

    judged = [
        *notes(ErrorKind.TENSE, 0.9, 100, 50),
        *notes(ErrorKind.TENSE, 0.95, 0, 50),
        *notes(ErrorKind.AGREEMENT, 0.8, 100, 0),
        *notes(ErrorKind.AGREEMENT, 0.6, 0, 1),
        *notes(ErrorKind.AGREEMENT, 0.55, 0, 150),
    ]
    assert thresholds(judged) == {"agreement": 0.6}


def test_training_without_interviews_says_where_it_looked(tmp_path):
    with pytest.raises(InputError, match="learners holds no interviews"):
        interviews(tmp_path)
