from django.core.management import call_command

from webapp.privacy import erasure, retention


def hourly() -> None:
    retention.apply()
    # A sign-in's unread messages can name a patient.
    call_command("clearsessions")
    # In case a long read kept an earlier erasure from doing so.
    erasure.empty_journal()
