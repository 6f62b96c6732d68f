"""The reports that go into a person's export."""

from collections.abc import Iterator
from dataclasses import replace

from ml.report.pdf import write_pdf
from webapp.accounts.models import User
from webapp.core.people import Person
from webapp.patients.models import Patient
from webapp.reports import building


def documents(person: Person, viewer: User) -> Iterator[tuple[str, bytes]]:
    asked = building.ReportOptions(viewer, with_transcript=True)
    sessions = (
        person.sessions.order_by("-date", "-created_at") if isinstance(person, Patient) else ()
    )
    for session in sessions:
        if report := building.session_report(session, asked):
            # Only the latest has the chart, or the work would grow with the square of the sessions.
            asked = replace(asked, with_history=False)
            status = "signed" if report.is_signed else "draft"
            yield f"reports/{session.date}-{session.pk.hex[:6]}-{status}.pdf", write_pdf(report)
