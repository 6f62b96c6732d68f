"""The API itself: who may call it, how often, and how it refuses."""

from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse
from django.views.defaults import page_not_found
from ninja import NinjaAPI, errors
from ninja.throttling import AuthRateThrottle

from ml.types import InputError
from webapp.api.access import BearerToken
from webapp.api.schemas import Fault, Refusal

PREFIX = "api/v1/"
# Ten samples can each be polled every second.
CALLS_A_MINUTE = 600

api = NinjaAPI(
    title="Hearken",
    version="1",
    description="Submit speech samples, and fetch their results.",
    auth=BearerToken(),
    throttle=AuthRateThrottle(f"{CALLS_A_MINUTE}/m"),
    # Its own page would load scripts from another host.
    openapi_url=None,
)


def check(form: BaseForm) -> None:
    """The API takes what the pages take, and says what is wrong in the same words."""
    if not form.is_valid():
        found = [
            (field, message) for field, messages in form.errors.items() for message in messages
        ]
        raise errors.ValidationError([{"loc": ["form", field], "msg": m} for field, m in found])


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The site's answer to a missing address. A malformed id makes one, and a program gets JSON."""
    if not request.path_info.startswith(f"/{PREFIX}"):
        return page_not_found(request, exception)
    return _refusal(request, 404, "There is no such route. Check its spelling, and each id in it.")


@api.exception_handler(errors.ValidationError)
def _invalid(request: HttpRequest, error: errors.ValidationError) -> HttpResponse:
    faults = [Fault(field=_field(each["loc"]), message=each["msg"]) for each in error.errors]
    return _refusal(request, 422, "Something in the request cannot be used.", faults)


@api.exception_handler(InputError)
def _unusable(request: HttpRequest, error: InputError) -> HttpResponse:
    return _refusal(request, 422, str(error))


@api.exception_handler(errors.AuthenticationError)
def _unknown(request: HttpRequest, error: Exception) -> HttpResponse:
    response = _refusal(request, 401, "Send a live token, as `Authorization: Bearer TOKEN`.")
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(PermissionDenied)
def _forbidden(request: HttpRequest, error: Exception) -> HttpResponse:
    return _refusal(request, 403, "The role of this token's member does not allow that.")


@api.exception_handler(Http404)
def _missing(request: HttpRequest, error: Exception) -> HttpResponse:
    return _refusal(request, 404, "The clinic has no such record.")


@api.exception_handler(RequestDataTooBig)
def _too_large(request: HttpRequest, error: Exception) -> HttpResponse:
    return _refusal(request, 413, "The request is too large. Send a long transcript as a file.")


@api.exception_handler(errors.HttpError)
def _other(request: HttpRequest, error: errors.HttpError) -> HttpResponse:
    return _refusal(request, error.status_code, str(error))


def _field(place: list[str | int]) -> str | None:
    """The last name in such as ("body", "details", "languages", 0), after the first."""
    return next((step for step in reversed(place[1:]) if isinstance(step, str)), None)


def _refusal(
    request: HttpRequest, status: int, detail: str, faults: list[Fault] | None = None
) -> HttpResponse:
    return api.create_response(request, Refusal(detail=detail, faults=faults or []), status=status)
