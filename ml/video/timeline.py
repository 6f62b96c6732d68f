"""Where a picture's timestamps fall on the clock that the sound, and so the draft, keeps."""

from dataclasses import dataclass
from pathlib import Path

from ml.audio.clock import Clock
from ml.audio.container import open_sound, packets, sound_tracks

# A picture runs this far before or past its sound where two clips are joined.
_OVERHANG_SECONDS = 1.0
# Clips with no picture of their own are passed over, but not without end.
_CLIPS_AHEAD = 8
# About two frames. A track that begins within this of the file's start begins with it.
START_SECONDS = 0.08


@dataclass(slots=True)
class _Clip:
    """A stretch in which the timestamps run on."""

    # The timestamp that would be time 0.
    origin: float
    start: float
    end: float


class Timeline:
    def __init__(self, path: Path) -> None:
        with open_sound(path) as (container, main):
            tracks = sound_tracks(container)
            clocks = {track.index: Clock(container) for track in tracks}
            clock = clocks[main.index]
            self._clips = [_Clip(clock.origin, 0, 0)]
            self._has_gaps = False
            for packet in packets(container, *tracks):
                if packet.pts is None:
                    continue
                own = clocks[packet.stream.index]
                self._has_gaps |= bool(own.skip_to(float(packet.pts * packet.time_base)))
                if clock.origin != self._clips[-1].origin:
                    self._clips.append(_Clip(clock.origin, clock.seconds, 0))
                own.advance(float((packet.duration or 0) * packet.time_base))
                self._clips[-1].end = clock.seconds
        self.seconds = self._clips[-1].end = max(each.seconds for each in clocks.values())
        self._at, self._reached = 0, 0.0

    @property
    def jumps(self) -> bool:
        return len(self._clips) > 1

    @property
    def is_plain(self) -> bool:
        """Whether a player of the file itself would keep the same time."""
        return not (self.jumps or self._has_gaps) and abs(self.origin) < START_SECONDS

    @property
    def origin(self) -> float:
        return self._clips[0].origin

    def time_of(self, timestamp: float) -> float | None:
        """For each frame in turn. None for one that has no sound to go with it."""
        fitting = [
            (abs(time - self._reached), at, time)
            for at, clip in enumerate(self._clips[self._at : self._at + _CLIPS_AHEAD], self._at)
            for time in [timestamp - clip.origin]
            if clip.start - _OVERHANG_SECONDS <= time <= clip.end + _OVERHANG_SECONDS
        ]
        if not fitting:
            return None
        _, self._at, self._reached = min(fitting)
        return self._reached
