"""The taps of a recording made in the room, as edits to its draft."""

from collections.abc import Callable

from django.db import transaction

from ml.audio.container import MAX_SECONDS
from ml.listening import taps
from ml.listening.presses import Press
from ml.listening.taps import TapComparison
from ml.types import InputError, Span
from webapp.accounts.models import User
from webapp.analysis.models import Draft
from webapp.core.terms import worded_lazy
from webapp.live.models import LiveRecording
from webapp.recordings.models import Sample
from webapp.review import editing, listening, transcripts
from webapp.review.models import Review
from webapp.review.status import working_review

CHANGED = "The count changed while that page was open, so nothing was done. It now stands as below."
UNCONFIRMED = worded_lazy("Confirm which voice is the patient’s first.")


def tapped_recording(sample: Sample) -> LiveRecording | None:
    recording = LiveRecording.objects.filter(sample=sample).first()
    return recording if recording and recording.taps else None


def place_taps(draft: Draft) -> Callable[[], None]:
    """Finds each tap's word, which is slow. What it returns logs the edits, and is quick."""
    recording = tapped_recording(draft.sample)
    if recording is None:
        return lambda: None
    # A recording that has been split into tasks keeps all its taps.
    part = Span(draft.sample.part_start_ms, draft.sample.part_end_ms or MAX_SECONDS * 1000)
    presses = (Press(*tap) for tap in sorted(recording.taps))
    own = [each for each in presses if part.start_ms <= each.heard.end_ms <= part.end_ms]
    edits = taps.edits_for_taps(draft.analysis, own)

    def save() -> None:
        review = editing.shared_review(draft.sample, draft.pk)
        editing.save_edits(review, edits, by=recording.clinician)

    return save


def comparison_of(review: Review) -> TapComparison:
    revision = editing.revision_of(review)
    return taps.compare(revision.transcript, revision.resolved, transcripts.log_of(review))


@transaction.atomic
def count_only_taps(sample: Sample, *, seen: str, by: User) -> None:
    """`seen` is the working review's position when the person was shown the differences.

    Only now is whoever tapped taken to have heard it all. Before, a mark that they did not tap
    would pass at sign-off as one that they had heard and left.
    """
    editing.lock(sample)
    review = working_review(sample)
    if review is None or seen != editing.position_of(review):
        raise InputError(CHANGED)
    if not review.voices_confirmed:
        raise InputError(UNCONFIRMED)
    transcript = transcripts.transcript_of(review)
    edits = taps.edits_to_follow_taps(comparison_of(review), transcript.patient)
    editing.save_edits(review, edits, by=by)
    whole = Span(0, transcript.base.analysis.duration_ms or 0)
    listening.record(sample, sample.live_recording.clinician, [whole])
