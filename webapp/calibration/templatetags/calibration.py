from django import template

from webapp.accounts.models import User
from webapp.calibration import access, sample_set
from webapp.recordings.models import Sample

register = template.Library()


@register.simple_tag
def calibration_of(sample: Sample, user: User) -> dict[str, object]:
    """Empty for a member who does not choose the set."""
    if not access.may_choose(user) or sample.session.patient.is_demo or not sample.is_recording:
        return {}
    entry = sample_set.in_set(user.clinic_id).filter(sample=sample).first()
    return {"entry": entry, "hindrance": "" if entry else sample_set.hindrance(sample)}
