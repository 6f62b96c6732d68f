"""Range responses, which a browser needs in order to seek in audio and which Django lacks."""

import re

from django.db.models.fields.files import FieldFile
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

from webapp.core.files import chunks

_ONE_RANGE = re.compile(r"bytes=(?:([0-9]{1,18})-([0-9]{0,18})|-([0-9]{1,18}))")


def ranged_response(request: HttpRequest, file: FieldFile, content_type: str) -> HttpResponseBase:
    try:
        size = file.size
    except FileNotFoundError:
        raise Http404 from None
    asked = _asked_range(request.headers.get("Range", ""), size)
    if asked is not None and not asked:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    part = asked or range(size)
    response = StreamingHttpResponse(chunks(str(file.name), part), content_type=content_type)
    response["Accept-Ranges"] = "bytes"
    response["Content-Length"] = len(part)
    if asked:
        response.status_code = 206
        response["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{size}"
    return response


def _asked_range(header: str, size: int) -> range | None:
    """None where HTTP lets a server ignore the header; empty if no byte asked for exists."""
    match = _ONE_RANGE.fullmatch(header)
    if not match:
        return None
    first, last, tail = match.groups()
    if tail:
        return range(max(0, size - int(tail)), size)
    return range(int(first), min(int(last) + 1, size) if last else size)
