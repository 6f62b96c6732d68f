"""The codes under which a CHAT export writes its speakers."""

from collections.abc import Iterable, Sequence

from ml.types import Speaker, Word

PATIENT_CODE = "PAR"
# Only these are kept from a transcript, since any other code may be somebody's name.
_ROLES = {
    "MOT": "Mother", "FAT": "Father", "INV": "Investigator", "EXA": "Investigator",
    "BRO": "Brother", "SIS": "Sister", "SIB": "Sibling", "TEA": "Teacher", "ADU": "Adult",
    "GRM": "Grandmother", "GRF": "Grandfather", "CLN": "Clinician", "SLP": "Clinician",
    "UNK": "Unidentified",
}  # fmt: skip


def kept_codes(codes: Iterable[str]) -> dict[str, str]:
    """For each of a transcript's other speakers, a code of their own that names nobody."""
    numbered = enumerate(dict.fromkeys(codes), 1)
    return {code: code if code in _ROLES else f"SP{number}" for number, code in numbered}


def codes_of(words: Sequence[Word]) -> list[str]:
    """The code of each word. A recording's other voices are UNK, UN2, UN3 and so on."""
    others = [word for word in words if word.speaker is Speaker.OTHER and not word.left_out]
    voices = sorted({word.voice for word in others if word.voice is not None})
    by_voice = {voice: f"UN{number}" for number, voice in enumerate(voices[1:], 2)}
    # A word that a clinician typed has no code, and takes that of its utterance.
    by_utterance = {word.utterance: word.speaker_code for word in others if word.speaker_code}
    return [
        PATIENT_CODE
        if word.speaker is Speaker.PATIENT
        else by_utterance.get(word.utterance) or by_voice.get(word.voice or 0, "UNK")
        for word in words
    ]


def role_of(code: str) -> str:
    return "Participant" if code == PATIENT_CODE else _ROLES.get(code, "Unidentified")
