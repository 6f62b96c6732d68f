import logging
import time

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from webapp.core.middleware import Handler
from webapp.operations import disk, metrics

logger = logging.getLogger(__name__)

NO_ROOM = (
    "The server’s disk is too full to take this file, so it was not saved. "
    "Keep your copy, and tell whoever runs the server."
)
INSUFFICIENT_STORAGE = 507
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
        if "text/html" not in request.headers.get("Accept", ""):
            return JsonResponse({"detail": NO_ROOM}, status=INSUFFICIENT_STORAGE)
        page = render_to_string("operations/no_room.html", {"message": NO_ROOM})
        return HttpResponse(page, status=INSUFFICIENT_STORAGE)

    return middleware
