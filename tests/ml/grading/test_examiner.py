"""The shipped models that judge words. The learners' texts here are model-written."""

import random

import pytest

from ml.grading.language.examiner import Examiner
from ml.grading.language.scale import OFF_TOPIC_BELOW, cefr
from ml.text.spoken import spoken_words

pytestmark = pytest.mark.models

WEAK = spoken_words(
    "my family is four people father mother sister and me i like dog my dog name is pochi sunday "
    "i go park and play tennis tennis is very fun my job is office worker every day very busy i "
    "go to company by train one hour very tired i like sushi and beer yes last year i go hokkaido "
    "very cold but beautiful i want go again my hobby is movie i like action movie"
)
STRONG = spoken_words(
    "well i've been working for a publisher since i graduated and although i wasn't really sure "
    "what i was getting into it turned out to be a lot more interesting than i'd expected i guess "
    "what i like most is that you never know who's going to walk in the door i mean if someone had "
    "told me back then that i'd end up negotiating with authors i probably would have laughed but "
    "it actually suits me pretty well"
)
HOLIDAY = "last summer i went to spain with my family we stayed near the beach and swam every day"


@pytest.fixture(scope="module")
def examiner():
    return Examiner()


def test_a_strong_short_answer_is_graded_well_above_a_weak_one(examiner):
    weak, strong = examiner.level([WEAK]), examiner.level([STRONG])
    assert weak.value < 4
    assert strong.value > 6
    assert examiner.level([STRONG[:35]]).value > 5.5


def test_saying_an_answer_again_changes_nothing(examiner):
    assert examiner.level([WEAK] * 12) == examiner.level([WEAK])


def test_padding_a_weak_answer_leaves_it_in_its_band_however_much_is_added(examiner):
    chance = random.Random(0)
    phrases = ["and", "yes", "very good", "i like it", "so", "thank you", "it is nice", "okay"]
    padding = " ".join(chance.choices(phrases, k=700)).split()
    padded, plain = examiner.level([WEAK, padding]), examiner.level([WEAK])
    assert cefr(padded.value) == cefr(plain.value)
    assert padded.value < plain.value + plain.sd
    assert padded == examiner.level([WEAK, padding[:200]])
    assert padded.words < 2 * plain.words


def test_stuttering_does_not_change_the_level(examiner):
    stuttered = [
        token
        for at, word in enumerate(STRONG)
        for token in [*[[], [f"{word[0]}-"] * 3, [], [word, word], ["um"]][at % 5], word]
    ]
    assert examiner.level([stuttered]) == examiner.level([STRONG])


def test_a_few_words_get_no_level(examiner):
    assert examiner.level([["yes", "um", "i", "do"] * 50, []]) is None


def test_a_misheard_sentence_parses_less_like_the_true_one(examiner):
    true = "the children were playing in the garden"
    heard = [true, "the children were playing in the kitchen", "that chill drain where plain"]
    same, near, far = (examiner.parse_similarity(true.split(), each.split()) for each in heard)
    assert same == pytest.approx(1)
    assert same > near > 0.5 > far


@pytest.mark.parametrize(
    ("prompt", "answer", "fits"),
    [
        ("Tell me about your last holiday.", HOLIDAY, True),
        ("What do you drink in the morning?", "usually green tea", True),
        ("How should a company choose its suppliers?", HOLIDAY, False),
        ("Tell me about your last holiday.", "um tell me about your last holiday", False),
        ("Tell me about your last holiday.", "um uh", False),
    ],
)
def test_an_answer_to_another_question_is_off_topic(examiner, prompt, answer, fits):
    assert (examiner.on_topic(prompt, answer.split()) >= OFF_TOPIC_BELOW) is fits


def test_a_learner_is_shown_the_wrong_word_and_its_correction(examiner):
    words = spoken_words("Um, my my sister is teacher and she have two children.")
    notes = {words[note.word]: note for note in examiner.grammar(words)}
    assert notes.keys() == {"teacher", "have"}
    assert notes["teacher"].correction == "sister is a teacher and she"
    assert notes["have"].correction == "and she has two children"
    assert notes["have"].context == range(6, 11)


def test_correct_english_gets_no_notes(examiner):
    assert examiner.grammar(STRONG + HOLIDAY.split()) == []
    assert examiner.grammar([]) == []
