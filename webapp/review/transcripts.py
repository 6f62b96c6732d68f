"""A review's log, read from the database and played over its draft."""

from dataclasses import replace
from functools import lru_cache
from uuid import UUID

from ml.editing.edits import Edit
from ml.editing.resolve import Resolved, SignedEvents, resolve, tidied
from ml.editing.signed import changed_events
from ml.editing.transcript import Base, EditedTranscript
from ml.editing.unmarked import unmarked
from ml.measures import measure
from ml.reading.miscues import find_miscues
from ml.severity import SHORT_SAMPLE, size_warning
from ml.types import Analysis
from webapp.analysis.models import Draft
from webapp.review.models import Review, SignOff

# A draft never changes, and reading an hour's takes longer than an edit may. This many cover a
# team at work, at about 5 MB an hour of speech.
_DRAFTS_KEPT = 16


@lru_cache(maxsize=_DRAFTS_KEPT)
def base_of(draft_id: UUID) -> Base:
    return Base(Draft.objects.only("document").get(pk=draft_id).analysis)


def start_of(review: Review) -> Base:
    """What its log is played over."""
    if review.is_unmarked:
        return _unmarked_base(review.draft_id, tuple(review.shown_words or ()))
    return base_of(review.draft_id)


@lru_cache(maxsize=_DRAFTS_KEPT)
def _unmarked_base(draft_id: UUID, shown: tuple[int, ...]) -> Base:
    return Base(unmarked(base_of(draft_id).analysis, shown))


def log_of(review: Review, edit_count: int | None = None) -> list[Edit]:
    """The log as far as `edit_count`, or as far as it went when the review's row was read."""
    last = review.edit_count if edit_count is None else edit_count
    return (
        list(review.edits.filter(number__lte=last).values_list("edit", flat=True)) if last else []
    )


def transcript_of(review: Review, edit_count: int | None = None) -> EditedTranscript:
    return EditedTranscript(start_of(review), log_of(review, edit_count))


def resolved(review: Review, transcript: EditedTranscript) -> Resolved:
    """What the transcript stands for. An amendment starts from the events that were signed."""
    signed = review.sign_offs.values_list("pk", flat=True).first() if review.edit_count else None
    return resolve(transcript, _signed_events(signed) if signed else None)


@lru_cache(maxsize=_DRAFTS_KEPT)
def _signed_events(sign_off_id: UUID) -> SignedEvents:
    signed = SignOff.objects.get(pk=sign_off_id)
    return changed_events(transcript_of(signed.review, signed.edit_count), signed.counted.analysis)


def analysis_of(review: Review) -> Analysis:
    """The review as a whole analysis, with all that depends on its words brought up to date."""
    analysis = tidied(resolved(review, transcript_of(review)).analysis)
    warnings = [warning for warning in analysis.warnings if warning.code != SHORT_SAMPLE]
    if analysis.words and (short := size_warning(measure(analysis))):
        warnings.append(short)
    analysis = replace(analysis, warnings=tuple(warnings))
    if (passage := review.sample.passage_text) and analysis.words:
        return replace(analysis, miscues=find_miscues(analysis.words, analysis.events, passage))
    return analysis
