import logging
import threading
import time
import weakref
from http import HTTPStatus

from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError
from django.http import FileResponse, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from webapp.core.middleware import Handler
from webapp.core.ranges import BUFFERED_BYTES
from webapp.operations import disk, metrics

logger = logging.getLogger(__name__)

NO_ROOM = (
    "The server’s disk is too full to take this file, so it was not saved. "
    "Keep your copy, and tell whoever runs the server."
)
BUSY = "Several large downloads are under way. Try again when one of them has ended."
REMOVED = "It was erased, or merged into another, just as you sent this. Nothing was added to it."
# Half of the web server's threads, so that pages always have the rest.
MOST_LONG_DOWNLOADS = 8
# PostgreSQL's code and SQLite's.
FOREIGN_KEY_VIOLATIONS = ("23503", "SQLITE_CONSTRAINT_FOREIGNKEY")
# What people type and edit is small, and is what the reserve is kept for.
NOT_UPLOADS = ("application/x-www-form-urlencoded", "application/json", "")


def time_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.monotonic()
        response = get_response(request)
        # The URL's name, since its path can hold a token.
        view = request.resolver_match.view_name if request.resolver_match else ""
        metrics.REQUESTS.labels(view, response.status_code).observe(time.monotonic() - began)
        return response

    return middleware


def refuse_uploads_without_room(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or ""
        size = int(length) if str(length).isdecimal() else 0
        if not size or request.content_type in NOT_UPLOADS or disk.has_room_for(size):
            return get_response(request)
        logger.error("An upload was refused, because the disk is nearly full.")
        return _refusal(request, HTTPStatus.INSUFFICIENT_STORAGE, "The file was not saved", NO_ROOM)

    return middleware


def limit_long_downloads(get_response: Handler) -> Handler:
    places = threading.BoundedSemaphore(MOST_LONG_DOWNLOADS)

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not _holds_a_thread(request, response):
            return response
        if not places.acquire(blocking=False):
            busy = _refusal(request, HTTPStatus.SERVICE_UNAVAILABLE, "The server is busy", BUSY)
            busy["Retry-After"] = "60"
            return busy
        # It runs once: as the response is closed, or else as it is dropped.
        release = weakref.finalize(response, places.release)
        response._resource_closers.append(release)  # type: ignore[attr-defined]
        return response

    return middleware


class RecordRemovedMeanwhile(MiddlewareMixin):
    """A colleague can erase or merge a record between a view's finding it and writing to it."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not _is_for_a_missing_row(error):
            return None
        logger.warning("A record was removed during a request.", exc_info=error)
        return _refusal(request, HTTPStatus.NOT_FOUND, "This record has gone", REMOVED)


def _holds_a_thread(request: HttpRequest, response: HttpResponse) -> bool:
    """For as long as its reader takes. `hearken serve` has a fixed number of them."""
    if not response.streaming or isinstance(response, FileResponse):
        return False
    length = response.get("Content-Length")
    is_long = length is None or int(length) > BUFFERED_BYTES
    return is_long and "waitress.client_disconnected" in request.META


def _is_for_a_missing_row(error: Exception) -> bool:
    if isinstance(error, IntegrityError):
        cause = error.__cause__
        code = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", None)
        return code in FOREIGN_KEY_VIOLATIONS
    # One that is an AttributeError too comes from a key that was never set, which is a bug.
    return isinstance(error, ObjectDoesNotExist) and not isinstance(error, AttributeError)


def _refusal(request: HttpRequest, status: HTTPStatus, heading: str, message: str) -> HttpResponse:
    if "text/html" not in request.headers.get("Accept", ""):
        return JsonResponse({"detail": message}, status=status)
    page = render_to_string("operations/refusal.html", {"heading": heading, "message": message})
    return HttpResponse(page, status=status)
