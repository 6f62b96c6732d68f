"""A silent copy of a recording's picture that browsers play, on the clock of its draft."""

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import av

from ml.audio.container import open_sound, packets, picture_tracks
from ml.types import InputError
from ml.video.encoding import MP4_OPTIONS, encode
from ml.video.picture import MP4, WEBM, frames, type_for
from ml.video.timeline import Timeline

UNREADABLE = "Its picture is damaged, or is in a codec that cannot be read."
# The others give a packet no time to be shown at.
_TIMED_FORMATS = ("mov", "matroska", "mpegts")
_TIME_BASE = Fraction(1, 90_000)


def write_copy(
    path: Path, target: Path, report: Callable[[float], None], *, must_encode: bool = False
) -> str:
    """Returns its type. `report` is given the share that is done."""
    timeline = Timeline(path)
    copied_as = "" if must_encode or timeline.jumps else _type_of_packets(path)
    if copied_as and (shown := _times_shown(path, timeline)):
        _copy_packets(path, target, copied_as, shown, report)
        return copied_as
    if not encode(path, target, timeline, report):
        raise InputError(UNREADABLE)
    return MP4


def _type_of_packets(path: Path) -> str:
    with open_sound(path) as (container, _):
        if not (tracks := picture_tracks(container)):
            raise InputError("The file has no picture.")
        first = next(frames(container, tracks[0]), None)
        is_timed = container.format.name.split(",")[0] in _TIMED_FORMATS
        return type_for(tracks[0], first) if first and is_timed and not first.rotation else ""


def _times_shown(path: Path, timeline: Timeline) -> list[int]:
    """For each packet in turn. None at all if the packets cannot serve as they are."""
    times: list[int] = []
    with open_sound(path) as (container, _):
        for packet in packets(container, picture_tracks(container)[0]):
            if not packet.size:
                continue
            if packet.pts is None or packet.is_corrupt or not (times or packet.is_keyframe):
                return []
            times.append(round((packet.pts * packet.time_base - timeline.origin) / _TIME_BASE))
    if not times or times[0] != min(times) or times[0] < -1 or len(set(times)) < len(times):
        return []
    # Browsers differ over a picture that starts late, so its first frame is held from 0.
    return [0, *times[1:]]


def _copy_packets(
    path: Path, target: Path, copied_as: str, shown: list[int], report: Callable[[float], None]
) -> None:
    # Matroska keeps no times to decode at, which MP4 needs.
    in_order = sorted(shown)
    lead = max(turn - time for turn, time in zip(in_order, shown, strict=True))
    name, options = ("webm", {}) if copied_as == WEBM else ("mp4", MP4_OPTIONS)
    with open_sound(path) as (container, _), av.open(str(target), "w", name, options) as copy:
        track = picture_tracks(container)[0]
        stream = copy.add_stream_from_template(track, opaque=True)
        stream.time_base = _TIME_BASE
        for number, packet in enumerate(each for each in packets(container, track) if each.size):
            packet.duration = round((packet.duration or 0) * packet.time_base / _TIME_BASE)
            packet.stream, packet.time_base = stream, _TIME_BASE
            packet.pts, packet.dts = shown[number], in_order[number] - lead
            copy.mux(packet)
            report(number / len(shown))
