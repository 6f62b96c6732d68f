from django import template
from django.db.models import QuerySet

from webapp.live import tapping
from webapp.live.models import LiveRecording
from webapp.patients.models import Patient
from webapp.review.editing import position_of
from webapp.review.listening import heard_by
from webapp.review.result import SampleResult
from webapp.review.status import working_review

register = template.Library()


@register.filter
def unfinished_recordings(patient: Patient) -> QuerySet[LiveRecording]:
    return patient.live_recordings.exclude(received=0).select_related("clinician")


@register.inclusion_tag("live/parts/taps.html")
def taps_and_draft(result: SampleResult) -> dict[str, object]:
    """Until it is signed, when the differences have been settled."""
    recording = None if result.is_signed else tapping.tapped_recording(result.sample)
    review = recording and working_review(result.sample)
    if not (recording and review):
        return {}
    return {
        "sample": result.sample,
        "recording": recording,
        "review": review,
        "position": position_of(review),
        "comparison": tapping.comparison_of(review),
        "is_heard": bool(heard_by(result.sample, recording.clinician)),
        "can_play": bool(result.draft.playback),
    }
