"""The reports that go into a person's export."""

from collections.abc import Iterator

from ml.report.pdf import write_pdf
from webapp.accounts.models import User
from webapp.assessment.access import is_blind_to
from webapp.core.people import Person
from webapp.patients.models import Patient
from webapp.reports import building


def documents(person: Person, viewer: User) -> Iterator[tuple[str, bytes]]:
    sessions = (
        person.sessions.order_by("-date", "-created_at") if isinstance(person, Patient) else ()
    )
    # Only the latest has charts drawn, or the work would grow with the square of the sessions.
    is_latest = True
    for session in sessions:
        if not is_blind_to(viewer, session) and (chosen := building.on_session(session, viewer)):
            document = building.document_of(
                chosen, viewer, with_transcript=True, with_charts=is_latest
            )
            is_latest = False
            status = "signed" if document.is_signed else "draft"
            yield f"reports/{session.date}-{session.pk.hex[:6]}-{status}.pdf", write_pdf(document)
