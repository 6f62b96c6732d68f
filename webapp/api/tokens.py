"""Issuing and recognising the API's tokens."""

import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from webapp.accounts.links import hash_of
from webapp.accounts.models import User
from webapp.api.models import Token

# So that a person, or a scanner of source code, can tell what has leaked.
PREFIX = "hearken_"


def issue(member: User, *, name: str, may_write: bool, days: int) -> str:
    secret = PREFIX + secrets.token_urlsafe(32)
    Token.objects.create(
        member=member,
        name=name,
        token_hash=hash_of(secret),
        may_write=may_write,
        expires_at=timezone.now() + timedelta(days=days),
    )
    return secret


def live() -> QuerySet[Token]:
    return Token.objects.filter(expires_at__gt=timezone.now(), member__is_active=True)


def find(secret: str) -> Token | None:
    return live().select_related("member__clinic").filter(token_hash=hash_of(secret)).first()


def note_use(token: Token) -> None:
    if token.last_used_on != (today := timezone.localdate()):
        Token.objects.filter(pk=token.pk).update(last_used_on=today)
