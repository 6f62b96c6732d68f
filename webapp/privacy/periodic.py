from django.core.management import call_command

from webapp.privacy import erased_list, erasure, retention


def hourly() -> None:
    retention.apply()
    # A sign-in's unread messages can name a patient.
    call_command("clearsessions")
    # In case a long read kept an earlier erasure from doing so.
    erasure.empty_journal()
    # For erasures made on another machine, or while a backup disk was away.
    erased_list.update_copies()
