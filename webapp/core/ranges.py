"""Range responses, which a browser needs in order to seek in audio and which Django lacks."""

import re
from collections.abc import Iterator

from django.db.models.fields.files import FieldFile
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

CHUNK_BYTES = 64 * 1024
_ONE_RANGE = re.compile(r"bytes=(?:([0-9]{1,18})-([0-9]{0,18})|-([0-9]{1,18}))")


def ranged_response(request: HttpRequest, file: FieldFile, content_type: str) -> HttpResponseBase:
    size = file.size
    asked = _asked_range(request.headers.get("Range", ""), size)
    if asked is not None and not asked:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    part = asked or range(size)
    response = StreamingHttpResponse(_read(file, part), content_type=content_type)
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


def _read(file: FieldFile, part: range) -> Iterator[bytes]:
    with file.open("rb") as stream:
        stream.seek(part.start)
        for position in part[::CHUNK_BYTES]:
            yield stream.read(min(CHUNK_BYTES, part.stop - position))
