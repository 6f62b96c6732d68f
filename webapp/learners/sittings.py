"""From setting a test to handing it in. Each change holds a lock on the sitting."""

from collections.abc import Iterable
from contextlib import ExitStack
from datetime import date, timedelta
from uuid import uuid4

from django.core.files import File
from django.db import transaction
from django.db.models import Model, Sum
from django.utils import timezone

from ml.types import InputError
from webapp.accounts.models import User
from webapp.core import pending_files
from webapp.core.people import Holdings, file_fields
from webapp.jobs import lifecycle
from webapp.jobs.models import Status
from webapp.learners.models import Answer, Candidate, GradingJob, Sitting, SittingLink, SpeakingTest
from webapp.learners.sections import STUTTERING_TIME_FACTOR
from webapp.patients import consent
from webapp.patients.models import searchable
from webapp.portal import links

# Two weeks of term.
LINK_LIFETIME = timedelta(days=14)

DECIDED = "An assessor has already confirmed or set this grade. Reopen it to change anything."
HANDED_IN = "This test has been handed in, and takes no more answers."
ANSWERED = "This question already has an answer."
REMOVED = "The recordings were removed by the retention rule, so they cannot be graded again."


def locked(sitting: Sitting) -> Sitting:
    """A fresh copy, held until the transaction ends."""
    return Sitting.objects.select_for_update().get(pk=sitting.pk)


def undecided(sitting: Sitting) -> Sitting:
    if (sitting := locked(sitting)).is_decided:
        raise InputError(DECIDED)
    return sitting


@transaction.atomic
def save_candidate(candidate: Candidate) -> Candidate:
    """Their drafts are graded again if the mark of stuttering has changed."""
    before = Candidate.objects.filter(pk=candidate.pk).first()
    candidate.search_text = searchable(f"{candidate.name} {candidate.reference}")
    candidate.save()
    if before and before.stutters != candidate.stutters:
        for sitting in map(locked, candidate.sittings.all()):
            if sitting.is_handed_in and not sitting.is_decided and can_be_graded(sitting):
                grade(sitting)
    return candidate


def time_factor(candidate: Candidate) -> int:
    return STUTTERING_TIME_FACTOR if candidate.stutters else 1


@transaction.atomic
def set_test(candidate: Candidate, test: SpeakingTest, *, by: User) -> Sitting:
    sitting = Sitting.objects.create(candidate=candidate, test=test, title=test.title, added_by=by)
    Answer.objects.bulk_create(
        Answer(sitting=sitting, position=number, **question.wording())
        for number, question in enumerate(test.questions.all(), 1)
    )
    return sitting


@transaction.atomic
def untaken(candidate: Candidate, test: SpeakingTest, *, by: User) -> Sitting:
    """Setting a test twice, or reloading a page of links, must not leave two of it waiting."""
    Candidate.objects.select_for_update(no_key=True).get(pk=candidate.pk)
    consent.check_may_record(candidate)
    if waiting := candidate.sittings.filter(test=test, job=None).first():
        answers = list(waiting.answers.all())
        is_current = [a.wording() for a in answers] == [q.wording() for q in test.questions.all()]
        if is_current or any(answer.answered_at for answer in answers):
            return waiting
        delete(waiting)
    return set_test(candidate, test, by=by)


@transaction.atomic
def issue_link(sitting: Sitting, *, by: User) -> SittingLink:
    if (sitting := locked(sitting)).is_handed_in:
        raise InputError(HANDED_IN)
    consent.check_may_record(sitting.candidate)
    link = getattr(sitting, "link", None) or SittingLink(sitting=sitting, clinic=by.clinic)
    link.issued_by = by
    if link.revoked_at:
        # They may have withdrawn their consent, so they are asked again.
        Sitting.objects.filter(pk=sitting.pk).update(agreed_at=None)
    return links.issue(link, LINK_LIFETIME)


