"""A token acts as its member, so each route asks the same `access` modules as the pages do."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja.errors import HttpError
from ninja.security import HttpBearer

from webapp.accounts import two_factor
from webapp.accounts.access import member
from webapp.api import tokens
from webapp.api.models import Token


class BearerToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        if not (found := tokens.find(token.strip())):
            return None
        request.user, request.auth = found.member, found  # type: ignore[attr-defined]
        # The middleware that set the time zone puts its own back afterwards.
        timezone.activate(found.member.clinic.time_zone)
        if two_factor.is_owed(found.member):
            raise HttpError(403, "This token's member must first set up two-factor sign-in.")
        if request.method != "GET" and not found.may_write:
            raise HttpError(403, "This token may only read.")
        tokens.note_use(found)
        return found


def manageable_tokens(request: HttpRequest) -> QuerySet[Token]:
    """A member's own, and for an admin the whole team's."""
    user = member(request)
    own = tokens.live().filter(member__clinic=user.clinic).select_related("member")
    return own if user.is_admin else own.filter(member=user)


def token_to_revoke(request: HttpRequest, token_id: UUID) -> Token:
    user = member(request)
    token = get_object_or_404(tokens.live(), member__clinic=user.clinic, pk=token_id)
    if not manageable_tokens(request).contains(token):
        raise PermissionDenied
    return token
