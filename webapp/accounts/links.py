"""Issuing and redeeming one-time links. Each issuing function returns the link's path."""

import hashlib
import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.http import Http404
from django.urls import reverse
from django.utils import timezone

from webapp.accounts.models import Clinic, OneTimeLink, Purpose, User

# An invitation may wait out a week's leave. The others are made while someone is asking for one.
INVITATION_LIFETIME = timedelta(days=7)
LIFETIME = timedelta(days=1)
# Anyone can ask for these, and a mailbox keeps them.
EMAILED_LIFETIME = timedelta(hours=1)
EMAILED_AT_ONCE = 3


def for_first_clinic() -> str:
    OneTimeLink.objects.filter(purpose=Purpose.FIRST_CLINIC).delete()
    return _issue("set_up", LIFETIME, purpose=Purpose.FIRST_CLINIC)


def for_further_clinic() -> str:
    return _issue("set_up", LIFETIME, purpose=Purpose.FURTHER_CLINIC)


def for_invitation(email: str, role: str, *, by: User) -> str:
    invitee = {"purpose": Purpose.INVITATION, "clinic": by.clinic, "email": email}
    OneTimeLink.objects.filter(**invitee).delete()
    return _issue("join", INVITATION_LIFETIME, role=role, issued_by=by, **invitee)


def for_password_reset(member: User, *, by: User | None = None) -> str:
    member.reset_links.all().delete()
    return _issue(
        "reset_password", LIFETIME, purpose=Purpose.PASSWORD_RESET, member=member, issued_by=by
    )


def for_emailed_reset(member: User) -> str | None:
    """None once enough are out. Earlier links stay, or a stranger could spoil them by asking."""
    if live().filter(member=member, issued_by=None).count() >= EMAILED_AT_ONCE:
        return None
    return _issue("reset_password", EMAILED_LIFETIME, purpose=Purpose.PASSWORD_RESET, member=member)


def live() -> QuerySet[OneTimeLink]:
    links = OneTimeLink.objects.filter(expires_at__gt=timezone.now())
    return links.exclude(purpose=Purpose.FIRST_CLINIC) if Clinic.objects.exists() else links


def find(token: str, *purposes: Purpose) -> OneTimeLink | None:
    return live().filter(token_hash=hash_of(token), purpose__in=purposes).first()


def redeem(link: OneTimeLink) -> None:
    """Use the link up. Of two requests that race, one gets past this."""
    deleted, _ = OneTimeLink.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise Http404


def _issue(view: str, lifetime: timedelta, **fields: object) -> str:
    token = secrets.token_urlsafe(32)
    OneTimeLink.objects.create(
        token_hash=hash_of(token), expires_at=timezone.now() + lifetime, **fields
    )
    return reverse(view, args=[token])


def hash_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
