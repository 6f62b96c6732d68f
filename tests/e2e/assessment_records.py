"""Run in a test server's settings: a clinic with a session to assess, whose address it prints."""

from django.core.management import call_command

from tests.assessments import assessed_session
from tests.clinic import make_draft, make_team, speech


def fill():
    call_command("migrate", verbosity=0)
    session = assessed_session(make_team("clinic.example"))
    make_draft(session, speech(12, repeated=2, blocks=1), seconds=5, task="reading")
    print(session.get_absolute_url())
