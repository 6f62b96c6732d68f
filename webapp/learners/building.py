"""Switching assessing on, and building tests."""

from collections.abc import Iterable
from math import ceil

from django.db import transaction
from django.db.models import Max

from ml.grading.language.scale import WORDS_PER_MINUTE
from webapp.accounts.models import Clinic
from webapp.learners import standard
from webapp.learners.models import Asked, LearnerSettings, Question, SpeakingTest
from webapp.learners.sections import Section

# About an hour of testing.
MOST_QUESTIONS = 40
# With less of a candidate's own speech, the level's interval is often too wide to stand.
ENOUGH_OWN_SECONDS = 180


@transaction.atomic
def save_settings(settings: LearnerSettings) -> None:
    settings.save()
    if settings.is_on and not settings.clinic.speaking_tests.exists():
        add_test(settings.clinic, standard.TITLE, standard_questions())


def standard_questions() -> list[Question]:
    return [
        Question(section=section, text=text, thinking_seconds=thinking, answer_seconds=answering)
        for section, text, thinking, answering in standard.QUESTIONS
    ]


@transaction.atomic
def add_test(clinic: Clinic, title: str, questions: Iterable[Question] = ()) -> SpeakingTest:
    test = SpeakingTest.objects.create(clinic=clinic, title=title)
    Question.objects.bulk_create(
        Question(test=test, position=position, **question.wording())
        for position, question in enumerate(questions)
    )
    return test


def new_question(test: SpeakingTest, section: Section) -> Question:
    """Not yet saved, at the end of its section, with the section's usual times."""
    last = test.questions.aggregate(last=Max("position", default=0))["last"]
    question = Question(test=test, section=section, position=last + 1)
    question.thinking_seconds = question.rules.thinking_seconds
    question.answer_seconds = question.rules.answer_seconds
    return question


def move(question: Question, places: int) -> None:
    """Within its section."""
    ordered = list(question.test.questions.filter(section=question.section))
    index = ordered.index(question)
    ordered.insert(max(0, index + places), ordered.pop(index))
    for position, each in enumerate(ordered):
        each.position = position
    Question.objects.bulk_update(ordered, ["position"])


def minutes_of(questions: Iterable[Asked], time_factor: int = 1) -> int:
    seconds = sum(each.thinking_seconds + each.answer_seconds * time_factor for each in questions)
    return ceil(seconds / 60)


def advice_on(questions: list[Question]) -> str:
    own_seconds = sum(each.answer_seconds for each in questions if not each.is_reading)
    if not questions or own_seconds >= ENOUGH_OWN_SECONDS:
        return ""
    if not own_seconds:
        return "Reading aloud gives scores, and no level. For a level, add free speaking."
    return (
        f"This test has room for about {own_seconds * WORDS_PER_MINUTE // 60} of a candidate's "
        "own words, so their level will be uncertain. "
        f"Allow {ENOUGH_OWN_SECONDS // 60} minutes or more of short answers and free speaking."
    )
