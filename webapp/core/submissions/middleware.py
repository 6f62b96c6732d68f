"""A form that is sent again ends where it ended the first time, and its view does not run."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from webapp.core.submissions import KEY_FIELD
from webapp.core.submissions.ledger import SECRETS_KEPT_FOR, FormPost, State, StoredResponse, age_of

UNCERTAIN = (
    "This was sent before, and was cut short or is still being dealt with. "
    "Check whether it took effect before you send it again."
)
ALREADY_SENT = (
    "This was sent before, and nothing was done a second time. "
    "Any links or codes that it gave were not changed, and cannot be shown again."
)
REPEATED_HEADERS = ("Content-Type", "Location")


@dataclass(slots=True)
class _Attempt:
    submission: FormPost
    is_first: bool
    # For a repeat: what the first one was told, or else why that cannot be given.
    answer: StoredResponse | None = None
    notice: str = ALREADY_SENT
    has_recent_cookies: bool = False
    reached_view: bool = False


class ActOnce(MiddlewareMixin):
    """Stands outside the session, so that a repeat gets the first one's messages and sign-in.

    A redirect is repeated before any other check, since the first post may have changed the very
    cookies, link or record that those checks would look for.
    """

    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> HttpResponse | None:
        is_form = request.method == "POST" and not getattr(view, "csrf_exempt", False)
        if not (is_form and request.POST.get(KEY_FIELD)):
            return None
        submission = FormPost(request)
        first = submission.claim()
        post = request.__dict__["form_post"] = _Attempt(submission, is_first=first is None)
        if first is None:
            return None
        post.answer = submission.answer_of(first)
        if first.state in (State.RUNNING, State.FAILED):
            post.notice = UNCERTAIN
        if not (post.answer and first.state == State.REDIRECTED):
            return None
        post.has_recent_cookies = age_of(first) <= SECRETS_KEPT_FOR
        return _response(post.answer)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        post: _Attempt | None = request.__dict__.get("form_post")
        if post and post.is_first:
            _record(post, request, response)
        # A double click drops the first answer unread. Only that browser may have its cookies.
        elif post and post.answer and post.has_recent_cookies:
            is_same_browser = post.answer.browser == _browser(request)
            for cookie in post.answer.cookies if is_same_browser else ():
                response.cookies.load(cookie)
        return response


class RepeatPage(MiddlewareMixin):
    """Stands inside the checks of a sign-in, so that a page is repeated only to its member."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        post: _Attempt | None = request.__dict__.get("form_post")
        if post is None:
            return None
        if post.is_first:
            post.reached_view = True
            return None
        if post.answer and post.answer.member_id == _member_id(request):
            return _response(post.answer)
        if not request.accepts("text/html"):
            return JsonResponse({"problem": post.notice}, status=409)
        return render(request, "409.html", {"notice": post.notice}, status=409)


def _record(post: _Attempt, request: HttpRequest, response: HttpResponse) -> None:
    is_redirect = response.has_header("Location")
    is_download = response.streaming or response.has_header("Content-Disposition")
    # A stranger's form that comes back with mistakes in it must not fill the database.
    is_kept = is_redirect or (_member_id(request) and not is_download)
    if post.reached_view and response.status_code >= 500:
        post.submission.note_failure()
    elif post.reached_view and response.status_code < 400 and is_kept:
        post.submission.keep(_answer(request, response))
    else:
        post.submission.release()


def _answer(request: HttpRequest, response: HttpResponse) -> StoredResponse:
    names = (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)
    return StoredResponse(
        status=response.status_code,
        headers={name: response[name] for name in REPEATED_HEADERS if response.has_header(name)},
        content=response.text,
        member_id=_member_id(request),
        browser=_browser(request),
        cookies=[each.OutputString() for each in response.cookies.values() if each.key in names],
    )


def _response(answer: StoredResponse) -> HttpResponse:
    if "Location" in answer.headers:
        return HttpResponseRedirect(answer.headers["Location"], status=answer.status)
    return HttpResponse(answer.content, status=answer.status, headers=answer.headers)


def _member_id(request: HttpRequest) -> str:
    return str(request.user.pk or "")


def _browser(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
