"""Adding many candidates to a group, each of them once."""

from django.db import transaction

from webapp.accounts.models import Clinic
from webapp.learners import sittings
from webapp.learners.models import Candidate
from webapp.patients.models import searchable


@transaction.atomic
def add(clinic: Clinic, group: str, people: list[Candidate]) -> list[Candidate]:
    """Gives those who were new. One who was there gains any number or address that they lacked."""
    Clinic.objects.select_for_update(no_key=True).get(pk=clinic.pk)
    members, added = list(clinic.candidates.filter(group=group)), []
    for person in people:
        same = [member for member in members if _may_be_same(member, person)]
        # Someone who has this very number or address, before a namesake who has none.
        member = max(same, key=lambda each: len(_details(each) & _details(person)), default=None)
        if member is None:
            person.group = group
            members.append(sittings.save_candidate(person))
            added.append(person)
        elif _details(person) - _details(member):
            member.reference = member.reference or person.reference
            member.email = member.email or person.email
            sittings.save_candidate(member)
    return added


def _may_be_same(one: Candidate, other: Candidate) -> bool:
    """Namesakes are told apart by their student numbers or, failing those, by their addresses."""
    if searchable(one.name) != searchable(other.name):
        return False
    if one.reference and other.reference:
        return searchable(one.reference) == searchable(other.reference)
    return not (one.email and other.email) or one.email.casefold() == other.email.casefold()


def _details(candidate: Candidate) -> set[str]:
    return {each.casefold() for each in (candidate.reference, candidate.email) if each}
