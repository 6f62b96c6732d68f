"""One attempt at grading a candidate's answers."""

from contextlib import ExitStack
from pathlib import Path

from ml.audio.playback import PLAYBACK_SUFFIX
from ml.grading import types
from ml.options import ModelSet, Options
from ml.types import InputError
from webapp.core.files import local_path
from webapp.jobs.lifecycle import Claim
from webapp.learners import grades, sittings
from webapp.learners.models import Answer, Sitting
from workers.grading_request import GradeAnswers, Task
from workers.messages import Run

# The grader learnt from what these hear, so they serve whatever the clinic counts stutters with.
SPEECH_MODELS = Options(ModelSet.OPEN.folder)


def attempt(claim: Claim, scratch: Path, run: Run) -> None:
    sitting = Sitting.objects.get(job=claim.job_id)
    if not sittings.can_be_graded(sitting):
        raise InputError(sittings.REMOVED)
    stutters = sitting.candidate.stutters
    answers = sitting.answers.exclude(answered_at=None)
    standing = {answer: grades.reusable_response(answer, stutters) for answer in answers}
    with ExitStack() as files:
        tasks = {
            answer.pk: _task(
                answer, files.enter_context(local_path(answer.original, scratch)), stutters, scratch
            )
            for answer, response in standing.items()
            if response is None
        }
        kept = tuple(filter(None, standing.values()))
        graded = run(GradeAnswers(SPEECH_MODELS, tuple(tasks.values()), kept))
    playbacks = {pk: t.playback for pk, t in tasks.items() if t.playback and t.playback.exists()}
    responses = dict(zip(tasks, graded.responses, strict=True))
    grades.store(claim, sitting, graded.grade, responses, playbacks)


def _task(answer: Answer, path: Path, stutters: bool, scratch: Path) -> Task:
    """An answer that an assessor has ruled on goes without its prompt, and so is not judged."""
    needs_copy = answer.is_recording and not answer.playback
    return Task(
        types.Answer(
            path,
            text=answer.text if answer.is_reading else None,
            prompt=None if answer.is_reading or answer.fits is not None else answer.text,
            stutters=stutters,
        ),
        playback=scratch / f"{answer.pk}{PLAYBACK_SUFFIX}" if needs_copy else None,
        is_ruled_out=answer.fits is False,
    )
