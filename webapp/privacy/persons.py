"""The kinds of person on whom records are held."""

from typing import Any

from webapp.core.people import Person, person_models
from webapp.patients.models import Patient


def noun_of(person: Person) -> str:
    if isinstance(person, Patient):
        return "referral" if person.is_provisional else "patient"
    return person.PERSON


def other_person_models() -> list[Any]:
    return [model for model in person_models() if model is not Patient]
