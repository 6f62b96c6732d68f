"""Drafts made again from those that a sample has, once its task or its part has been corrected.

The words keep their places, so every log of edits goes with them. No model runs.
"""

from dataclasses import replace
from typing import Any

from ml.counting.voices import ONE_VOICE
from ml.reading.miscues import find_miscues
from webapp.analysis import drafts
from webapp.analysis.models import Draft, Job
from webapp.recordings.models import Sample
from webapp.review import editing
from webapp.review.models import LoggedEdit, Review


def redraft(sample: Sample) -> None:
    """For a sample that is locked, and has never been signed.

    A draft never changes, so a new one takes the place of each. A desk or a sign-off page that is
    still open on the old one can then save nothing.
    """
    for old in sample.drafts.all():
        new = draft_like(old, sample, playback=old.playback.name)
        if new.document != old.document:
            save_in_place_of(new, old)
            Job.objects.filter(draft=old).update(draft=new)
            for review in old.reviews.all():
                _sum_up(review, new)
            old.delete()


def draft_like(old: Draft, sample: Sample, **more: Any) -> Draft:
    """Unsaved."""
    warnings = tuple(each for each in old.analysis.warnings if each.code != ONE_VOICE.code)
    analysis = drafts.for_sample(sample, replace(old.analysis, warnings=warnings, miscues=()))
    if sample.passage_text and analysis.words:
        miscues = find_miscues(analysis.words, analysis.events, sample.passage_text)
        analysis = replace(analysis, miscues=miscues)
    fields = drafts.fields_of(sample, analysis)
    return Draft(sample=sample, peaks=old.peaks, video_type=old.video_type, **fields, **more)


def save_in_place_of(new: Draft, old: Draft) -> None:
    """With the date on which the models ran."""
    new.save()
    Draft.objects.filter(pk=new.pk).update(created_at=old.created_at)


def copy_review(review: Review, to: Draft) -> None:
    kept = ("is_working", "edit_count", "edited_by_id", "has_changes", "sums", "voices_confirmed")
    copy = Review.objects.create(
        sample=to.sample, draft=to, **{name: getattr(review, name) for name in kept}
    )
    LoggedEdit.objects.bulk_create(
        LoggedEdit(review=copy, number=row.number, edit=row.edit, by_id=row.by_id)
        for row in review.edits.all()
    )
    _sum_up(copy, to)


def _sum_up(review: Review, draft: Draft) -> None:
    review.draft = draft
    editing.sum_up(editing.revision_of(review))
    review.save()
