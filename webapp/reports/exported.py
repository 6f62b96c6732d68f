"""The reports that go into a person's export."""

from collections.abc import Iterator

from ml.report.pdf import write_pdf
from webapp.accounts.models import User
from webapp.core.people import Person
from webapp.patients.models import Patient
from webapp.reports import building


def documents(person: Person, viewer: User) -> Iterator[tuple[str, bytes]]:
    asked = building.ReportOptions(viewer, with_transcript=True)
    for session in person.sessions.all() if isinstance(person, Patient) else ():
        if report := building.session_report(session, asked):
            status = "signed" if report.is_signed else "draft"
            yield f"reports/{session.date}-{session.pk.hex[:6]}-{status}.pdf", write_pdf(report)
