"""Opens a file so that it can still be deleted, which on Windows has to be asked for."""

import os
import sys
from io import FileIO


class DeletableFile(FileIO):
    """For reading. An erasure must not wait for a paused player, or for an analysis to end."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        super().__init__(os.fspath(path), opener=_open)


if sys.platform == "win32":
    import _winapi
    import msvcrt

    _SHARE_READ_WRITE_DELETE = 0b111

    def _open(path: str, flags: int) -> int:
        access, sharing = _winapi.GENERIC_READ, _SHARE_READ_WRITE_DELETE
        handle = _winapi.CreateFile(path, access, sharing, 0, _winapi.OPEN_EXISTING, 0, 0)
        return msvcrt.open_osfhandle(handle, flags)

else:
    _open = os.open
