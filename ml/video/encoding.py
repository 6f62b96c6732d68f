"""Any picture as small H.264, upright and deinterlaced."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, groupby
from pathlib import Path

import av
from av.container import OutputContainer
from av.filter import Graph

from ml.audio.container import open_sound, picture_tracks
from ml.video.picture import frames
from ml.video.timeline import Timeline

# Enough to see a face by, beside a transcript.
LONGEST_SIDE = 640
MOST_FRAMES_A_SECOND = 30
# The index comes first, so that a player can start at once.
MP4_OPTIONS = {"movflags": "faststart"}
# A keyframe every second or so keeps a click on a word quick.
_ENCODER_OPTIONS = {"preset": "veryfast", "crf": "26", "g": "30", "bf": "0"}
_TIME_BASE = Fraction(1, 1000)
# By the degrees anticlockwise that a phone asks for.
_TURNS = {
    90: [("transpose", "cclock")],
    180: [("hflip", ""), ("vflip", "")],
    270: [("transpose", "clock")],
}

Size = tuple[int, int]


def encode(path: Path, target: Path, timeline: Timeline, report: Callable[[float], None]) -> bool:
    """False if there was no frame to show."""
    with open_sound(path) as (container, _):
        track = picture_tracks(container)[0]
        if track.codec_context is None:
            return False
        track.thread_type = "AUTO"
        timed = _timed(frames(container, track), track, timeline, report)
        if (first := next(timed, None)) is None:
            return False
        fitting = _Fitting(first, track.sample_aspect_ratio or Fraction(1))
        with av.open(str(target), "w", "mp4", MP4_OPTIONS) as copy:
            _write(copy, fitting.fitted(chain([first], timed)))
    return True


def _timed(
    decoded: Iterable[av.VideoFrame],
    track: av.VideoStream,
    timeline: Timeline,
    report: Callable[[float], None],
) -> Iterator[av.VideoFrame]:
    last_turn = -1
    for frame in decoded:
        stamp = frame.best_effort_timestamp
        time = None if stamp is None else timeline.time_of(float(stamp * (track.time_base or 0)))
        if time is None:
            continue
        report(min(1, max(0, time) / (timeline.seconds or 1)))
        # Off the whole number, so that rounding drops no frame of a film at just this rate.
        turn = int(max(0, time) * MOST_FRAMES_A_SECOND + 0.25)
        if turn > last_turn:
            # Browsers differ over a picture that starts late, so its first frame is held from 0.
            pts = round(time / _TIME_BASE) if last_turn >= 0 else 0
            frame.pts, frame.time_base, last_turn = pts, _TIME_BASE, turn
            yield frame


class _Fitting:
    """Gives every frame the size of the first, though a call's picture changes its own."""

    def __init__(self, first: av.VideoFrame, pixel_shape: Fraction) -> None:
        self._degrees, self._pixel_shape = first.rotation % 360, pixel_shape
        self._size = self._within(first, (LONGEST_SIDE, LONGEST_SIDE), most_zoom=1)

    def fitted(self, timed: Iterable[av.VideoFrame]) -> Iterator[av.VideoFrame]:
        for _, alike in groupby(timed, lambda each: (each.width, each.height, each.format.name)):
            first = next(alike)
            graph = self._graph(first)
            for frame in chain([first], alike, [None]):
                graph.push(frame)
                with suppress(av.BlockingIOError, av.EOFError):
                    while True:
                        yield graph.vpull()

    def _within(self, frame: av.VideoFrame, room: Size, most_zoom: float = float("inf")) -> Size:
        width, height = float(frame.width * self._pixel_shape), float(frame.height)
        if self._degrees in (90, 270):
            width, height = height, width
        zoom = min(room[0] / width, room[1] / height, most_zoom)
        return 2 * max(1, round(width * zoom / 2)), 2 * max(1, round(height * zoom / 2))

    def _graph(self, frame: av.VideoFrame) -> Graph:
        width, height = self._within(frame, self._size)
        if self._degrees in (90, 270):
            width, height = height, width
        steps = [
            ("bwdif", "mode=send_frame:deint=interlaced"),
            ("scale", f"{width}:{height}:out_color_matrix=bt709:out_range=tv"),
            ("format", "yuv420p"),
            *_TURNS.get(self._degrees, []),
            ("pad", f"{self._size[0]}:{self._size[1]}:-1:-1"),
            ("buffersink", ""),
        ]
        graph = Graph()
        source = graph.add_buffer(
            width=frame.width, height=frame.height, format=frame.format, time_base=_TIME_BASE
        )
        graph.link_nodes(source, *(graph.add(name, given or None) for name, given in steps))
        graph.configure()
        return graph


def _write(copy: OutputContainer, fitted: Iterator[av.VideoFrame]) -> None:
    first = next(fitted)
    stream = copy.add_stream("libx264", MOST_FRAMES_A_SECOND, _ENCODER_OPTIONS)
    stream.width, stream.height, stream.time_base = first.width, first.height, _TIME_BASE
    codec = stream.codec_context
    codec.time_base = _TIME_BASE
    # With these a browser shows a phone's HDR in its right colours.
    for tag in ("colorspace", "color_range", "color_primaries", "color_trc"):
        setattr(codec, tag, getattr(first, tag))
    for frame in chain([first], fitted):
        # Else the encoder would make a keyframe wherever the camera did.
        frame.pict_type = av.video.frame.PictureType.NONE
        copy.mux(stream.encode(frame))
    copy.mux(stream.encode(None))
