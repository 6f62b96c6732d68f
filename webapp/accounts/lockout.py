from collections.abc import Mapping

from django.http import HttpRequest

from webapp.accounts.models import canonical_email


def account_tried(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """The name that failed sign-ins count against. Another letter case earns no more tries."""
    given = credentials or request.POST
    return canonical_email(given.get("username") or given.get("email") or "")
