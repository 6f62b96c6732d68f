from django import template
from django.db.models import QuerySet

from webapp.recordings.models import Sample
from webapp.recordings.services import uploads_of
from webapp.records.models import Action, Change
from webapp.review.result import result_of

register = template.Library()
register.simple_tag(result_of)


@register.simple_tag
def other_uploads(sample: Sample) -> QuerySet[Sample]:
    same = uploads_of(sample.sha256, sample.session.patient.clinic).exclude(pk=sample.pk)
    return same if sample.original_name else same.none()


@register.simple_tag
def latest_move(sample: Sample) -> Change | None:
    return sample.changes.filter(action__in=[Action.MOVED_IN, Action.REFILED]).first()
