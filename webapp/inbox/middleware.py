from django.http import HttpRequest, HttpResponse

from webapp.accounts.models import User
from webapp.core.middleware import Handler
from webapp.inbox import counts


def recount_after_forms(get_response: Handler) -> Handler:
    """A form that was accepted leads on to another page, whose navigation has the count."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response, user = get_response(request), request.user
        is_accepted = request.method == "POST" and response.has_header("Location")
        if is_accepted and isinstance(user, User) and user.can_take_work:
            counts.recount_after_action(user)
        return response

    return middleware
