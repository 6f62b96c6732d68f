"""Whether a recording has a picture, and what browsers make of it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
from av.container import InputContainer

from ml.audio.container import open_sound, packets, picture_tracks
from ml.video.timeline import START_SECONDS, Timeline

MP4, WEBM = "video/mp4", "video/webm"
NEEDS_COPY = "video/x-other"

# The codecs that every browser has, and the container that each is played from.
_TYPE_BY_CODEC = {"h264": MP4, "vp8": WEBM, "vp9": WEBM}
_PIXEL_FORMATS = ("yuv420p", "yuvj420p")
# A browser opens the sound too, even to play the picture muted.
_SOUND_CODECS = {MP4: ("aac", "mp3"), WEBM: ("opus", "vorbis")}


def video_type(path: Path) -> str:
    """The type to serve the file as, or NEEDS_COPY, or nothing if it has no picture."""
    with open_sound(path) as (container, sound):
        if not (tracks := picture_tracks(container)):
            return ""
        first = next(frames(container, tracks[0]), None)
        served_as = _container_type(container, path)
        plays = (
            first is not None
            and served_as
            and served_as == type_for(tracks[0], first)
            and sound.codec_context.codec.canonical_name in _SOUND_CODECS[served_as]
            and abs(first.time or 0) < START_SECONDS
        )
    return served_as if plays and Timeline(path).is_plain else NEEDS_COPY


def type_for(track: av.VideoStream, frame: av.VideoFrame) -> str:
    """What a browser would play these packets from, as they are. Nothing if it would not."""
    if frame.interlaced_frame or frame.format.name not in _PIXEL_FORMATS:
        return ""
    return _TYPE_BY_CODEC.get(track.codec_context.codec.canonical_name, "")


def frames(container: InputContainer, track: av.VideoStream) -> Iterator[av.VideoFrame]:
    """All that can be decoded."""
    if track.codec_context is None:
        return
    for packet in packets(container, track):
        with suppress(av.FFmpegError):
            yield from track.decode(packet)


def _container_type(container: InputContainer, path: Path) -> str:
    name = container.format.name.split(",")[0]
    if name == "matroska":
        # FFmpeg reads both as one format. The header names which it is.
        with path.open("rb") as file:
            return WEBM if b"webm" in file.read(64) else ""
    return MP4 if name == "mov" else ""
