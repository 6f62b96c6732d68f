from django import template

from ml.report import grade_content
from webapp.learners import access, results, stages
from webapp.learners.models import Sitting

register = template.Library()
register.filter("assesses", access.is_on)
register.filter(stages.stage_of)
register.filter(grade_content.advice)
register.filter(grade_content.bands_within)
register.simple_tag(grade_content.bands, name="cefr_bands")


@register.filter
def on_scale(level: float, shift: float = 0) -> str:
    return f"{100 * grade_content.along_scale(level + shift):.2f}%"


@register.filter
def middle(band: grade_content.Band) -> float:
    return (band.lowest + band.highest) / 2


@register.simple_tag
def levels() -> range:
    return grade_content.LEVELS


@register.filter
def reasons(sitting: Sitting) -> list[str]:
    """Of a sitting that came through `results.with_gaps`."""
    return results.reasons(sitting.grade, vars(sitting)["has_gaps"])
