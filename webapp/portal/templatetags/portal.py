from django import template

from ml.audio.suffixes import RECORDING_SUFFIXES

register = template.Library()


@register.simple_tag
def recording_types() -> str:
    """For a file picker, which would grey out an MTS or an AMR that its system has no type for."""
    return ",".join(["video/*", "audio/*", *sorted(RECORDING_SUFFIXES)])
