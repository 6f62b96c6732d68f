"""What a heading says. One with any word that is not known here is not taken for a name."""

import re

from ml.formats.csv_rows import words_of
from webapp.imports.meanings import Meaning

_PATIENT = r"(?:patient|client|child|student|pupil|learner|pt|service user|young person)s?"
_CHILD = r"sons?|daughters?|kids?|baby|minors?|cyp|depend[ae]nts?|participants?|referred"
_RELATIONS = {
    "mother": r"(?:mother|mum|mom)s?(?! tongue)",
    "father": r"(?:father|dad)s?",
    "parent": r"parents?",
    "guardian": r"guardians?",
    "carer": r"(?:carer|care ?giver)s?",
    "teacher": r"teachers?",
    "next of kin": r"next of kin|nok",
    "emergency contact": r"emergency",
}
_CONTACT = "|".join([*_RELATIONS.values(), "contacts?"])
_FILLER = (
    r"the|of|full|legal|official|details|information|info|required|optional|dd|mm|y+|[dmy]{6,8}"
)
_NUMBER = r"(?:number|num|no|nr|id|identifier|ref|reference|code)"
_GIVEN, _FAMILY = r"(?:first|given|fore|christian|f) ?names?", r"(?:last|family|sur|l) ?names?"
_CLINICIAN = (
    r"(?:(?:assigned|named|treating|lead|primary|responsible|allocated) )?"
    r"(?:clinician|(?:speech (?:and )?(?:language )?)?(?:therapist|pathologist)|slt|slp|salt)"
)
# Each is matched against all that is left of a heading without the patient's word and fillers.
_PLAIN = {
    Meaning.NAME: rf"(?:full)?names?|(?:{_GIVEN}|first) (?:and )?{_FAMILY}"
    rf"|(?:{_FAMILY}|last) (?:and )?{_GIVEN}|name (?:last first|first last|{_FAMILY} {_GIVEN})",
    Meaning.GIVEN: rf"{_GIVEN}|first|name (?:first|given)",
    Meaning.MIDDLE: r"middle(?: ?names?)?",
    Meaning.FAMILY: rf"{_FAMILY}|last|name (?:last|family)",
    Meaning.BIRTH_DATE: r"(?:dob|d o b|date ?(?:of)?birth|birth ?date|birthday|born)(?: dob)?",
    Meaning.RECORD_NUMBER: rf"(?:(?:medical )?record|chart|file|nhs|chi|case|hospital|clinic)? ?"
    rf"{_NUMBER}|mrn|urn|upn|record",
    Meaning.CLINICIAN: rf"{_CLINICIAN}(?: name| email)?|name {_CLINICIAN}|assigned to|seen by",
    Meaning.STATUS: r"(?:(?:current|care|case|caseload|therapy) )?status",
    Meaning.STATUS_SINCE: r"status (?:since|date)",
    Meaning.WAITING_SINCE: r"waiting since|referr(?:al|ed)(?: date| on| received)|date referr\w+",
    Meaning.PRIORITY: r"(?:waiting (?:list )?)?priority|urgency",
    Meaning.PROGRAMME: r"(?:(?:therapy|treatment) )?program(?:me)?",
    Meaning.DUE_ON: r"(?:(?:next|review|date) )?due(?: date| on)?"
    r"|next (?:review|appointment|appt|visit|session)(?: date| due)?",
    Meaning.SCORE_DATE: r"date|(?:assessment|score|test|sample) date|assessed(?: on)?"
    r"|date (?:assessment|assessed|score|scored|test|tested|sample)",
}
_OF_CONTACT = {
    Meaning.CONTACT_EMAIL: r"e ?mail(?: address)?",
    Meaning.CONTACT_PHONE: r"(?:(?:home|work|day|daytime|mobile|cell) ?)?"
    r"(?:phone|telephone|tel|mobile|mob|cell|landline)(?: number| no| home| work)?",
    Meaning.CONTACT_RELATION: r"relation(?:ship)?(?: to)?",
}
_LANGUAGE = re.compile(
    r"\b(?:\w*languages?|langs?|l [1-4]|tongue|speaks|spoken|(?:bi|multi)lingual|eal|esl|ell)\b"
    r"|\b(?:lote|monolingual|only english|english only)\b"
)
_BESIDES_ENGLISH = re.compile(
    r"\b(?:other|additional|second|2 ?nd|foreign|learner|besides|not?n?)\b"
)
_NOT_SPOKEN = re.compile(
    r"\b(?:delay\w*|disorders?|difficult\w+|concerns?|scores?|skills?|goals?|therap\w+|speech"
    r"|patholog\w+|assess\w+|receptive|expressive|level|samples?|notes?|date|impairment)\b"
)
_PERCENT_SS = re.compile(r"% ?ss\b|\bss %|\b(?:percent|pct) ss\b|\bpss\b|syllables stuttered")


