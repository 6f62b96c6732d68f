from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from webapp.accounts.models import User
from webapp.core.middleware import Handler


def clinic_time_zone(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        user = request.user
        with timezone.override(user.clinic.time_zone if isinstance(user, User) else None):
            return get_response(request)

    return middleware
