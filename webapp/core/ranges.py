"""Range responses, which a browser needs in order to seek in audio and which Django lacks."""

import re

from django.core.files.storage import FileSystemStorage
from django.db.models.fields.files import FieldFile
from django.http import (
    FileResponse,
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    StreamingHttpResponse,
)

from ml.opening import DeletableFile
from webapp.core.files import chunks
from webapp.core.storage import CHUNK_BYTES

# Waitress buffers up to 16 MiB of an answer before it makes the thread wait for the reader.
BUFFERED_BYTES = 8 * 2**20

_ONE_RANGE = re.compile(r"bytes=(?:([0-9]{1,18})-([0-9]{0,18})|-([0-9]{1,18}))")


class _FilePart(DeletableFile):
    def __init__(self, path: str, part: range) -> None:
        super().__init__(path)
        self.seek(part.start)
        self._stop = part.stop

    def read(self, size: int | None = -1, /) -> bytes:
        left = max(0, self._stop - self.tell())
        return super().read(left if size is None or size < 0 else min(size, left))


def ranged_response(
    request: HttpRequest, file: FieldFile, content_type: str, *, to_player: bool = True
) -> HttpResponseBase:
    """A player that is paused stops reading, so no thread may have to wait for one.

    The web server sends a file on the disk by itself. From a bucket, a player gets as much as the
    server's buffer takes, and asks for the rest. A program may not expect a short answer.
    """
    try:
        size = file.size
    except FileNotFoundError:
        raise Http404 from None
    asked = _asked_range(request.headers.get("Range", ""), size)
    if asked is not None and not asked:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    part = asked or range(size)
    response: StreamingHttpResponse
    if isinstance(file.storage, FileSystemStorage):
        response = FileResponse(_FilePart(file.path, part), content_type=content_type)
        response.block_size = CHUNK_BYTES
        del response["Content-Disposition"]
    else:
        part = part[:BUFFERED_BYTES] if asked and to_player else part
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
