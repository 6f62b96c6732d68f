"""The search box: everything that its user may see."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from django import forms
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from ml.terms import worded
from webapp.accounts.access import member
from webapp.caseload.site_map import pages_for
from webapp.core.formatting import age, day
from webapp.learners import access as learners
from webapp.patients import access
from webapp.patients.models import searchable
from webapp.patients.queries import has_terms, terms_of
from webapp.triage.access import referrals_of

# Of each kind. Past this, another word is quicker than reading on.
SHOWN = 10
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\b\d\d? [a-z]{3,9} \d{4}\b", re.IGNORECASE)
_PHONE = re.compile(r"\+?[\d\s()-]{6,}")


class Query(forms.Form):
    q = forms.CharField(required=False, max_length=200)


class Hit(NamedTuple):
    title: str
    url: str
    facts: Iterable[str] = ()


@dataclass(frozen=True, slots=True)
class Hits:
    kind: str
    shown: list[Hit]
    has_more: bool


def search(request: HttpRequest) -> HttpResponse:
    form = Query(request.GET)
    query = form.cleaned_data["q"] if form.is_valid() else ""
    groups = []
    for kind, find in _KINDS.items() if terms_of(query) else ():
        if hits := list(find(request, query)):
            groups.append(Hits(kind, hits[:SHOWN], len(hits) > SHOWN))
    context = {"query": query, "groups": groups, "errors": form.errors.get("q")}
    return render(request, "caseload/search.html", context)


def _patients(request: HttpRequest, query: str) -> Iterator[Hit]:
    born, rest = _date_in(query)
    matches = has_terms(query) | (Q(birth_date=born) & has_terms(rest) if born else Q())
    for each in access.patients(request).filter(matches).prefetch_related("clinician")[: SHOWN + 1]:
        facts = (
            "Synthetic" * each.is_demo,
            age(each.age_months),
            each.record_number,
            each.get_status_display(),
            each.clinician.name if each.clinician else "",
        )
        yield Hit(each.name, each.get_absolute_url(), facts)


def _contacts(request: HttpRequest, query: str) -> Iterator[Hit]:
    typed = re.sub(r"\D", "", query) if _PHONE.fullmatch(query) else ""
    for each in access.contacts(request).filter(has_terms(typed or query))[: SHOWN + 1]:
        facts = f"For {each.patient.name}", each.relation, each.phone, each.email
        yield Hit(each.name, each.patient.get_absolute_url(), facts)


def _referrals(request: HttpRequest, query: str) -> Iterator[Hit]:
    matches = has_terms(query, "patient__search_text")
    matches |= Q(email__icontains=query) | Q(phone__contains=query)
    for each in referrals_of(member(request)).filter(matches)[: SHOWN + 1]:
        received = each.received_at and f"Received {day(timezone.localdate(each.received_at))}"
        facts = received or "Not yet answered", each.get_decision_display()
        yield Hit(each.patient.name, each.get_absolute_url(), facts)


def _sessions(request: HttpRequest, query: str) -> Iterator[Hit]:
    """By a date with part of a name, or by words of the notes, which no coordinator may read."""
    on, rest = _date_in(query)
    matches = Q(date=on) & has_terms(rest, "patient__search_text") if on else Q()
    if member(request).is_clinical:
        matches |= Q(*(Q(notes__icontains=word) for word in query.split()))
    sessions = access.sessions(request).filter(matches, patient__is_provisional=False)
    for each in sessions[: SHOWN + 1] if matches else ():
        facts = (f"With {each.clinician_name}",)
        yield Hit(f"{each.patient.name}, {day(each.date)}", each.get_absolute_url(), facts)


def _candidates(request: HttpRequest, query: str) -> Iterator[Hit]:
    if learners.is_on(member(request).clinic):
        for each in learners.candidates(request).filter(has_terms(query))[: SHOWN + 1]:
            yield Hit(each.name, each.get_absolute_url(), (each.reference, each.group))


def _pages(request: HttpRequest, query: str) -> Iterator[Hit]:
    for page in pages_for(member(request)):
        words = searchable(f"{page.title} {worded(page.title)} {page.other_words}").split()
        if all(any(word.startswith(term) for word in words) for term in terms_of(query)):
            yield Hit(worded(page.title), page.url)


def _date_in(query: str) -> tuple[date | None, str]:
    """A date as the pages write it, or year-month-day, and the rest of the query."""
    if found := _DATE.search(query):
        for pattern in ("%Y-%m-%d", "%d %b %Y", "%d %B %Y"):
            with suppress(ValueError):
                return datetime.strptime(found[0], pattern).date(), query.replace(found[0], " ")
    return None, query


_KINDS = {
    "Patients": _patients,
    "Contacts": _contacts,
    "Referrals": _referrals,
    "Sessions": _sessions,
    "Candidates": _candidates,
    "Pages": _pages,
}
