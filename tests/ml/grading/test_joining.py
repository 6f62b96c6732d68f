import json
import re

import pytest

from ml.grading import grades_json
from ml.grading.feedback import on_free_speech, on_grammar, on_reading
from ml.grading.joining import NO_MARKS, join
from ml.grading.language import scale
from ml.grading.types import (
    Estimate,
    Feedback,
    FeedbackKind,
    Part,
    ReferralReason,
    Response,
    SpeechFlow,
    SpokenWord,
)
from ml.types import Notice, Span

MIDDLING = scale.Level(5.0, 0.7, words=200)


def scored(total, sd=0.7, **more):
    return Response(scores=dict.fromkeys(Part, Estimate(total, sd)), **more)


def test_the_sound_moves_a_level_a_little_and_never_makes_it_surer():
    clear, typed, unclear = (join([r], MIDDLING).level for r in (scored(9), Response(), scored(5)))

    assert 4.75 < unclear.value < typed.value == 5.0 < clear.value < 5.25
    assert clear.sd == typed.sd == 0.7
    assert typed.cefr == "A2"


def test_more_answers_narrow_a_score_but_cannot_average_away_the_speaker():
    few, many = (join([scored(7, read_aloud=True)] * n, None) for n in (2, 200))

    assert 0.3 < many.scores[Part.TOTAL].sd < few.scores[Part.TOTAL].sd < 0.7
    assert many.level is None
    assert not many.refer


def test_an_off_topic_answer_counts_as_no_marks_and_refers_the_candidate():
    grade = join(
        [scored(8), Response(scores=NO_MARKS, referrals=(ReferralReason.OFF_TOPIC,))], MIDDLING
    )

    assert grade.scores[Part.TOTAL].value == 4
    assert grade.referrals == (ReferralReason.OFF_TOPIC,)


@pytest.mark.parametrize("why", [ReferralReason.SILENT, ReferralReason.OTHER_LANGUAGE])
def test_giving_no_english_never_scores_above_trying(why):
    tried = join([scored(6.3), scored(4), scored(3.8)], MIDDLING)
    gave_up = join([scored(6.3), *[Response(referrals=(why,))] * 2], MIDDLING)

    assert (tried.scores[Part.TOTAL].value, gave_up.scores[Part.TOTAL].value) == (4.7, 2.1)
    assert join([Response(referrals=(why,))], None).scores is None


def test_a_file_that_cannot_be_used_costs_the_candidate_nothing():
    grade = join([scored(8), Response(referrals=(ReferralReason.UNREADABLE,))], MIDDLING)

    assert grade.scores[Part.TOTAL].value == 8


def test_the_reason_for_referring_broken_speech_does_not_name_stuttering():
    assert not re.search(
        "stutter|stammer|fluen", ReferralReason.SPEECH_FLOW + ReferralReason.SPEECH_FLOW.message
    )


@pytest.mark.parametrize(
    ("responses", "level", "why"),
    [
        ([scored(7)], MIDDLING, ()),
        ([scored(7, flow=SpeechFlow(1, 12))], MIDDLING, ()),
        ([scored(7, flow=SpeechFlow(1, 12))] * 2, MIDDLING, (ReferralReason.SPEECH_FLOW,)),
        ([scored(7, flow=SpeechFlow(3, 400))], MIDDLING, ()),
        ([], None, (ReferralReason.TOO_SHORT,)),
        ([scored(7)], None, (ReferralReason.TOO_SHORT,)),
        ([scored(7)], scale.Level(5.0, 0.7, words=20), (ReferralReason.TOO_SHORT,)),
        ([scored(7)], scale.Level(5.0, 1.4, words=200), (ReferralReason.UNCERTAIN,)),
        ([scored(3)], scale.Level(8.0, 0.7, words=200), (ReferralReason.UNCERTAIN,)),
        ([scored(4, sd=1.6, read_aloud=True)], None, (ReferralReason.UNCERTAIN,)),
        ([Response(referrals=(ReferralReason.SILENT,))], None, (ReferralReason.SILENT,)),
    ],
)
def test_doubtful_work_goes_to_a_person(responses, level, why):
    assert join(responses, level).referrals == why


def test_results_are_stored_and_read_back_whole():
    response = scored(
        7.25,
        words=(SpokenWord("b-", Span(0, 90), set_aside=True), SpokenWord("ball", None, 0.9)),
        on_topic=0.8,
        feedback=(Feedback(FeedbackKind.GRAMMAR, 1, "An article.", Span(9, 99), "a ball", 0.8),),
        referrals=(ReferralReason.TOO_SHORT,),
        stutters=True,
        duration_ms=900,
        warnings=(Notice("noisy", "Noise."),),
        models={"grader": "1"},
        flow=SpeechFlow(1, 9),
    )
    for each in (response, Response()):
        stored = json.dumps(grades_json.response_to_dict(each))
        assert grades_json.response_from_dict(json.loads(stored)) == each
    for grade in (join([response], MIDDLING), join([], None)):
        stored = json.dumps(grades_json.grade_to_dict(grade))
        assert grades_json.grade_from_dict(json.loads(stored)) == grade


def test_feedback_on_free_speech_is_withheld_where_the_words_may_be_misheard():
    words = [
        SpokenWord("h-", set_aside=True),
        *(SpokenWord(text, confidence=0.97) for text in ("he", "go", "home")),
        SpokenWord("know", confidence=0.6),
    ]
    sure, doubted = (
        scale.GrammarNote(1, "agreement", "Use “goes”.", None, 0.9, range(end)) for end in (3, 4)
    )

    assert [each.word for each in on_grammar(words, [sure, doubted])] == [2]
    assert [each.word for each in on_free_speech(words, {3: 0.9, 4: 0.9})] == [3]


def test_feedback_on_a_reading_names_the_word_meant_and_points_to_the_word_heard():
    words = [SpokenWord("a", Span(0, 200), 0.9), SpokenWord("beer", Span(200, 600), 0.4)]
    faults = {1: (Span(180, 600), 0.9), 2: (Span(900, 920), 0.9)}

    (note,) = on_reading(words, ["a", "bear", "ran"], faults)

    assert (note.word, note.suggestion, note.span) == (1, "bear", Span(180, 600))
