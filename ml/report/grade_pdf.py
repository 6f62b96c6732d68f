"""A candidate's result as a PDF.

It may be passed on, so it neither says that a candidate stutters nor prints their stutters.
"""

from typing import Any

from ml.grading.language.scale import cefr
from ml.grading.types import Level, Response
from ml.report import grade_content as content
from ml.report import wording
from ml.report.grade_content import AssessorGrade, GradeReport, MarkedAnswer, Score
from ml.report.typesetting import typeset

TITLE = "Spoken English report"
DRAFT = "DRAFT. No assessor has confirmed or set this grade. Do not base a decision on it."


def write_grade_pdf(report: GradeReport) -> bytes:
    return typeset("grade.typ", _data(report))


def _data(report: GradeReport) -> dict[str, Any]:
    grade, assessor_grade = report.grade, report.assessor_grade
    responses = [answer.response for answer in report.answers if answer.response]
    models = (f"{part} {name}" for each in responses for part, name in each.models.items())
    return {
        "title": TITLE,
        "clinic": report.clinic,
        "subject": report.candidate,
        "facts": report.facts,
        "printed": wording.day(report.printed),
        "notices": [] if assessor_grade else [" ".join((DRAFT, *report.reasons))],
        "level": _level(grade.level if grade else None, assessor_grade),
        "bands": [(band.name, band.highest - band.lowest + 1) for band in content.bands()],
        "levels": [str(level) for level in content.LEVELS],
        "scores": list(map(_score, content.scores_shown(grade.scores if grade else None))),
        "assessor_grade": assessor_grade and _assessor_grade(assessor_grade),
        "feedback_limits": content.FEEDBACK_LIMITS,
        "answers": [_answer(answer) for answer in report.answers],
        "method": content.METHOD,
        "models": "; ".join(dict.fromkeys(models)),
    }


def _level(estimate: Level | None, assessor_grade: AssessorGrade | None) -> dict[str, Any]:
    if assessor_grade and not assessor_grade.is_confirmation:
        theirs = f"{estimate.value:.1f}, {_interval(estimate.interval)}" if estimate else "none"
        notes = ["Set by the assessor.", f"The software's estimate: {theirs}."]
        if assessor_grade.level is None:
            return {"headline": "No level given", "notes": notes, "at": None, "interval": None}
        headline = f"Level {assessor_grade.level:g} of 9, about {cefr(assessor_grade.level)}"
        at = content.along_scale(assessor_grade.level)
        return {"headline": headline, "notes": notes, "at": at, "interval": None}
    if estimate is None:
        notes = [content.NO_LEVEL]
        return {"headline": "Level not measured", "notes": notes, "at": None, "interval": None}
    return {
        "headline": f"Level {estimate.value:.1f} of 9, about {estimate.cefr}",
        "notes": [f"{_interval(estimate.interval)} (CEFR {content.bands_within(estimate)})."],
        "at": content.along_scale(estimate.value),
        "interval": [content.along_scale(end) for end in estimate.interval],
    }


def _interval(ends: tuple[float, float]) -> str:
    return f"90% interval {ends[0]:.1f} to {ends[1]:.1f}"


def _score(score: Score) -> dict[str, Any]:
    return {
        "name": score.name,
        "value": wording.figure(score.value),
        "interval": score.interval and _interval(score.interval),
    }


def _assessor_grade(given: AssessorGrade) -> dict[str, Any]:
    did = "Confirmed" if given.is_confirmation else "Set"
    return {
        "name": given.name,
        "act": f"{did} this grade in Hearken on {wording.day(given.at)} at {given.at:%H:%M}.",
        "comment": [line for line in given.comment.splitlines() if line.strip()],
    }


def _answer(answer: MarkedAnswer) -> dict[str, Any]:
    response = answer.response or Response()
    noted = {note.word for note in response.feedback}
    flags = [content.FLAGS[referral] for referral in response.referrals]
    if answer.response is None:
        flags = ["Not graded" if answer.is_answered else "Not answered"]
    scores = content.scores_shown(response.scores)
    return {
        "section": answer.section,
        "question": answer.question,
        "flags": flags,
        "scores": [f"{each.name} {each.value:.1f}" for each in scores if each.value is not None],
        "words": [
            (word.text, index in noted)
            for index, word in enumerate(response.words)
            if not word.set_aside
        ],
        "feedback": [(note.kind.capitalize(), content.advice(note)) for note in response.feedback],
    }
