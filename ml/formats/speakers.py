"""Who says what in a typed transcript, and which of them is the patient."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ml.types import InputError, Notice

_PATIENTS = re.compile(r"child|chi|patient|pt|client|par|participant|student|pws|cws|kid|boy|girl")
_OTHERS = re.compile(
    r"clinician|clin|therapist|slp|slt|examiner|exa|interviewer|investigator|inv|teacher|doctor"
    r"|dr|parent|mother|mot|mum|mom|mummy|mommy|father|fat|dad|daddy|adult|researcher|assessor"
)
# Lines that describe the sample, and are no one's speech.
_HEADINGS = re.compile(
    r"(?:(?:patient|client|child|session|sample)(?:'s)? )?(?:name|date|id|age|dob|date of birth)"
    r"|notes?|comments?|task|title|transcript|transcriber|setting|location|duration|sample|session"
)
_NAME = r"[^\W\d_][\w.'-]{0,24}(?: [\w.'-]{1,24}){0,2}"
_PREFIX = re.compile(
    rf"[-*•> ]{{0,4}}({_NAME})(?: ?[(\[][^()\[\]]{{0,40}}[)\]])?\*{{0,2}} ?:\*{{0,2}}(?![a-z:])"
    rf"|\[({_PATIENTS.pattern}|{_OTHERS.pattern}|speaker ?\w\w?)\]:?"
    rf"|({_PATIENTS.pattern}|{_OTHERS.pattern})(?::| [-–—] |\t)",
    re.IGNORECASE,
)
_TURN_INSIDE_LINE = re.compile(
    rf"(?<=[.?!]) (?=(?:{_PATIENTS.pattern}|{_OTHERS.pattern}):)", re.IGNORECASE
)
# "He said: go" opens with a clause, and "Speaker 2:" or "Ann Lee:" with a name.
_NOT_A_NAME = re.compile(
    r"^(?:i|he|she|it|we|they|you|and|but|so|then) |\b(?:said|says|is|are|was)$"
)
_MOST_LISTED = 12


@dataclass(frozen=True, slots=True)
class Line:
    # None until someone is named.
    speaker: str | None
    text: str
    opens_turn: bool


def listed(speakers: Sequence[str]) -> str:
    return ", ".join(speakers[:_MOST_LISTED]) + (", …" if len(speakers) > _MOST_LISTED else "")


def chosen_speaker(choice: str, speakers: Sequence[str]) -> str:
    for speaker in speakers:
        if speaker.casefold() == choice.casefold():
            return speaker
    known = f"The speakers are {listed(speakers)}." if speakers else "No speaker is named."
    raise InputError(f"The transcript has no speaker “{choice}”. {known}")


def attribute(lines: Sequence[str]) -> list[Line]:
    """Each line without its prefix, such as "Clinician:", and with the speaker last named."""
    parts = [part for line in lines for part in _TURN_INSIDE_LINE.split(line)]
    named = [(*_split_prefix(part), part) for part in parts]
    named = [each for each in named if not (each[0] and _HEADINGS.fullmatch(each[0].lower()))]
    names = [name for name, _, _ in named if name]
    opens_with_name = next((bool(name) for name, _, whole in named if whole), False)
    has_role = any(_has_role(name, _PATIENTS) or _has_role(name, _OTHERS) for name in names)
    if not (has_role or opens_with_name or len(names) > 1):
        return [Line(None, whole, False) for _, _, whole in named]

    spellings: dict[str, str] = {}
    speaker = None
    attributed = []
    for name, text, _ in named:
        speaker = spellings.setdefault(name.casefold(), name) if name else speaker
        attributed.append(Line(speaker, text, name is not None))
    return attributed


def find_patient(lines: Sequence[Line], choice: str | None) -> tuple[str | None, Notice | None]:
    """The patient's name, or None if theirs are the lines with no name. A guess has a warning."""
    talk: Counter[str] = Counter()
    for line in lines:
        if line.speaker:
            talk[line.speaker] += len(line.text.split())
    if choice and talk:
        return chosen_speaker(choice.strip(": "), list(talk)), None
    initials = {name.upper(): name for name in talk}
    if initials.keys() == {"C", "E"}:  # the convention of SALT: child and examiner
        return initials["C"], None
    likely = [name for name in talk if _has_role(name, _PATIENTS)] or [
        name for name in talk if not _has_role(name, _OTHERS)
    ]
    if len(likely) == 1:
        return likely[0], None
    if not likely and (not talk or any(line.text and not line.opens_turn for line in lines)):
        return None, None
    guess = max(likely or talk, key=talk.__getitem__)
    message = (
        f"{guess} talks most and was taken as the patient. The speakers: {listed(list(talk))}."
    )
    return guess, Notice("patient_guessed", message)


def is_helper(name: str) -> bool:
    """Whether it is the role of someone who talks with a patient, such as “Mother”."""
    return _has_role(name, _OTHERS)


def _has_role(name: str, roles: re.Pattern[str]) -> bool:
    words = re.findall(r"[a-z]+", name.lower())
    return (
        bool(words)
        and any(roles.fullmatch(word) for word in (words[0], words[-1]))
        and (roles is _OTHERS or not any(_OTHERS.fullmatch(word) for word in words))
    )


def _split_prefix(line: str) -> tuple[str | None, str]:
    prefix = _PREFIX.match(line)
    name = prefix and (prefix[1] or prefix[2] or prefix[3])
    if not prefix or not name or _NOT_A_NAME.search(name.lower()):
        return None, line
    rest = line[prefix.end() :]
    if name[-1].isdigit() and rest[:1].isdigit():  # "at 3:30"
        return None, line
    return name, rest.strip()