def agree(sitting: Sitting, terms: Iterable[str]) -> None:
    waiting = Sitting.objects.filter(pk=sitting.pk, agreed_at=None)
    waiting.update(agreed_at=timezone.now(), agreed_to="\n".join(terms))


def why_too_late(sitting: Sitting, answer: Answer) -> str:
    """What to tell a candidate whose recording cannot be taken, or nothing if it can.

    One that they had begun when an assessor handed the test in is taken until the grade is decided.
    """
    if answer.answered_at:
        return f"Question {answer.position} already had an answer, so this recording was not kept."
    if sitting.is_decided or (sitting.is_handed_in and not answer.starts):
        return (
            f"An assessor closed the test before your answer to question {answer.position} "
            "arrived, so it was not kept. Please tell your teacher."
        )
    return ""


def keep_answer(
    answer: Answer, content: File, duration_ms: int | None, *, by: User | None = None
) -> None:
    """`by` is whoever uploads it for the candidate. A transcript has no duration."""
    # The grader knows a transcript by this suffix, and a recording by its content.
    suffix = ".txt" if duration_ms is None else ""
    file, name = Answer(pk=answer.pk).original, f"answers/{uuid4()}{suffix}"
    with (
        pending_files.storing(file, name, content, owner=answer.sitting_id),
        ExitStack() as files,
        transaction.atomic(),
    ):
        sitting = undecided(answer.sitting) if by else locked(answer.sitting)
        consent.check_may_record(sitting.candidate)
        earlier = sitting.answers.get(pk=answer.pk)
        if by and not earlier.takes_upload:
            raise InputError(ANSWERED)
        if not by and (refusal := why_too_late(sitting, earlier)):
            raise InputError(refusal)
        _let_go(files, [earlier], sitting)
        sitting.answers.filter(pk=answer.pk).update(
            original=file.name,
            duration_ms=duration_ms,
            answered_at=timezone.now(),
            uploaded_by=by,
            playback="",
            document=None,
            fits=None,
            ruled_by=None,
        )
        if not by:
            Sitting.objects.filter(pk=sitting.pk).update(date=timezone.localdate())
        if sitting.is_handed_in or not (by or sitting.answers.filter(answered_at=None).exists()):
            grade(sitting)


@transaction.atomic
def set_date(sitting: Sitting, day: date) -> None:
    Sitting.objects.filter(pk=undecided(sitting).pk).update(date=day)


@transaction.atomic
def hand_in(sitting: Sitting) -> None:
    """Grade whatever has been answered. For one that has been handed in, try again."""
    if not (sitting := undecided(sitting)).answers.exclude(answered_at=None).exists():
        raise InputError("There is no answer to grade yet.")
    grade(sitting)


def can_be_graded(sitting: Sitting) -> bool:
    return not any(answer.is_removed for answer in sitting.answers.defer("document"))


def grade(sitting: Sitting) -> None:
    """Drop the grade of a locked sitting, and any work on it, and queue the work afresh."""
    if not can_be_graded(sitting):
        raise InputError(REMOVED)
    Sitting.objects.filter(pk=sitting.pk).update(document=None, is_referred=False)
    length_ms = sitting.answers.aggregate(total=Sum("duration_ms", default=0))["total"]
    if sitting.is_handed_in:
        lifecycle.restart(sitting.job, Status, length_ms)
    else:
        lifecycle.start(GradingJob(sitting=sitting, length_ms=length_ms))


def delete(sitting: Sitting) -> None:
    with ExitStack() as files, transaction.atomic():
        held = Holdings(undecided(sitting))
        for model in filter(file_fields, held.ids):
            for rows in held.rows(model):
                _let_go(files, rows, sitting)
        Sitting.objects.filter(pk=sitting.pk).delete()


def _let_go(files: ExitStack, rows: Iterable[Model], sitting: Sitting) -> None:
    """Each of their files goes as `files` closes, unless its row still names it."""
    for row in rows:
        for file in filter(None, (getattr(row, field) for field in file_fields(type(row)))):
            files.enter_context(pending_files.kept_if_named(file, owner=sitting.candidate_id))
