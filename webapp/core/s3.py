"""Files in an S3 bucket, which only the server ever talks to."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from storages.backends.s3 import S3Storage

from webapp.core.storage import CHUNK_BYTES


class BucketStorage(S3Storage):
    def chunks(self, name: str, part: range) -> Iterator[bytes]:
        """`open` would fetch all of a video for each seek in it."""
        if not part:
            return
        stored = self.bucket.Object(self._normalize_name(name))
        with closing(stored.get(Range=f"bytes={part.start}-{part.stop - 1}")["Body"]) as body:
            yield from body.iter_chunks(CHUNK_BYTES)

    def url(self, *args: Any, **kwargs: Any) -> str:
        raise ValueError("A signed address would pass by the access checks and the audit trail.")
