from collections.abc import Callable
from typing import Any

from django.contrib.auth import logout
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from webapp.accounts import sign_ins, two_factor
from webapp.accounts.models import User
from webapp.core.middleware import Handler

OPEN_WHILE_LOCKED = {"unlock", "activity", "sign_out"}


def clinic_conventions(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        user = request.user
        with user.clinic.conventions() if isinstance(user, User) else timezone.override(None):
            return get_response(request)

    return middleware


class SignInRules(MiddlewareMixin):
    """Turns away a sign-in that has been ended, has lain idle, or lacks a second factor."""

    def process_request(self, request: HttpRequest) -> None:
        if isinstance(request.user, User) and sign_ins.has_ended(request, request.user):
            logout(request)

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: Any
    ) -> HttpResponse | None:
        assert request.resolver_match
        member, name = request.user, request.resolver_match.url_name
        is_public = not getattr(view, "login_required", True)
        if is_public or not isinstance(member, User) or name in OPEN_WHILE_LOCKED:
            return None
        if not sign_ins.seconds_until_locked(request, member):
            if request.method != "GET":
                return redirect("unlock")
            return redirect_to_login(request.get_full_path(), "unlock")
        request.__dict__["locks_when_idle"] = True
        if name != "set_up_two_factor" and two_factor.is_owed(member):
            return redirect("set_up_two_factor")
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # Only a browser that opens a page names HTML. A script that polls accepts anything.
        opens_page = request.headers.get("Accept", "").startswith("text/html")
        if opens_page and "locks_when_idle" in request.__dict__:
            sign_ins.note_activity(request, response)
        return response