def meaning_of(heading: str) -> Meaning:
    words = words_of(heading)
    rest = _without(f"{_PATIENT}|{_FILLER}", words)
    # "Language spoken with mother" is the patient's.
    if is_about_contact(heading) and not (is_about_language(heading) and " with " in words):
        return _contacts_detail(_without(rf"{_CONTACT}|or|and|primary|main|second|\d", rest), words)
    if names_patient(heading) and not rest:
        return Meaning.NAME
    # As headings are often run together: "patientname".
    rest = re.sub(rf"^{_PATIENT}(?=\w\w)", "", rest)
    if is_about_language(heading):
        return Meaning.LANGUAGES
    if _PERCENT_SS.search(words):
        return Meaning.SCORE_DATE if is_date(heading) else Meaning.SCORE
    return _first(_PLAIN, rest) or _first(_OF_CONTACT, _without(r"\d", rest))


def names_patient(heading: str) -> bool:
    return bool(re.search(rf"\b{_PATIENT}", words_of(heading)))


def may_name_child(heading: str) -> bool:
    """Such as "Son/daughter", beside which a bare "Name" may be a parent's."""
    words = words_of(heading)
    rest = _without(f"{_PATIENT}|{_CHILD}|{_FILLER}|your|or|and|first|last", words)
    is_childs = names_patient(heading) or re.search(rf"\b(?:{_CHILD})\b", words)
    return bool(is_childs) and ("name" in words or not rest) and not is_about_contact(heading)


def is_first_name(heading: str) -> bool:
    return bool(re.search(rf"\b(?:{_GIVEN})\b", words_of(heading)))


def is_about_language(heading: str) -> bool:
    words = words_of(heading)
    return bool(_LANGUAGE.search(words)) and not _NOT_SPOKEN.search(words)


def asks_if_english(heading: str) -> bool:
    """Under "English first language?" it is a "no" that tells of another language."""
    words = words_of(heading)
    return "monolingual" in words or ("english" in words and not _BESIDES_ENGLISH.search(words))


def is_about_contact(heading: str) -> bool:
    return bool(re.search(rf"\b(?:{_CONTACT})\b", words_of(heading)))


def is_group(heading: str) -> bool:
    """Such as "Parent's details", written above several headings."""
    words = words_of(heading)
    return bool(words) and not _without(rf"{_PATIENT}|{_CONTACT}|{_FILLER}|or|and|\d", words)


def is_date(heading: str) -> bool:
    return "date" in words_of(heading).split()


def relation_in(heading: str) -> str:
    words = words_of(heading)
    found = [name for name, known in _RELATIONS.items() if re.search(rf"\b(?:{known})\b", words)]
    return " or ".join(found)


def _contacts_detail(rest: str, words: str) -> Meaning:
    if rest in ("number", "no") and "contact" in words:
        return Meaning.CONTACT_PHONE
    if not rest or _first(_PLAIN, rest) in (Meaning.NAME, Meaning.GIVEN, Meaning.FAMILY):
        # "Last contact" is a date.
        return Meaning.NOTHING if rest in ("first", "last") else Meaning.CONTACT_NAME
    return _first(_OF_CONTACT, rest)


def _first(patterns: dict[Meaning, str], words: str) -> Meaning:
    found = (meaning for meaning, known in patterns.items() if re.fullmatch(known, words))
    return next(found, Meaning.NOTHING)


def _without(pattern: str, words: str) -> str:
    return " ".join(re.sub(rf"\b(?:{pattern})\b", " ", words).split())
