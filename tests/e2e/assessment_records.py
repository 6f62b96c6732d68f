"""Run in a test server's settings: a clinic with a session to assess, whose address it prints."""

from django.core.management import call_command

from ml.types import Event, Kind
from tests.assessments import assessed_session
from tests.clinic import make_draft, make_team
from tests.review import heard


def fill():
    call_command("migrate", verbosity=0)
    session = assessed_session(make_team("clinic.example"))
    read = heard("I I saw a ball in the sand", Event(Kind.WORD_REPETITION, 1, 1, (0,)))
    make_draft(session, read, seconds=5, task="reading")
    print(session.get_absolute_url())
