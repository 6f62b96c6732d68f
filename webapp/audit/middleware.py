"""Notes each request in the trail, as its URL's rule says."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from webapp.accounts.models import User
from webapp.audit import rules, trail
from webapp.audit.messages import was_turned_down
from webapp.audit.models import Means
from webapp.audit.rules import Action, Rule
from webapp.audit.trail import Subject


class AuditTrail(MiddlewareMixin):
    """It stands last, so that a request which never reaches its view is not noted."""

    def process_view(self, request: HttpRequest, *view: Any) -> None:
        assert request.resolver_match
        rule = rules.by_url_name().get(request.resolver_match.url_name or "")
        request.__dict__["audit_rule"] = rule

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        rule = request.__dict__.get("audit_rule")
        if rule and rule.what and (action := _action(rule, request, response)):
            is_form = response.status_code in (302, 303) or rules.is_accepted(request)
            what = (action == rule.on_post and rule.what_changed) or rule.what
            _note(request, action, what, rule.detail, is_form=is_form)
        return response


def _action(rule: Rule, request: HttpRequest, response: HttpResponse) -> Action | None:
    status, is_reading = response.status_code, request.method in ("GET", "HEAD")
    if status == 403:
        return Action.REFUSED
    if status >= 400:
        return None
    if response.get("Content-Disposition", "").startswith("attachment"):
        return Action.EXPORTED
    if status >= 300 and was_turned_down(request) and not rules.is_accepted(request):
        return None
    if status >= 300 or rules.is_accepted(request):
        return None if is_reading or rule.on_post == Action.EXPORTED else rule.on_post
    # A post that is answered with a page was a preview, or a form with mistakes in it.
    is_page = status != 204 and response.get("Content-Type", "").startswith("text/html")
    return rule.on_get if is_reading or is_page else rule.on_post


def _note(request: HttpRequest, action: Action, what: str, detail: str, *, is_form: bool) -> None:
    assert request.resolver_match
    member = request.user if isinstance(request.user, User) else None
    subjects = _subjects(request)
    is_public = not getattr(request.resolver_match.func, "login_required", True)
    if hasattr(request, "auth"):
        means = Means.API
    elif is_public and not (member and all(s.clinic_id == member.clinic_id for s in subjects)):
        means, member = Means.LINK, None
    else:
        means = Means.PAGE
    if member:
        own = [each for each in subjects if each.clinic_id == member.clinic_id]
        subjects = own or [Subject(member.clinic_id)]
    if subjects:
        folds = action != Action.EXPORTED and not is_form
        trail.write(
            action, what, subjects, by=member, means=means, detail=detail, folds_repeats=folds
        )


def _subjects(request: HttpRequest) -> list[Subject]:
    """Those that the view named, or else those in the URL."""
    assert request.resolver_match
    if named := rules.named_records(request):
        found = [trail.subject_of(record) for record in named]
    else:
        known, arguments = rules.models_by_argument(), request.resolver_match.kwargs
        found = [trail.subject_by_id(known[n], pk) for n, pk in arguments.items() if n in known]
    return list(dict.fromkeys(filter(None, found)))
