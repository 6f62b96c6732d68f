"""Answers that a browser saves as a file."""

from collections.abc import Iterator

from django.http import HttpResponse, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header


def download(content: bytes, media_type: str, name: str) -> HttpResponse:
    return HttpResponse(content, content_type=media_type, headers=_attachment(name))


def streamed(content: Iterator[bytes], media_type: str, name: str) -> StreamingHttpResponse:
    # The pieces are made after the view has returned, and the clinic's time zone has lapsed.
    zone = timezone.get_current_timezone()

    def pieces() -> Iterator[bytes]:
        with timezone.override(zone):
            yield from content

    return StreamingHttpResponse(pieces(), content_type=media_type, headers=_attachment(name))


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, name) or ""}
