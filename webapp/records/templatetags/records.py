from django import template
from django.db.models import QuerySet

from ml.types import Analysis, Speaker
from webapp.accounts.models import User
from webapp.patients.access import visible_to
from webapp.recordings.models import Sample
from webapp.recordings.services import copies_of
from webapp.records.models import Action, Change
from webapp.review.result import result_of

register = template.Library()
register.simple_tag(result_of)


@register.simple_tag
def other_uploads(sample: Sample, viewer: User) -> QuerySet[Sample]:
    return copies_of(sample).filter(visible_to(viewer, "session__patient"))


@register.filter
def names_speakers(sample: Sample, analysis: Analysis) -> bool:
    """Whether its words came in a transcript that has someone else's too."""
    is_written = bool(sample.transcript or not sample.is_recording)
    others = (word for word in analysis.words if word.speaker is Speaker.OTHER)
    return is_written and bool(sample.original) and any(not word.left_out for word in others)


@register.filter
def has_voices(analysis: Analysis) -> bool:
    return any(word.voice for word in analysis.words)


@register.simple_tag
def latest_move(sample: Sample) -> Change | None:
    return sample.changes.filter(action__in=[Action.MOVED_IN, Action.REFILED]).first()
