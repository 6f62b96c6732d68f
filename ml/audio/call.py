"""Joins the files of one call, a file for each person, as the tracks of one file."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from heapq import merge
from pathlib import Path

import av
from av.container import InputContainer, OutputContainer
from av.stream import Stream

from ml.audio.container import MAX_TRACKS, open_sound, packets, picture_tracks, sound_tracks
from ml.audio.probe import probe
from ml.audio.truncation import CUT_OFF_TAG
from ml.types import InputError

CALL_SUFFIX = ".mkv"
# With no random ids, a call that is added twice is known by its checksum.
_SAME_EVERY_TIME = {"fflags": "+bitexact"}


def join_call(files: Sequence[tuple[str, Path]], target: Path) -> None:
    """Each file comes with the name that its user knows. All are taken to start together.

    Sound and pictures are copied as they are. Raises InputError, naming the file and the cause.
    """
    with ExitStack() as stack:
        joined = stack.enter_context(av.open(str(target), "w", "matroska", _SAME_EVERY_TIME))
        sources = []
        for name, path in files:
            try:
                if probe(path).truncated:
                    joined.metadata[CUT_OFF_TAG] = "yes"
                container, _ = stack.enter_context(open_sound(path))
                sources.append(_copied(container, _copies(container, joined)))
            except InputError as error:
                raise InputError(f"{name}: {error}") from error
        if len(joined.streams.audio) > MAX_TRACKS:
            raise InputError(f"A call may have up to {MAX_TRACKS} sound tracks.")
        try:
            for packet in merge(*sources, key=lambda each: (each.dts or 0) * (each.time_base or 0)):
                joined.mux(packet)
        except ValueError as error:
            raise InputError("These files cannot be joined. Save each as WAV first.") from error


def _copies(container: InputContainer, joined: OutputContainer) -> dict[int, Stream]:
    try:
        return {
            track.index: joined.add_stream_from_template(track, opaque=True)
            for track in [*sound_tracks(container), *picture_tracks(container)[:1]]
        }
    except ValueError as error:
        raise InputError("This kind of file cannot be joined to others. Save it as WAV.") from error


def _copied(container: InputContainer, copies: dict[int, Stream]) -> Iterator[av.Packet]:
    for packet in packets(container):
        if packet.size and packet.pts is not None and packet.stream.index in copies:
            origin = round((container.start_time or 0) / av.time_base / packet.time_base)
            pts, dts = (
                packet.pts - origin,
                (packet.pts if packet.dts is None else packet.dts) - origin,
            )
            # A trimmed file keeps what was cut off before time 0, and that would delay the others.
            if packet.stream.type == "video":
                pts, dts = max(0, pts), max(0, dts)  # later pictures are built on these
            elif pts < 0 and pts + (packet.duration or 0) <= 0:
                continue
            packet.pts, packet.dts = pts, dts
            packet.stream = copies[packet.stream.index]
            yield packet
