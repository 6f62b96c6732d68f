"""The packaged grader on real speech. It has met these learners, so nothing here is a score."""

import numpy as np
import pytest

from ml.grading.grader import Grader
from ml.grading.types import Answer, FeedbackKind, Part, ReferralReason
from ml.options import ModelSet, Options
from ml.pipeline import Analyser
from ml.training.cache import Cache
from ml.training.forced_alignment import align
from ml.training.grading.readings import read_readings
from ml.training.synthesiser import choose_stutters, plant
from ml.types import InputError
from tests import media
from tests.shared import DATA, needs_shared

pytestmark = [needs_shared, pytest.mark.models]


@pytest.fixture(scope="module")
def grader():
    return Grader(Analyser(Options(ModelSet.OPEN.folder)))


@pytest.fixture(scope="module")
def strong():
    return [r for r in read_readings(DATA) if min(r.marks) >= 9 and len(r.words) >= 7]


@pytest.fixture
def grade(grader, tmp_path):
    def graded(samples, words=(), rate=16_000, **more):
        media.write_media(tmp_path / "answer.wav", samples, rate=rate)
        return grader.grade_answer(Answer(tmp_path / "answer.wav", " ".join(words) or None, **more))

    return graded


def value(response, part=Part.TOTAL):
    return response.scores[part].value


def test_a_weak_reading_scores_lower_and_is_told_which_words_to_practise(grade, strong):
    weak = [r for r in read_readings(DATA) if r.marks[0] == 4 and r.mispronounced.sum() > 2][:3]

    good, *poor = (grade(each.samples, each.words) for each in (strong[0], *weak))

    assert value(good) > 7.5 > 6 > np.mean([value(each) for each in poor])
    assert not good.feedback
    notes = [(note, r) for each, r in zip(poor, weak, strict=True) for note in each.feedback]
    assert {note.kind for note, _ in notes} == {FeedbackKind.PRONUNCIATION}
    right = [note.suggestion in np.array(r.words)[r.mispronounced] for note, r in notes]
    assert sum(right) >= max(3, len(right) / 2)


def test_gain_sample_rate_and_waiting_to_speak_do_not_move_a_score(grade, strong):
    samples, words = strong[0].samples, strong[0].words
    late = np.concatenate([media.silence(6), samples / 20, media.silence(25)])

    plain, other = grade(samples, words), grade(late, words, rate=44_100)

    assert value(other) == pytest.approx(value(plain), abs=0.4)
    assert other.words[0].span.start_ms == pytest.approx(
        plain.words[0].span.start_ms + 6000, abs=99
    )


def test_stuttering_does_not_lower_the_grade_of_one_who_is_marked_as_stuttering(
    grade, grader, strong, tmp_path
):
    rng, readings = np.random.default_rng(0), strong[:3]
    samples = np.concatenate([each.samples for each in readings])
    text = [word for each in readings for word in each.words]
    words = align(samples, text, Cache(tmp_path))
    stuttered = plant(samples, words, choose_stutters(words, 0.2, rng), rng).samples

    fluent, unmarked = grade(samples, text), grade(stuttered, text)
    marked = grade(stuttered, text, stutters=True)

    assert value(unmarked, Part.FLUENCY) < value(fluent, Part.FLUENCY) - 1
    for part in Part:  # cutting and joining moves any one score a little, either way
        assert value(marked, part) == pytest.approx(value(fluent, part), abs=0.5)
    referrals = [grader.grade_candidate([each]).referrals for each in (fluent, unmarked, marked)]
    assert referrals == [(), (ReferralReason.SPEECH_FLOW,), ()]
    assert any(word.set_aside for word in marked.words)
    assert marked.words[-1].span.end_ms == pytest.approx(unmarked.words[-1].span.end_ms, abs=200)


def test_reading_another_text_earns_nothing_and_stopping_early_earns_less(grade, strong):
    first, second, third = strong[:3]

    other = grade(first.samples, second.words)
    early = grade(first.samples, first.words + second.words + third.words)

    assert (other.referrals, value(other)) == ((ReferralReason.NOT_THE_TEXT,), 0)
    assert early.referrals == (ReferralReason.TOO_SHORT,)
    assert 1.5 < value(early) < 4.5 < value(early, Part.FLUENCY)


def test_silence_gets_no_score_and_goes_to_a_person(grade, grader):
    response = grade(media.hiss(3, level=0.001), prompt="Where do you live?")

    assert (response.scores, response.on_topic) == (None, None)
    assert grader.grade_candidate([response]).referrals == (ReferralReason.SILENT,)


def test_a_spoken_answer_earns_marks_only_for_its_own_question(grade):
    speech = media.synthetic_speech(
        "I like cooking very much. On Sundays I make rice with chicken and vegetables for dinner."
    )

    fitting = grade(speech, prompt="What food do you like to cook?")
    astray = grade(speech, prompt="Describe how you travel to work or school.")

    assert fitting.referrals == ()
    assert value(fitting) > 7
    assert np.mean([word.confidence for word in fitting.words]) > 0.85
    assert (astray.referrals, value(astray)) == ((ReferralReason.OFF_TOPIC,), 0)


def test_an_answer_past_the_limit_is_refused(grade, monkeypatch):
    monkeypatch.setattr("ml.grading.grader.MAX_ANSWER_MINUTES", 1)

    with pytest.raises(InputError, match="longer than the limit"):
        grade(media.silence(61))
