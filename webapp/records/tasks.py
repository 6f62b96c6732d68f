"""Correcting a sample's task, and splitting a recording that holds two."""

from copy import copy
from dataclasses import dataclass
from datetime import timedelta
from uuid import uuid4

from django.core.files import File
from django.db import transaction

from ml.audio.playback import PLAYBACK_SUFFIX
from ml.types import InputError
from webapp.accounts.models import User
from webapp.analysis.models import Draft, Job
from webapp.core import pending_files
from webapp.core.formatting import clock
from webapp.jobs.models import Status
from webapp.recordings.models import Sample
from webapp.recordings.services import storing
from webapp.records.deletable_types import name_of
from webapp.records.models import Action, Change
from webapp.review import editing, redrafting
from webapp.review.signing import review_in_hand
from webapp.video import copies

BUSY = "The sample is being analysed. Try again when that has ended."
CHANGED = "The sample changed while this page was open, so nothing was done. Check it again."


@dataclass(frozen=True, slots=True)
class TaskChoice:
    task: str
    passage_title: str = ""
    passage_text: str = ""

    def give_to(self, sample: Sample) -> None:
        sample.task = self.task
        sample.passage_title, sample.passage_text = self.passage_title, self.passage_text


def state_of(sample: Sample) -> str:
    """What a page that corrects the sample rests on."""
    part = sample.part_start_ms, sample.part_end_ms
    return repr((sample.task, sample.passage_title, part, str(sample.job.draft_id)))


@transaction.atomic
def correct(sample: Sample, to: TaskChoice, *, seen: str, reason: str, by: User) -> None:
    """A signed sample moves to the other task as it was signed, with any passage that it had."""
    sample = _locked(sample, seen)
    was, is_signed = name_of(sample), sample.sign_offs.exists()
    if is_signed:
        to = TaskChoice(to.task, sample.passage_title, sample.passage_text)
    if (to.task, to.passage_text) == (sample.task, sample.passage_text):
        raise InputError("That is the task that it has now.")
    to.give_to(sample)
    sample.save()
    if not is_signed:
        redrafting.redraft(sample)
    _record(sample, Action.TASK_CORRECTED, f"{was}, to {_described(sample)}", by, reason)


def hindrance_to_splitting(sample: Sample) -> str:
    if sample.sign_offs.exists():
        return (
            "A signed result never changes, so this sample cannot be split. "
            "Exclude it, add the recording again, and split that."
        )
    if not (sample.is_recording and sample.original and sample.job.draft_id):
        return "Only a recording that has been analysed, and is still kept, can be split."
    return ""


def split(
    sample: Sample, at_ms: int, first: TaskChoice, second: TaskChoice, *, seen: str, by: User
) -> Sample:
    """The sample keeps what is before `at_ms`. Returns the new one, which has the rest.

    Each has its own copy of the whole recording, so its times are the file's, and either can be
    moved or erased alone.
    """
    review = review_in_hand(sample)
    if (hindrance := hindrance_to_splitting(sample)) or review is None:
        raise InputError(hindrance)
    source = Draft.objects.get(pk=review.draft_id)
    rest = _rest_of(sample, at_ms, second, by)
    draft = redrafting.draft_like(source, rest)
    name = f"playback/{rest.pk}/0{PLAYBACK_SUFFIX}"
    with (
        source.playback.open("rb") as sound,
        sample.original.open("rb") as original,
        pending_files.storing(draft.playback, name, File(sound), owner=sample.session_id),
        storing(rest, File(original)),
    ):
        sample = _locked(sample, seen)
        review = review_in_hand(sample)
        if hindrance_to_splitting(sample) or review is None or review.draft_id != source.pk:
            raise InputError(CHANGED)
        _save_beside(rest, sample, draft, source)
        for each in sample.listenings.all():
            rest.listenings.create(by=each.by, spans=each.spans)
        if review.edit_count:
            redrafting.copy_review(review, draft)
        subject = f"{name_of(sample)}, at {clock(at_ms)}, into"
        sample.part_end_ms = at_ms
        first.give_to(sample)
        sample.save()
        redrafting.redraft(sample)
        _record(sample, Action.SPLIT, f"{subject} {_described(sample)} and {_described(rest)}", by)
    return rest


def _rest_of(sample: Sample, at_ms: int, choice: TaskChoice, by: User) -> Sample:
    fields = {each.attname: copy(getattr(sample, each.attname)) for each in Sample._meta.fields}
    rest = Sample(**fields | {"id": uuid4(), "original": "", "part_start_ms": at_ms})
    # What a family sent is known by having nobody who added it, and this part has no submission.
    rest.added_by = sample.added_by or by
    choice.give_to(rest)
    return rest


def _save_beside(rest: Sample, sample: Sample, draft: Draft, source: Draft) -> None:
    rest.session_id = sample.session_id
    rest.save()
    # A recording is kept for a time that runs from when it came, and its parts list in order.
    came = sample.created_at + timedelta(microseconds=rest.part_start_ms - sample.part_start_ms)
    Sample.objects.filter(pk=rest.pk).update(created_at=came)
    redrafting.save_in_place_of(draft, source)
    Job.objects.create(sample=rest, draft=draft, status=Status.DONE, queued_at=sample.job.queued_at)
    if video_job := copies.job_of(sample):
        copies.ask(rest, must_encode=video_job.must_encode)


def _locked(sample: Sample, seen: str) -> Sample:
    # The job first, as a worker that stores a draft takes them.
    job = Job.objects.select_for_update().get(sample=sample)
    editing.lock(sample)
    sample = Sample.objects.get(pk=sample.pk)
    if not job.has_ended:
        raise InputError(BUSY)
    if seen != state_of(sample):
        raise InputError(CHANGED)
    return sample


def _described(sample: Sample) -> str:
    return f"{sample.task} ({sample.passage_title})" if sample.passage_title else sample.task


def _record(sample: Sample, action: Action, subject: str, by: User, reason: str = "") -> None:
    Change.objects.create(
        patient=sample.session.patient,
        action=action,
        subject=subject,
        sample=sample,
        reason=reason,
        by=by,
    )
