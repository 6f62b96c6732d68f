"""Whether a transcript's words are as they were said. A machine's has its stutters tidied away."""

from enum import Enum

from ml.formats.layouts import Layout
from ml.formats.spelling import is_filler
from ml.severity import NOT_VERBATIM
from ml.types import Analysis, Kind, Notice

TAKEN_AS_VERBATIM = Notice(
    "taken_as_verbatim",
    "The transcript repeats words, so it was taken as verbatim. If a program wrote it, it may "
    "still have dropped repeated sounds, prolongations and blocks, and the count may be low.",
)
WORDS_HEARD_AFRESH = Notice(
    "words_heard_afresh",
    "The transcript was taken as not verbatim, so the words were heard afresh in the recording.",
)
_REPEATS = {Kind.WORD_REPETITION, Kind.PHRASE_REPETITION}


class Shown(Enum):
    """The most telling disfluency in the patient's words, as the page puts it."""

    STUTTERS = "It shows stutters"
    REPEATS = "It shows repeated words, but no repeated or held sound"
    FILLERS = "It shows fillers, but no repetition or stutter"
    NOTHING = "It shows no disfluency"


def shown_in(analysis: Analysis) -> Shown:
    kinds = {event.kind for event in analysis.events}
    if kinds - _REPEATS - {Kind.INTERJECTION, Kind.REVISION}:
        return Shown.STUTTERS
    if kinds & _REPEATS:
        return Shown.REPEATS
    # "Well" and "you know" survive any tidying.
    fillers = (analysis.words[at].text.lower() for event in analysis.events for at in event.extra)
    return Shown.FILLERS if any(map(is_filler, fillers)) else Shown.NOTHING


def seems_verbatim(shown: Shown, layout: Layout) -> bool:
    """Programs that drop stutters often keep "um", so in their layouts that shows nothing."""
    if shown is Shown.FILLERS:
        return not layout.may_be_a_machines
    return shown is not Shown.NOTHING or not layout.may_be_tidied


def verbatim_warnings(analysis: Analysis, layout: Layout, answer: bool | None) -> list[Notice]:
    if answer is not None:
        return [] if answer else [NOT_VERBATIM]
    shown = shown_in(analysis)
    if not seems_verbatim(shown, layout):
        return [NOT_VERBATIM]
    return [TAKEN_AS_VERBATIM] if shown is Shown.REPEATS and layout.may_be_a_machines else []
