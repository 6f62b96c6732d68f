"""The clinic's own clinicians, statuses and programmes, and which of them a cell names."""

import re
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError

from webapp.accounts.models import User
from webapp.imports.duplicates import name_key
from webapp.imports.meanings import Meaning
from webapp.patients.care_forms import check_may_set
from webapp.patients.models import CareStatus, WaitingPriority

_ALSO_WRITTEN = {
    CareStatus.WAITING: ["waiting list", "on waiting list", "waitlist", "wait list"],
    CareStatus.THERAPY: ["treatment", "in treatment"],
    CareStatus.MAINTENANCE: ["in maintenance"],
}
_TITLE = re.compile(r"^(?:dr|mrs?|ms|mx|miss|prof)\.? ", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Choice:
    key: str
    label: str
    value: Any
    also_written: tuple[str, ...] = ()


def choices_for(meaning: Meaning, user: User) -> list[Choice]:
    """Nothing, for a column whose cells are taken as they are written."""
    match meaning:
        case Meaning.CLINICIAN:
            members = list(user.clinic.clinicians)
            names = [each.name for each in members]
            return [
                Choice(
                    str(each.pk),
                    f"{each.name} ({each.email})" if names.count(each.name) > 1 else each.name,
                    each,
                    (each.name, each.email),
                )
                for each in members
            ]
        case Meaning.PROGRAMME:
            return [Choice(str(each.pk), each.name, each) for each in user.clinic.programmes.all()]
        case Meaning.PRIORITY:
            return [Choice(each.name, each.label, each) for each in WaitingPriority]
        case Meaning.STATUS:
            return [
                Choice(each.value, each.label, each, (each.value, *_ALSO_WRITTEN.get(each, [])))
                for each in CareStatus
                if not refusal_of(each, user)
            ]
    return []


def named_by(cell: str, choices: list[Choice]) -> Choice | None:
    """Only one that is written in full. Initials or a first name may be a former colleague's."""
    key = _key(cell)
    found = [each for each in choices if key in map(_key, (each.label, *each.also_written))]
    return found[0] if len(found) == 1 else None


def refusal_of(status: CareStatus, user: User) -> str:
    try:
        check_may_set(status, user)
    except ValidationError as error:
        return error.messages[0]
    return ""


def _key(text: str) -> str:
    return text.casefold() if "@" in text else name_key(_TITLE.sub("", text))
