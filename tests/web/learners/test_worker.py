"""Transcripts through the real worker and grader."""

import pytest
from django.core.files.base import ContentFile

from ml.demo import DEMO_RECORDING
from ml.grading.types import ReferralReason
from ml.models.folder import ModelFolder
from ml.options import ModelSet
from tests import learners
from tests.jobs import run_waiting
from webapp.accounts.models import Clinic
from webapp.learners import sittings
from webapp.learners.models import Sitting

pytestmark = pytest.mark.models

# One for each question of the shipped test that is answered in the candidate's own words.
ANSWERS = (
    "I live in Porto and I like it because it is near the sea and people is friendly",
    "usually I play football with my friends and on Sunday I sleep very late",
    "I like noodle soup and my grandmother make it for me",
    "because I need it for my job and I want to travel in other countries",
    "last summer I went to Italy with my sister we took the train to Rome and stayed five days "
    "we saw many old buildings but one day I lost my passport and we must go to police station",
    "my best friend is very important for me we met in high school she is kind and funny and "
    "she always listen to my problems we often go shopping or watch movie together",
    "I think city is better because there are many shops and jobs and the transport is easy "
    "the village is quiet and the air is clean but for young people it is boring",
    "first you should go to the castle in the morning then walk along the river and for lunch "
    "there is a good fish restaurant near the market",
    "after I finish university I want to be an engineer in a big company and maybe later I will "
    "start my own business",
)


def graded(team, runner, texts):
    sitting = learners.make_sitting(team, test=team.clinic.speaking_tests.get())
    own_words = [answer for answer in sitting.answers.all() if not answer.is_reading]
    for answer, text in zip(own_words, texts, strict=True):
        sittings.keep_answer(answer, ContentFile(text.encode()), None, by=team.clinician)
    sittings.hand_in(sitting)
    run_waiting(runner)
    sitting = Sitting.objects.get(pk=sitting.pk)
    assert sitting.job.status == "done", sitting.job.failure
    return sitting.grade, [answer.response for answer in sitting.answers.exclude(answered_at=None)]


def test_the_shipped_questions_take_their_own_answers_and_refuse_most_others(team, runner):
    grade, responses = graded(team, runner, ANSWERS)
    assert [each.referrals for each in responses] == [()] * len(ANSWERS)
    assert 2 < grade.level.value < 8
    _, swapped = graded(team, runner, ANSWERS[4:] + ANSWERS[:4])
    assert sum(ReferralReason.OFF_TOPIC in each.referrals for each in swapped) > len(ANSWERS) / 2


def test_one_unusable_file_does_not_cost_the_other_answers(team, runner):
    grade, (first, *others) = graded(team, runner, ("\0\1\2" * 50, *ANSWERS[1:]))
    assert first.referrals == (ReferralReason.UNREADABLE,)
    assert first.warnings[0].message
    assert all(each.earns_marks for each in others)
    assert grade.level
    assert grade.refer


def test_a_clinic_that_counts_with_the_full_models_still_grades_with_the_open_ones(team, runner):
    Clinic.objects.update(model_set=ModelSet.FULL)
    sitting = learners.make_sitting(team, test=team.clinic.speaking_tests.get())
    answer = next(each for each in sitting.answers.all() if each.is_reading)
    sittings.keep_answer(answer, ContentFile(DEMO_RECORDING.read_bytes()), 1, by=team.clinician)
    sittings.hand_in(sitting)
    run_waiting(runner)
    heard_by = sitting.answers.get(pk=answer.pk).response.models["trained set"]
    assert heard_by == ModelFolder(ModelSet.OPEN.folder).version()
