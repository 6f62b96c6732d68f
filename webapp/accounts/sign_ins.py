"""How long a sign-in stays open.

An idle sign-in is locked and not ended, so that its pages and their unsaved work survive. The time
of the last activity travels in a signed cookie, and so costs no write to the database.
"""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from webapp.accounts.models import User

COOKIE = "hearken_active"
_BEGAN = "signed_in_at"


def begin(request: HttpRequest, **signal: Any) -> None:
    request.session[_BEGAN] = timezone.now().timestamp()


def end_all(member: User) -> None:
    member.sign_ins_ended_at = timezone.now()
    member.save(update_fields=["sign_ins_ended_at"])


def has_ended(request: HttpRequest, member: User) -> bool:
    ended_at = member.sign_ins_ended_at
    return ended_at is not None and _began(request) < ended_at.timestamp()


def seconds_until_locked(request: HttpRequest, member: User) -> float:
    stamp = request.get_signed_cookie(COOKIE, "0", salt=_salt(request))
    idle = timezone.now().timestamp() - max(float(stamp or 0), _began(request))
    return max(0, member.clinic.idle_seconds - idle)


def note_activity(request: HttpRequest, response: HttpResponseBase) -> None:
    response.set_signed_cookie(
        COOKIE,
        str(timezone.now().timestamp()),
        salt=_salt(request),
        max_age=settings.SESSION_COOKIE_AGE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _began(request: HttpRequest) -> float:
    return request.session.get(_BEGAN, 0)


def _salt(request: HttpRequest) -> str:
    """Activity under one sign-in keeps no other open."""
    return f"{request.user.pk}:{_began(request)}"
