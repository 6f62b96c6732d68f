"""What an unfinished run has done so far, so that the same command goes on from there."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

Row = dict[str, Any]


class Journal:
    def __init__(self, folder: Path, settings: object) -> None:
        """A run with other `settings` has a journal of its own, and so starts afresh."""
        digest = hashlib.sha256(ascii(settings).encode()).hexdigest()[:16]
        self._path = folder / f".unfinished-{digest}"
        self._rows = {entry["input"]: entry["row"] for entry in self._entries()}

    def row_of(self, path: Path, results: Sequence[Path]) -> Row | None:
        """If that file was finished, has not changed since, and still has its results."""
        row = self._rows.get(_state(path))
        return row if row and all(result.exists() for result in results) else None

    def add(self, path: Path, row: Row) -> None:
        # A line of its own, even after one that a crash cut short.
        with self._path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps({"input": _state(path), "row": row}))

    def close(self) -> None:
        self._path.unlink(missing_ok=True)

    def _entries(self) -> Iterator[dict[str, Any]]:
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            with suppress(ValueError):
                yield json.loads(line)


def _state(path: Path) -> str:
    with suppress(OSError):
        status = path.stat()
        return f"{path.absolute()} {status.st_size} {status.st_mtime_ns}"
    return ""
