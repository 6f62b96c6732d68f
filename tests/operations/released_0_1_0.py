"""Makes released-0.1.0.zip: a made-up clinic's data folder, and what that version showed of it.

Run it in a checkout of the release, with an empty HEARKEN_DATA_DIR:
    DJANGO_SETTINGS_MODULE=webapp.settings PYTHONPATH=. python PATH/released_0_1_0.py OUT.zip
"""

import hashlib
import json
import sys
from datetime import date
from zipfile import ZIP_DEFLATED, ZipFile

import django


def fill():
    from tests import clinic
    from webapp.analysis import jobs
    from webapp.history.models import ChartNote, SeverityRating

    team = clinic.make_team("clinic.example")
    session = clinic.make_session(team, clinic.make_patient(team, "Test Zoë"), notes="A test note")
    speech = clinic.speech(40, repeated=5, blocks=2)
    samples = {
        "draft": clinic.make_draft(session, speech, seconds=1),
        "in review": clinic.make_draft(session, speech, task="monologue"),
        "signed": clinic.make_draft(session, speech),
    }
    clinic.reject_event(samples["in review"], 1)
    clinic.reject_event(samples["signed"])
    clinic.sign(samples["signed"])
    entry = {"patient": session.patient, "date": date(2024, 6, 1), "added_by": team.admin}
    ChartNote.objects.create(text="Therapy began", **entry)
    SeverityRating.objects.create(rater="parent", scale="0-9", value=3, **entry)
    clinic.make_tap_count(session, 100, 4)
    failed = clinic.make_sample(session)
    jobs.fail(jobs.claim_next("transcript", "test"), "A made-up cause.")
    unfinished = [clinic.make_sample(session) for _ in range(2)]
    jobs.claim_next("transcript", "a worker that is gone")

    client = clinic.signed_in(team.admin)

    def get(sample, part):
        return client.get(sample.get_absolute_url() + part, HTTP_HOST="localhost").getvalue()

    return {
        "results": {
            s.get_absolute_url(): json.loads(get(s, "data/json/")) for s in samples.values()
        },
        "audio": {
            samples["draft"].get_absolute_url(): hashlib.sha256(
                get(samples["draft"], "audio/")
            ).hexdigest()
        },
        "failed": failed.get_absolute_url(),
        "unfinished": [sample.get_absolute_url() for sample in unfinished],
        "patient": session.patient.get_absolute_url(),
    }


if __name__ == "__main__":
    django.setup()
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection

    call_command("migrate", verbosity=0)
    shown = fill()
    connection.close()
    with ZipFile(sys.argv[1], "w", ZIP_DEFLATED) as archive:
        archive.writestr("shown.json", json.dumps(shown))
        for path in settings.DATA_DIR.rglob("*"):
            archive.write(path, path.relative_to(settings.DATA_DIR))
