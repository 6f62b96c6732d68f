from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    # A recording made in the browser is played from a blob.
    "frame-ancestors 'none'; media-src 'self' blob:"
)
PERMISSIONS_POLICY = "microphone=(self), camera=(self), geolocation=(), display-capture=()"


def private_pages(get_response: Handler) -> Handler:
    """Pages load nothing from elsewhere, run no inline script, and stay in no cache."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        response["Permissions-Policy"] = PERMISSIONS_POLICY
        # No other site may embed a recording.
        response["Cross-Origin-Resource-Policy"] = "same-origin"
        response["Cache-Control"] = "private, no-store"
        return response

    return middleware
