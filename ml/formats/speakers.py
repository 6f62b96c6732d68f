"""The names that a transcript gives its speakers, and which of them is the patient."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache

from ml.formats.limits import MAX_NAME_LENGTH
from ml.text.lexicon import is_known
from ml.types import InputError, Notice, Turn

_PATIENTS = re.compile(
    r"child|chi|patient|pt|client|interviewee|par|participant|student|pws|cws|kid|boy|girl"
)
_FAMILY = re.compile(r"parent|mother|mum|mom|mummy|mommy|father|dad|daddy")
_OTHERS = re.compile(
    r"clinician|clin|therapist|slp|slt|examiner|exa|interviewer|investigator|inv|teacher|doctor"
    rf"|dr|mot|fat|adult|researcher|assessor|pathologist|{_FAMILY.pattern}"
)
# "Chi Nguyen" is not CHAT's CHI.
_CODE_IN_NAME = re.compile(r"\b(?:Chi|Par|Mot|Fat) (?=[A-Z])|(?<=[a-z] )(?:Chi|Par|Mot|Fat)\b")
# Unlike "Mum" or "boy", these hardly ever open a sentence.
_FORMAL = re.compile(
    r"child|patient|client|participant|clinician|therapist|slp|slt|examiner|interviewer"
    r"|interviewee|investigator|researcher|assessor|parent"
)
_NUMBERED = re.compile(r"(?:unknown |unidentified )?(?:speaker|spk)[ _]?(?:\d{1,3}|[a-z])?|s\d\d?")
_BRACKETED = re.compile(r" ?\(([^()]{0,40})\)")
# Lines that describe the sample, and are no one's speech.
_HEADINGS = re.compile(
    r"(?:(?:patient|client|child|session|sample)(?:'s)? )?(?:name|date|id|age|dob|date of birth)"
    r"|notes?|comments?|task|title|transcript|transcriber|setting|location|duration|sample|session"
    r"|attendees|participants|speakers|summary keywords|keywords|audio file|file|recorded|recording"
    r"|time|language|context|total(?: \w+){1,3}|(?:stuttered )?syllables|severity|summary"
    r"|% ?ss|%? ?syllables stuttered|percent(?:age)? .+|stutters|speech rate|date of .+"
    r"|topic|diagnosis|gender|sex|impressions?|observations?|transcribed by"
)
_MOST_LISTED = 12
_LEAST_ALIKE = 0.8


def listed(speakers: Sequence[str]) -> str:
    return ", ".join(speakers[:_MOST_LISTED]) + (", …" if len(speakers) > _MOST_LISTED else "")


def chosen_speaker(choice: str, speakers: Sequence[str]) -> str:
    """The choice may lack what a name has in brackets, or have it where the name does not."""
    for form in (str.casefold, lambda name: bare_name(name).casefold()):
        found = [speaker for speaker in speakers if form(speaker) == form(choice)]
        if len(found) == 1:
            return found[0]
    known = f"The speakers are {listed(speakers)}." if speakers else "No speaker is named."
    raise InputError(f"The transcript has no speaker “{choice}”. {known}")


def bare_name(name: str) -> str:
    return _BRACKETED.sub("", name).strip() or name


def spellings_of(names: Sequence[str]) -> dict[str, str]:
    """One for each speaker. After a name "(whispers)" is dropped, and "(2)" or "(Mum)" kept."""

    def kept(name: str) -> str:
        return _BRACKETED.sub(lambda m: m[0] if m[1].isdigit() or has_role(m[1]) else "", name)

    written = {name: (" ".join(kept(name).split()) or name)[:MAX_NAME_LENGTH] for name in names}
    with_role = defaultdict(set)
    for name in written.values():
        if name != bare_name(name) and not name[-2].isdigit():
            with_role[bare_name(name).casefold()].add(name)
    first = {bare: each.pop() for bare, each in with_role.items() if len(each) == 1}
    uses = Counter(names)
    roles = {own.lower(): own for own in written.values() if _FORMAL.fullmatch(own.lower())}
    for name, own in written.items():  # "Chlid", once, is a slip for "Child"
        if (
            roles
            and uses[name] == 1
            and own.isalpha()
            and not (has_role(own) or is_known(own.lower()))
        ):
            meant = get_close_matches(own.lower(), roles, 1, _LEAST_ALIKE)
            written[name] = roles[meant[0]] if meant else own
    return {name: first.setdefault(own.casefold(), own) for name, own in written.items()}


def find_patient(
    turns: Sequence[Turn], choice: str | None, *, by_device: bool
) -> tuple[str | None, Notice | None]:
    """The patient's name, or None if theirs are the lines with no name. A guess has a warning.

    Where names are `by_device`, as in a call, a child may go by a parent's.
    """
    talk: Counter[str] = Counter()
    for turn in turns:
        if turn.speaker:
            talk[turn.speaker] += len(turn.text.split())
    if choice and talk:
        return chosen_speaker(choice.strip(": "), list(talk)), None
    initials = {name.upper(): name for name in talk}
    if (
        {"C", "E"} <= initials.keys() <= {"C", "E", "M", "F"}
    ):  # the convention of SALT: child and examiner
        return initials["C"], None
    # A student may be the one who treats.
    likely = [name for name in talk if _has_role(name, _PATIENTS) and "student" not in name.lower()]
    helpers = set(filter(is_helper, talk))
    if by_device and all(_FAMILY.search(name.lower()) for name in helpers):
        helpers = set()
    likely = likely or [name for name in talk if name not in helpers]
    if len(likely) == 1:
        return likely[0], None
    if not likely and (not talk or any(not turn.is_labelled for turn in turns)):
        return None, None
    guess = max(likely or talk, key=talk.__getitem__)
    message = (
        f"The speaker who talks most was taken as the patient: “{guess}”, of "
        f"{listed([f'“{name}”' for name in talk])}."
    )
    return guess, Notice("patient_guessed", message)


def is_helper(name: str) -> bool:
    """Whether it is the role of someone who talks with a patient, such as “Mother”."""
    return _has_role(name, _OTHERS)


@lru_cache(maxsize=1000)
def has_role(name: str) -> bool:
    """Whether it is a role and little else, such as “Mum”, “Child 2” or “Speech therapist”."""
    words = re.findall(r"[a-z]+", name.lower())
    is_role = _has_role(name, _PATIENTS) or _has_role(name, _OTHERS)
    return is_role and (len(words) == 1 or (len(words) == 2 and is_formal_role(words[1])))


def is_formal_role(name: str) -> bool:
    return _FORMAL.fullmatch(bare_name(name).lower()) is not None or is_numbered_speaker(name)


def is_numbered_speaker(name: str) -> bool:
    """As a program names the voices that it tells apart."""
    return _NUMBERED.fullmatch(name.lower()) is not None


def is_heading(name: str) -> bool:
    return _HEADINGS.fullmatch(name.lower()) is not None


def _has_role(name: str, roles: re.Pattern[str]) -> bool:
    words = re.findall(r"[a-z]+", _CODE_IN_NAME.sub("", name).lower())
    is_other = any(map(_OTHERS.fullmatch, words))
    if roles is _OTHERS:
        return is_other
    return not is_other and any(map(roles.fullmatch, [*words[:1], *words[-1:]]))
