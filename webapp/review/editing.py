"""Every write to a review's log. Each holds its sample's lock, so the log has one order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID, uuid4

from django.db import transaction

from ml.counting.voices import needs_confirming
from ml.editing.editor import Editor
from ml.editing.edits import Action, Edit, in_force
from ml.editing.resolve import Resolved
from ml.editing.transcript import EditedTranscript
from ml.listening.keys import edits_for, is_press
from ml.measures import Measures, measure, pack
from ml.types import InputError
from webapp.accounts.models import User
from webapp.analysis.models import Draft
from webapp.analysis.options import tagger_for
from webapp.recordings.models import Sample
from webapp.review import countersigning, transcripts
from webapp.review.models import LoggedEdit, Review, SignOff
from webapp.review.status import latest_sign_off

# Three hours of severe stuttering holds some 6,000 events, each worth an edit or two.
MAX_EDITS = 50_000


@dataclass(frozen=True, slots=True)
class Revision:
    """A review at one moment, with what it comes to."""

    review: Review
    transcript: EditedTranscript
    resolved: Resolved
    measures: Measures
    # Why each edit that was just turned away was, by its id.
    refused: dict[str, str] = field(default_factory=dict)


def lock(sample: Sample) -> None:
    Sample.everything.select_for_update(of=["self"]).values("pk").get(pk=sample.pk)


def shared_review(sample: Sample, draft_id: UUID) -> Review:
    """The team's review of a draft. It is not saved until it has an edit or a signature."""
    found = Review.objects.filter(draft_id=draft_id, rater=None).first()
    if found is None:
        draft = Draft.objects.only("sums", "voices_confirmed").get(pk=draft_id)
        found = Review(draft_id=draft_id, sums=draft.sums, voices_confirmed=draft.voices_confirmed)
    found.sample = sample
    return found


def revision_of(review: Review, transcript: EditedTranscript | None = None) -> Revision:
    transcript = transcript or transcripts.transcript_of(review)
    resolved = transcripts.resolved(review, transcript)
    rule = review.sample.session.patient.clinic.count_word_repetitions
    return Revision(
        review, transcript, resolved, measure(resolved.analysis, count_word_repetitions=rule)
    )


@transaction.atomic
def save_edits(review: Review, edits: Sequence[Edit], *, by: User) -> Revision:
    """Add each edit that the log lacks. One that is sent twice is applied once.

    A key press among them is logged as the edits that it means at that point.
    """
    review = _locked(review)
    editor = _editor_of(review)
    log, refused = editor.log, {}
    for edit in edits:
        if edit["id"] in editor.known:
            continue
        try:
            if review.finished_at:
                raise InputError("This rating is finished, and can no longer be changed.")
            if len(log) >= MAX_EDITS:
                raise InputError(f"This review has reached the limit of {MAX_EDITS:,} edits.")
            meant = [edit]
            if is_press(edit):
                transcript = editor.transcript
                meant = edits_for(edit, transcript, transcripts.resolved(review, transcript), log)
            for each in meant:
                editor.add(each)
        except InputError as error:
            refused[edit["id"]] = str(error)
    revision = revision_of(review, editor.transcript)
    revision.refused.update(refused)
    if len(log) > review.edit_count:
        _record(revision, log, by)
    return revision


def choose_patient(review: Review, voice: int, *also: int, by: User) -> None:
    edit = {"id": uuid4().hex, "action": Action.CHOOSE_PATIENT, "voice": voice, "also": list(also)}
    for reason in save_edits(review, [edit], by=by).refused.values():
        raise InputError(reason)


@transaction.atomic
def work_on(review: Review) -> Review:
    """Make this the sample's working review. The one that was keeps its edits."""
    review = _locked(review)
    Review.objects.filter(sample=review.sample, is_working=True).update(is_working=False)
    review.is_working = True
    review.has_changes = _has_changes(review, transcripts.log_of(review))
    review.save()
    return review


def unchanged_signature(review: Review) -> SignOff | None:
    """The latest signed version, if it is this review's and nothing has been edited since."""
    signed = None if review.has_changes or review.rater_id else latest_sign_off(review.sample)
    return signed if signed and signed.review_id == review.pk else None


def position_of(review: Review | None) -> str:
    """Changes with each edit to a sample's working review, and with each change of draft."""
    return f"{review.draft_id}:{review.edit_count}" if review else ""


@transaction.atomic
def discard_amendment(sample: Sample, *, seen: str, by: User) -> None:
    """Undo whatever was done since the latest signature. The log still holds all of it.

    `seen` is the working review's position when the person was asked.
    """
    lock(sample)
    working = Review.objects.filter(sample=sample, is_working=True, has_changes=True).first()
    if working and seen != position_of(working):
        raise InputError("The amendment has changed since you were asked, so it was not discarded.")
    if signed := latest_sign_off(sample):
        countersigning.drop(sample)
        review = work_on(signed.review)
        log = transcripts.log_of(review)
        now, then = in_force(log), in_force(log[: signed.edit_count])
        # Not through the editor, which would add to what was signed.
        log += (
            {"id": uuid4().hex, "action": Action.UNDO if id_ in now else Action.REDO, "edit": id_}
            for id_ in sorted(now ^ then)
        )
        if now != then:
            transcript = EditedTranscript(transcripts.base_of(review.draft_id), log)
            _record(revision_of(review, transcript), log, by)


def sum_up(revision: Revision) -> None:
    """Set what lists read of the review, without saving it."""
    revision.review.sums = pack(revision.measures)
    revision.review.voices_confirmed = not needs_confirming(revision.resolved.analysis)


def _editor_of(review: Review) -> Editor:
    tagger = tagger_for(review.sample.session.patient.clinic)
    return Editor(transcripts.start_of(review), transcripts.log_of(review), tagger)


def _locked(review: Review) -> Review:
    lock(review.sample)
    if review.rater_id is None:
        return shared_review(review.sample, review.draft_id)
    review.refresh_from_db(fields=["edit_count", "finished_at"])
    return review


def _record(revision: Revision, log: list[Edit], by: User) -> None:
    review = revision.review
    before, review.edit_count = review.edit_count, len(log)
    sum_up(revision)
    review.edited_by = by
    if review.rater_id is None:
        review.has_changes = _has_changes(review, log)
        review.is_working = review.is_working or _make_way(review.sample)
    review.save()
    LoggedEdit.objects.bulk_create(
        LoggedEdit(review=review, number=number, edit=edit, by=by)
        for number, edit in enumerate(log[before:], before + 1)
    )


def _make_way(sample: Sample) -> bool:
    """Retire a working review that holds no work. False if there is one that does."""
    working = Review.objects.filter(sample=sample, is_working=True)
    if latest_sign_off(sample) or working.filter(has_changes=True).exists():
        return False
    working.update(is_working=False)
    return True


def _has_changes(review: Review, log: list[Edit]) -> bool:
    signed = latest_sign_off(review.sample)
    if signed is None:
        return bool(in_force(log))
    return signed.review_id != review.pk or in_force(log) != in_force(log[: signed.edit_count])
