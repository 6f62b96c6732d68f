"""A sitting's result, for its page, its PDF and the spreadsheet of many."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from ml.formats.spreadsheet import Cell, write_csv
from ml.grading.types import Feedback, Grade, Part, ReferralReason, Response, SpokenWord
from ml.report import wording
from ml.report.grade_content import (
    FLAGS,
    AssessorGrade,
    GradeReport,
    MarkedAnswer,
    Score,
    scores_shown,
)
from ml.types import Span
from webapp.learners import stages
from webapp.learners.models import Answer, Sitting
from webapp.learners.sections import Section

UNANSWERED = "Some questions have no answer, and count for nothing either way."
# Below this, the recogniser is more often wrong than right.
DOUBTFUL_BELOW = 0.5
# A browser's timer runs late by less than this.
OVERRUN_SECONDS = 5

COLUMNS = (
    "candidate", "reference", "group", "test", "date", "status", "is_draft", "level", "cefr",
    "assessor", "estimated_level", "estimated_level_sd", "estimated_level_low",
    "estimated_level_high", "words",
    *(f"{part}{suffix}" for part in Part for suffix in ("", "_sd")),
    "referred_for",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class ShownWord:
    word: SpokenWord
    # The numbers of the feedback on it.
    notes: list[int]

    @property
    def is_doubtful(self) -> bool:
        return self.word.confidence is not None and self.word.confidence < DOUBTFUL_BELOW


@dataclass(frozen=True)
class ShownAnswer:
    answer: Answer
    response: Response
    time_factor: int

    @property
    def flags(self) -> list[str]:
        return [FLAGS[referral] for referral in self.response.referrals]

    @property
    def scores(self) -> list[Score]:
        return scores_shown(self.response.scores) if self.response.scores else []

    @property
    def words(self) -> list[ShownWord]:
        shown = [ShownWord(word, []) for word in self.response.words]
        for number, note in enumerate(self.response.feedback, 1):
            shown[note.word].notes.append(number)
        return shown

    @property
    def feedback(self) -> list[tuple[Feedback, SpokenWord, Span | None]]:
        noted = [(note, self.response.words[note.word]) for note in self.response.feedback]
        return [(note, word, note.span or word.span) for note, word in noted]

    @property
    def is_off_topic(self) -> bool:
        return ReferralReason.OFF_TOPIC in self.response.referrals

    @property
    def on_topic(self) -> str:
        """No model is ever sure enough for 0 or 100%."""
        percent = round(100 * (self.response.on_topic or 0))
        return {0: "under 1%", 100: "over 99%"}.get(percent, f"{percent}%")

    @property
    def allowed_ms(self) -> int:
        return 1000 * self.answer.answer_seconds * self.time_factor

    @property
    def overran(self) -> bool:
        return (self.answer.duration_ms or 0) > self.allowed_ms + 1000 * OVERRUN_SECONDS


def with_gaps(sittings: QuerySet[Sitting]) -> QuerySet[Sitting]:
    gaps = Answer.objects.filter(sitting=OuterRef("pk"), answered_at=None)
    return sittings.annotate(has_gaps=Exists(gaps))


def reasons(grade: Grade | None, has_gaps: bool) -> list[str]:
    """Why a person should look."""
    if grade is None:
        return []
    return [referral.message for referral in grade.referrals] + [UNANSWERED] * has_gaps


def report_of(sitting: Sitting) -> GradeReport:
    candidate, answers = sitting.candidate, list(sitting.answers.all())
    facts = {
        "Test": sitting.title,
        "Taken": wording.day(sitting.date),
        "Reference": candidate.reference,
        "Group": candidate.group,
    }
    return GradeReport(
        clinic=candidate.clinic.name,
        candidate=candidate.name,
        facts=tuple((name, value) for name, value in facts.items() if value),
        printed=timezone.localdate(),
        grade=sitting.grade,
        reasons=tuple(reasons(sitting.grade, not all(each.answered_at for each in answers))),
        answers=tuple(
            MarkedAnswer(Section(a.section).label, a.text, bool(a.answered_at), a.response)
            for a in answers
        ),
        assessor_grade=_assessor_grade(sitting),
    )


def spreadsheet(sittings: Iterable[Sitting]) -> bytes:
    """Of sittings that came through `stages.listed` and `with_gaps`."""
    return write_csv(COLUMNS, map(_row, sittings))


def _assessor_grade(sitting: Sitting) -> AssessorGrade | None:
    if not sitting.is_decided:
        return None
    decision = sitting.decision
    at = timezone.localtime(decision.created_at)
    return AssessorGrade(
        decision.by.name, at, decision.level, decision.is_confirmation, decision.comment
    )


def _row(sitting: Sitting) -> dict[str, Cell]:
    """`level` is only ever a person's, so that no draft can pass for one."""
    candidate, grade = sitting.candidate, sitting.grade
    row: dict[str, Cell] = {
        "candidate": candidate.name,
        "reference": candidate.reference,
        "group": candidate.group,
        "test": sitting.title,
        "date": sitting.date.isoformat() if sitting.is_handed_in else None,
        "status": stages.stage_of(sitting).value,
        "is_draft": not sitting.is_decided,
    }
    if sitting.is_decided:
        decision = sitting.decision
        row |= {"level": decision.level, "cefr": decision.cefr, "assessor": decision.by.name}
    if grade is None:
        return row
    causes = [*grade.referrals, *["unanswered"] * vars(sitting)["has_gaps"]]
    row |= {"words": grade.words, "referred_for": " ".join(causes)}
    if level := grade.level:
        row |= {"estimated_level": level.value, "estimated_level_sd": level.sd}
        row["estimated_level_low"], row["estimated_level_high"] = level.interval
    for part, score in (grade.scores or {}).items():
        row |= {part.value: score.value, f"{part}_sd": score.sd}
    return row
