"""Outgoing email. A message may hold a link and a clinic's name, and never health data."""

import logging

from django.conf import settings
from django.core.mail import send_mail

logger = logging.getLogger(__name__)


def is_set_up() -> bool:
    return settings.HEARKEN_SENDS_EMAIL


def send(to: str, subject: str, body: str) -> bool:
    """Whether the mail server took the message."""
    if not is_set_up():
        return False
    try:
        return bool(send_mail(" ".join(subject.split()), body, None, [to]))
    except (OSError, ValueError) as error:
        # The error's text can quote the address.
        logger.warning("An email was not sent: %s.", type(error).__name__)
        return False
