"""Issuing, sharing and revoking links."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeVar

import segno
from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe

from webapp.accounts.links import hash_of
from webapp.core import mail
from webapp.portal.models import Link

AnyLink = TypeVar("AnyLink", bound=Link)


@dataclass(frozen=True, slots=True)
class Shared:
    """What `portal/parts/share.html` shows."""

    url: str
    expires_at: datetime | None = None
    email: str = ""
    was_emailed: bool = False

    @property
    def qr_code(self) -> SafeString:
        code = segno.make_qr(self.url, error="m")
        return mark_safe(code.svg_inline(omitsize=True, light="#fff"))

    @property
    def is_local(self) -> bool:
        return not settings.HEARKEN_URL


def issue(link: AnyLink, lifetime: timedelta) -> AnyLink:
    """Save the link with a new `token`. Any that it had before stops working."""
    link.token = secrets.token_urlsafe(24)
    link.token_hash = hash_of(link.token)
    link.expires_at, link.revoked_at = timezone.now() + lifetime, None
    link.save()
    return link


def live(links: QuerySet[AnyLink]) -> QuerySet[AnyLink]:
    return links.filter(revoked_at=None, expires_at__gt=timezone.now())


def find(links: QuerySet[AnyLink], token: str) -> AnyLink | None:
    link = live(links).select_related("clinic").filter(token_hash=hash_of(token)).first()
    if link:
        link.token = token
    return link


def revoke(links: QuerySet[AnyLink]) -> None:
    live(links).update(revoked_at=timezone.now())


def address(request: HttpRequest, path: str) -> str:
    return settings.HEARKEN_URL + path if settings.HEARKEN_URL else request.build_absolute_uri(path)


def share(request: HttpRequest, link: Link, path: str, *, email: str = "") -> Shared:
    """The email is the same for every purpose, so that it says nothing of anyone's health."""
    url = address(request, path)
    if not (email and mail.is_set_up()):
        return Shared(url, link.expires_at)
    body = render_to_string("portal/link_email.txt", {"link": link, "url": url})
    sent = mail.send(email, f"A link from {link.clinic.name}", body)
    return Shared(url, link.expires_at, email, sent)
