"""Builders of made-up candidates, and of results that no model has graded."""

import tempfile
from pathlib import Path

from django.core.files.base import ContentFile

from ml.grading.language.scale import cefr
from ml.grading.types import (
    Estimate,
    Feedback,
    FeedbackKind,
    Grade,
    Level,
    Part,
    Response,
    SpokenWord,
)
from ml.types import Span
from tests.media import babble, write_media
from webapp.jobs import lifecycle
from webapp.learners import building, grades, sittings
from webapp.learners.models import Candidate, LearnerSettings, Question, Sitting
from webapp.learners.sections import Section

QUESTIONS = (
    (Section.SHORT, "What did you do yesterday?"),
    (Section.READING, "The train leaves at three."),
    (Section.FREE, "Talk about your home town."),
)
WORD_MS = 300
GRAMMAR = Feedback(FeedbackKind.GRAMMAR, 1, "Check the tense.", Span(300, 600), "I went to")


def switch_on(team):
    settings, _ = LearnerSettings.objects.get_or_create(
        clinic=team.clinic, defaults={"is_on": True}
    )
    building.save_settings(settings)


def make_test(team, title="Placement", questions=QUESTIONS):
    asked = [
        Question(section=section, text=text, thinking_seconds=5, answer_seconds=20)
        for section, text in questions
    ]
    return building.add_test(team.clinic, title, asked)


def make_candidate(team, name="Test Learner", **fields):
    return sittings.save_candidate(Candidate(clinic=team.clinic, name=name, **fields))


def make_sitting(team, candidate=None, test=None):
    candidate, test = candidate or make_candidate(team), test or make_test(team)
    return sittings.set_test(candidate, test, by=team.clinician)


def sound(seconds=2):
    with tempfile.TemporaryDirectory() as folder:
        return write_media(Path(folder, "answer.wav"), babble(seconds)).read_bytes()


def scores(value):
    return {part: Estimate(value, 0.5) for part in Part}


def response(text="i go to the park", **fields):
    words = tuple(
        SpokenWord(word, Span(WORD_MS * index, WORD_MS * (index + 1)), 0.9)
        for index, word in enumerate(text.split())
    )
    return Response(**{"words": words, "scores": scores(7.4), **fields})


def grade(level=5.2, **fields):
    level = level and Level(level, 0.6, cefr(level))
    return Grade(**{"level": level, "scores": scores(7.4), "words": 240, **fields})


def answer_all(sitting, count=None):
    """As the candidate would, by their link."""
    content = sound()
    for answer in sitting.answers.all()[:count]:
        sittings.keep_answer(answer, ContentFile(content), 2000)


def finish(sitting, result=None, responses=None):
    """End the sitting's job with this result."""
    claim = lifecycle.claim_next("recording", "test")
    assert claim.job.get().sitting_id == sitting.pk
    answers = list(sitting.answers.exclude(answered_at=None))
    stutters = Sitting.objects.get(pk=sitting.pk).candidate.stutters
    responses = responses or [response(stutters=stutters) for _ in answers]
    by_id = {answer.pk: each for answer, each in zip(answers, responses, strict=True)}
    assert grades.store(claim, sitting, result or grade(), by_id, {})
    return Sitting.objects.get(pk=sitting.pk)


def make_result(team, result=None, responses=None, **fields):
    sitting = make_sitting(team, **fields)
    answer_all(sitting)
    return finish(sitting, result, responses)
