"""Storing the software's grade, and what an assessor then decides."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from uuid import UUID, uuid4

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from ml.grading import grades_json
from ml.grading.joining import NO_ENGLISH, candidate_scores
from ml.grading.types import Grade, Response
from ml.types import InputError
from webapp.accounts.models import User
from webapp.core import pending_files
from webapp.jobs import lifecycle
from webapp.learners import sittings
from webapp.learners.models import Answer, Decision, Sitting

CHANGED = "The answers were graded again while this page was open. Look at the new result first."


def store(
    claim: lifecycle.Claim,
    sitting: Sitting,
    grade: Grade,
    responses: Mapping[UUID, Response],
    playbacks: Mapping[UUID, Path],
) -> bool:
    """Finish the job, with each answer's part by its id. A lost claim leaves nothing behind."""
    names: dict[UUID, str] = {}

    def save() -> None:
        for answer_id, response in responses.items():
            document = grades_json.response_to_dict(response)
            sitting.answers.filter(pk=answer_id).update(document=document)
        for answer_id, name in names.items():
            sitting.answers.filter(pk=answer_id).update(playback=name)
        is_partial = sitting.answers.filter(answered_at=None).exists()
        Sitting.objects.filter(pk=sitting.pk).update(
            document=grades_json.grade_to_dict(grade), is_referred=grade.refer or is_partial
        )

    with ExitStack() as stored:
        for answer_id, path in playbacks.items():
            file, name = Answer(pk=answer_id).playback, f"answers/{uuid4()}{path.suffix}"
            with path.open("rb") as audio:
                stored.enter_context(
                    pending_files.storing(file, name, File(audio), owner=sitting.pk)
                )
            names[answer_id] = str(file.name)
        with transaction.atomic():
            # The sitting before its job, as everywhere, or two locks could wait on each other.
            list(Sitting.objects.select_for_update().filter(pk=sitting.pk))
            return lifecycle.finish(claim, save)


def reusable_response(answer: Answer, stutters: bool) -> Response | None:
    """None if the answer has still to be graded, or was graded under the other mark."""
    response = answer.response
    return response if response and response.stutters == stutters else None


def is_outdated(sitting: Sitting, answers: list[Answer]) -> bool:
    stutters = sitting.candidate.stutters
    return any(each.response and not reusable_response(each, stutters) for each in answers)


def leaves_out_silence(sitting: Sitting, answers: list[Answer]) -> bool:
    """Version 0.2.0 took its means without the answers that have no English speech."""
    responses = [each.response for each in answers if each.response]
    has_silence = any(NO_ENGLISH & {*each.referrals} for each in responses)
    stored = sitting.grade and sitting.grade.scores
    return bool(has_silence and stored and stored != candidate_scores(responses))


@transaction.atomic
def rule_on_topic(answer: Answer, fits: bool | None, *, by: User) -> None:
    """With None, the software judges again."""
    sitting = sittings.undecided(answer.sitting)
    if not sitting.is_handed_in or answer.is_reading or not answer.answered_at:
        raise InputError("Only a graded answer in the candidate's own words has a topic.")
    ruled_by = None if fits is None else by
    sitting.answers.filter(pk=answer.pk).update(fits=fits, ruled_by=ruled_by, document=None)
    sittings.grade(sitting)


def can_be_confirmed(grade: Grade | None) -> bool:
    return bool(grade and (grade.level or grade.scores))


@transaction.atomic
def decide(sitting: Sitting, decision: Decision, *, attempt: int) -> None:
    """`attempt` is the job's as the page showed it, so that nobody confirms an unseen grade."""
    sitting = sittings.undecided(sitting)
    if not sitting.is_handed_in or not sitting.job.has_ended or sitting.job.attempt != attempt:
        raise InputError(CHANGED)
    if decision.is_confirmation:
        if not (sitting.grade and can_be_confirmed(sitting.grade)):
            raise InputError("There is no grade to confirm.")
        decision.level = sitting.grade.level.value if sitting.grade.level else None
    decision.sitting = decision.stands_for = sitting
    decision.save()


@transaction.atomic
def reopen(sitting: Sitting, *, by: User) -> None:
    sitting = sittings.locked(sitting)
    standing = Decision.objects.filter(stands_for=sitting)
    standing.update(stands_for=None, withdrawn_at=timezone.now(), withdrawn_by=by)
    answers = list(sitting.answers.all())
    would_differ = is_outdated(sitting, answers) or leaves_out_silence(sitting, answers)
    if would_differ and sittings.can_be_graded(sitting):
        sittings.grade(sitting)
