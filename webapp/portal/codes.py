"""A link that shows anything of a record also needs its code, typed once on each device."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.hashers import check_password, make_password
from django.db import transaction
from django.http import HttpRequest, HttpResponse

from ml.types import InputError
from webapp.accounts.links import hash_of
from webapp.portal.models import Device, Link
from webapp.portal.rates import Rate

DIGITS = 8
# Guessing at this rate for all of a link's 90 days succeeds less than once in 2,000.
TRIES = Rate("tries of a link's code", 5, timedelta(minutes=15))
COOKIE = "hearken_device"
WRONG = "That is not the code. Check it, or ask the clinic for a new one."
PAUSED = "That was too many tries. Wait 15 minutes, or ask the clinic for a new code."
NO_COOKIE = "This browser did not keep our cookie. Allow cookies, and try again."


@transaction.atomic
def renew(link: Link) -> None:
    """Gives the link a new `code`, and forgets every device."""
    digits = f"{secrets.randbelow(10**DIGITS):0{DIGITS}}"
    link.code, link.code_hash = f"{digits[:4]} {digits[4:]}", make_password(digits)
    Link.objects.filter(pk=link.pk).update(code_hash=link.code_hash)
    link.devices.all().delete()


def name_device(request: HttpRequest, response: HttpResponse, link: Link, path: str) -> None:
    """On the page that asks for the code, since a double tap drops the answer to a post unread."""
    response.set_cookie(
        COOKIE,
        request.COOKIES.get(COOKIE) or secrets.token_urlsafe(24),
        expires=link.expires_at,
        path=path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def enter(request: HttpRequest, link: Link, digits: str) -> None:
    """Remembers this device, or raises `InputError`."""
    if not request.COOKIES.get(COOKIE):
        raise InputError(NO_COOKIE)
    # By the code's own salted hash, so that a new code starts a new count.
    if not TRIES.allows(link.code_hash):
        raise InputError(PAUSED)
    if not check_password(digits, link.code_hash):
        raise InputError(WRONG)
    link.devices.get_or_create(token_hash=_token_hash(request, link))


def is_remembered(request: HttpRequest, link: Link) -> bool:
    return link.has_code and link.devices.filter(token_hash=_token_hash(request, link)).exists()


def forget(request: HttpRequest, link: Link) -> None:
    Device.objects.filter(link=link, token_hash=_token_hash(request, link)).delete()


def _token_hash(request: HttpRequest, link: Link) -> str:
    """Of the code too, so that one checked just as it was replaced opens nothing."""
    return hash_of(link.code_hash + request.COOKIES.get(COOKIE, ""))
