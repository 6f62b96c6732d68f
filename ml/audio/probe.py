"""A quick look at a recording, which reads its packets and as a rule decodes only the first."""

from collections import Counter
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
    with open_sound(path) as (container, _):
        tracks = {each.index: each for each in sound_tracks(container)}
        clocks = {index: Clock(container) for index in tracks}
        last_time = 0.0
        heard: set[int] = set()
        # Those that need no more decoding: their packets are believed, or nothing comes of them.
        settled: set[int] = set()
        bad_packets: Counter[int] = Counter()
        for packet in packets(container):
            if packet.time_base is None:
                continue
            tick = float(packet.time_base)
            length = (packet.duration or 0) * tick
            if packet.pts is not None:
                last_time = max(last_time, packet.pts * tick + length)
            if not (clock := clocks.get(index := packet.stream.index)):
                continue
            clock.skip_to(None if packet.pts is None else packet.pts * tick)
            if index not in settled:
                if decoded := _decoded_seconds(tracks[index], packet):
                    heard.add(index)
                bad_packets[index] += index not in heard
                if 0 < _LEAST_STATED * decoded <= length or bad_packets[index] > _MAX_BAD_PACKETS:
                    settled.add(index)
                if not heard and len(settled) == len(tracks):
                    break
                length = max(length, decoded)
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
