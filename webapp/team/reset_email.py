"""A reset link by email. The answer is the same whether or not the address has an account."""

import threading
from datetime import timedelta

from django.http import HttpRequest

from webapp.accounts import links
from webapp.accounts.models import User, canonical_email
from webapp.core import mail
from webapp.portal import rates
from webapp.portal.links import address

# A whole clinic may share one network address.
ASKING = rates.Rate("password reset", 20, timedelta(hours=1))
SENDER_THREAD = "password reset email"
LETTER = """\
Someone asked to reset the password of your Hearken account.

To choose a new one, open this link within an hour. It works once.

{url}

If it was not you, do nothing. Your password stays as it is.
"""


def email_link(request: HttpRequest, email: str) -> None:
    if not ASKING.allows(rates.visitor(request)):
        return
    member = User.objects.filter(email=canonical_email(email), is_active=True).first()
    if member and (path := links.for_emailed_reset(member)):
        letter = (member.email, "Your Hearken password", LETTER.format(url=address(request, path)))
        # Waiting for the mail server would show a stranger that the account exists.
        threading.Thread(target=mail.send, args=letter, name=SENDER_THREAD, daemon=True).start()
