"""What a worker does for the inboxes every minute. It is safe to run twice at once."""

from webapp.accounts.models import Clinic
from webapp.core import mail
from webapp.inbox import counts, emails
from webapp.inbox.owners import Owners


def watch_inboxes() -> None:
    teams = {clinic: Owners(clinic) for clinic in Clinic.objects.all()}
    # Before any mail, which may be slow.
    for clinic, owners in teams.items():
        with clinic.conventions():
            counts.recount(owners)
    if mail.is_set_up():
        for owners in teams.values():
            emails.send_due(owners)
