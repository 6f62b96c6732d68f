"""A person's entries in words, since a score's row names its questionnaire only by an id."""

from collections.abc import Iterator

from webapp.accounts.models import User
from webapp.core.formatting import day
from webapp.core.people import Person
from webapp.patients.models import Patient
from webapp.therapy.entries import ENTRY_KINDS, entries_of, line_of


def documents(person: Person, viewer: User) -> Iterator[tuple[str, bytes]]:
    if isinstance(person, Patient) and (text := "\n".join(_lines(person))):
        yield "reports/ratings-goals-and-scores.txt", text.encode(errors="replace")


def _lines(patient: Patient) -> Iterator[str]:
    for name, kind in ENTRY_KINDS.items():
        if lines := [line_of(entry) for entry in entries_of(patient, name)]:
            yield kind.plural
            for line in lines:
                parts = [day(line.entry.date), line.text, line.remark, line.author]
                yield "  " + " · ".join(filter(None, parts))
            yield ""
