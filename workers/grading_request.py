"""The grading of one candidate's answers, as the model process sees it."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ml.grading.joining import NO_MARKS
from ml.grading.types import Answer, Grade, ReferralReason, Response
from ml.options import Options
from ml.types import InputError, Notice, Progress, Stage

if TYPE_CHECKING:
    from ml.grading.grader import Grader
    from ml.pipeline import Analyser


@dataclass(frozen=True, slots=True)
class Task:
    answer: Answer
    # Where to write the copy that a browser plays. None for a transcript, or if it has one.
    playback: Path | None
    # An assessor has found that it does not answer the question.
    is_ruled_out: bool = False


@dataclass(frozen=True, slots=True)
class Graded:
    # One for each task.
    responses: tuple[Response, ...]
    grade: Grade


@dataclass(frozen=True, slots=True)
class GradeAnswers:
    options: Options
    tasks: tuple[Task, ...]
    # The candidate's other answers, whose grading stands.
    standing: tuple[Response, ...]

    def answer(self, analyser: "Analyser", progress: Progress) -> Graded:
        from ml.grading.grader import Grader

        grader, responses = Grader(analyser), []
        for done, task in enumerate(self.tasks):
            report = partial(_report, progress, done / len(self.tasks))
            report(Stage.TRANSCRIBING, 0)
            responses.append(_respond(grader, task, report))
        return Graded(tuple(responses), grader.grade_candidate([*self.standing, *responses]))


def _report(progress: Progress, share_done: float, stage: Stage, share_of_stage: float) -> None:
    """One bar for the whole test, and not one that fills and empties for each answer."""
    if stage in (Stage.DOWNLOADING, Stage.LOADING):
        progress(stage, share_of_stage)
    else:
        progress(Stage.TRANSCRIBING, share_done)


def _respond(grader: "Grader", task: Task, progress: Progress) -> Response:
    """One file that cannot be used does not cost the candidate their other answers."""
    from ml.audio.decode import decode
    from ml.audio.playback import write_playback

    try:
        if task.playback:
            write_playback(decode(task.answer.file), task.playback)
        response = grader.grade_answer(task.answer, progress)
    except InputError as refusal:
        return Response(
            referrals=(ReferralReason.UNREADABLE,),
            stutters=task.answer.stutters,
            warnings=(Notice("unreadable", str(refusal)),),
        )
    return _without_marks(response) if task.is_ruled_out else response


def _without_marks(response: Response) -> Response:
    return replace(
        response,
        scores=response.scores and NO_MARKS,
        referrals=tuple(dict.fromkeys((ReferralReason.OFF_TOPIC, *response.referrals))),
    )
