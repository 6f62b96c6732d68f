from pathlib import Path

import av

from ml.audio.container import open_sound
from ml.types import InputError

# The containers that browsers play, by FFmpeg's first name for each.
_TYPES = {"mov": "video/mp4", "matroska": "video/webm"}


def video_type(path: Path) -> str:
    """The type to serve a recording's picture as, or nothing if it has none but cover art."""
    try:
        with open_sound(path) as (container, _):
            cover = av.stream.Disposition.attached_pic
            if any(cover not in track.disposition for track in container.streams.video):
                return _TYPES.get(container.format.name.split(",")[0], "")
    except InputError:
        pass
    return ""
