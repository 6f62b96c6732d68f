"""What the upload page shows of a transcript before it is counted."""

from dataclasses import dataclass, replace
from itertools import accumulate

from ml.formats.layouts import Layout
from ml.formats.named_speakers import NamedSpeaker, speaker_called, speakers_in, without_bullets
from ml.formats.transcript import Transcript
from ml.tagging.transcripts import analyse_transcript
from ml.tagging.verbatim import Shown, seems_verbatim, shown_in
from ml.types import InputError
from webapp.accounts.models import Clinic
from webapp.analysis.options import tagger_for
from webapp.core.formatting import clock
from webapp.patients.models import Patient

MOST_SHOWN = 200
# A verbatim transcript shows some disfluency long before this.
CHARACTERS_SEARCHED = 15_000


@dataclass(frozen=True, slots=True)
class ShownTurn:
    speaker: str
    time: str
    text: str
    is_counted: bool


@dataclass(frozen=True, slots=True)
class Preview:
    layout: str
    speakers: list[NamedSpeaker]
    # None where the lines with no name are the patient's, or where nobody can be guessed.
    patient: str | None
    is_guess: bool
    turns: list[ShownTurn]
    more_turns: int
    left_out: tuple[str, ...]
    # What disfluency it shows. Empty where there is no call to ask whether it is verbatim.
    shown: str
    seems_verbatim: bool
    is_verbatim: bool
    # Whether Analyse waits until this has been on the screen.
    needs_a_look: bool


def preview_of(
    transcript: Transcript, patient: Patient, choice: str, verbatim: bool | None
) -> Preview:
    dialogue, layout = transcript.dialogue, transcript.dialogue.layout
    try:
        name, guess = transcript.patient(choice or speaker_called(patient.name, transcript))
        is_guess = guess is not None
    except InputError:
        if len(dialogue.speakers) < 2:
            raise
        name, is_guess = None, True
    shown = None if layout is Layout.CHAT else disfluency_shown(transcript, name, patient.clinic)
    seems = shown is None or seems_verbatim(shown, layout)
    asks = layout.may_be_tidied or shown in (Shown.NOTHING, Shown.FILLERS)
    return Preview(
        layout=layout.value,
        speakers=speakers_in(transcript),
        patient=name,
        is_guess=is_guess,
        turns=[
            ShownTurn(
                turn.speaker or "",
                "" if turn.start_ms is None else clock(turn.start_ms),
                without_bullets(turn.text),
                turn.is_by(name),
            )
            for turn in dialogue.turns[:MOST_SHOWN]
        ],
        more_turns=max(0, len(dialogue.turns) - MOST_SHOWN),
        left_out=dialogue.left_out[:MOST_SHOWN],
        shown=shown.value if shown and asks else "",
        seems_verbatim=seems,
        is_verbatim=seems if verbatim is None else verbatim,
        needs_a_look=layout.may_be_tidied or is_guess,
    )


def disfluency_shown(transcript: Transcript, choice: str | None, clinic: Clinic) -> Shown:
    """In the patient's first turns, so that a long transcript does not hold up the page."""
    name, _ = transcript.patient(choice or None)
    own = [turn for turn in transcript.dialogue.turns if turn.is_by(name)]
    before = accumulate((len(turn.text) for turn in own), initial=0)
    first = tuple(
        replace(turn, text=turn.text[:CHARACTERS_SEARCHED])
        for turn, length in zip(own, before, strict=False)
        if length < CHARACTERS_SEARCHED
    )
    if not any(character.isalpha() for turn in first for character in turn.text):
        return Shown.NOTHING
    excerpt = replace(transcript, dialogue=replace(transcript.dialogue, turns=first))
    return shown_in(analyse_transcript(excerpt, tagger_for(clinic), name))
