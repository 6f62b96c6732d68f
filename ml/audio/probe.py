"""A quick look at a recording, which reads its packets and as a rule decodes only the first."""

from dataclasses import dataclass
from pathlib import Path

import av

from ml.audio.clock import Clock
from ml.audio.container import check_format, no_sound, open_sound, packets, sound_tracks
from ml.audio.truncation import is_cut_off

# A stream that starts in mid-frame recovers within a few packets; this many is half a minute.
_MAX_BAD_PACKETS = 1000
# Packets are believed once one states at least this share of what it decodes to. Some state none.
_LEAST_STATED = 0.5


@dataclass(frozen=True, slots=True)
class Probe:
    # From the packets, so within a codec's padding of the decoded length.
    duration_ms: int
    truncated: bool
    tracks: int


def probe(path: Path | str) -> Probe:
    """Raises InputError, naming the cause, for a file that cannot be analysed."""
    path = Path(path)
    with open_sound(path) as (container, track):
        clocks = {each.index: Clock(container) for each in sound_tracks(container)}
        last_time = 0.0
        heard, is_believed, bad_packets = False, False, 0
        for packet in packets(container):
            if packet.time_base is None:
                continue
            tick = float(packet.time_base)
            length = (packet.duration or 0) * tick
            if packet.pts is not None:
                last_time = max(last_time, packet.pts * tick + length)
            if not (clock := clocks.get(packet.stream.index)):
                continue
            clock.skip_to(None if packet.pts is None else packet.pts * tick)
            if packet.stream.index == track.index and not is_believed:
                decoded = _decoded_seconds(track, packet)
                is_believed = 0 < _LEAST_STATED * decoded <= length
                heard, length = heard or decoded > 0, max(length, decoded)
                bad_packets += not heard
                if bad_packets > _MAX_BAD_PACKETS:
                    break
            clock.advance(length)
        if not heard:
            raise no_sound()
        duration_ms = round(1000 * max(clock.seconds for clock in clocks.values()))
        return Probe(duration_ms, is_cut_off(path, container, last_time), len(clocks))


def _decoded_seconds(track: av.AudioStream, packet: av.Packet) -> float:
    try:
        frames = track.decode(packet)
    except av.FFmpegError:
        return 0.0
    for frame in frames:
        check_format(frame)
    return sum(frame.samples / frame.sample_rate for frame in frames)
