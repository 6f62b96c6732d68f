"""Outgoing email, which is off until a mail server is named."""

from django.core.exceptions import ImproperlyConfigured

from webapp.settings.base import env

HEARKEN_SENDS_EMAIL = bool(env.str("HEARKEN_EMAIL_URL", ""))
# A person waits for the page while a message is sent.
EMAIL_TIMEOUT = 15

if HEARKEN_SENDS_EMAIL:
    globals().update(env.email_url("HEARKEN_EMAIL_URL"))
    DEFAULT_FROM_EMAIL = env.str("HEARKEN_EMAIL_FROM", "")
    if not DEFAULT_FROM_EMAIL:
        raise ImproperlyConfigured("HEARKEN_EMAIL_URL is set, so set HEARKEN_EMAIL_FROM too.")
