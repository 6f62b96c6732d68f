"""Who is asking, and which of a clinic's people they may manage."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from webapp.accounts import links
from webapp.accounts.models import OneTimeLink, Purpose, User


def member(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def clinician(request: HttpRequest) -> User:
    """A member who may see recordings and results, as admins also may."""
    user = member(request)
    if not user.is_clinical:
        raise PermissionDenied
    return user


def qualified(request: HttpRequest) -> User:
    """A clinician who may make a decision final, which a student may not."""
    user = clinician(request)
    if user.is_student:
        raise PermissionDenied
    return user


def lead(request: HttpRequest) -> User:
    user = member(request)
    if not user.leads_service:
        raise PermissionDenied
    return user


def admin(request: HttpRequest) -> User:
    user = member(request)
    if not user.is_admin:
        raise PermissionDenied
    return user


def team(request: HttpRequest) -> QuerySet[User]:
    return admin(request).clinic.members.all()


def colleague(request: HttpRequest, member_id: UUID) -> User:
    """Admins cannot change their own place in the team, so a clinic always keeps one."""
    return get_object_or_404(team(request).exclude(pk=admin(request).pk), pk=member_id)


def invitations(request: HttpRequest) -> QuerySet[OneTimeLink]:
    return links.live().filter(purpose=Purpose.INVITATION, clinic=admin(request).clinic)


def invitation(request: HttpRequest, link_id: UUID) -> OneTimeLink:
    return get_object_or_404(invitations(request), pk=link_id)
