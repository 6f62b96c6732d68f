"""Whether anything can be heard in a recording, known at once and with no model."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import av
import numpy as np

from ml.audio.container import check_format, open_sound, packets, sound_tracks
from ml.audio.probe import probe

_FRAME_MS = 50
# The sender waits while this much is decoded. A longer recording is judged by its start.
_LISTENED_MS = 5 * 60_000
# More tracks than this share that time.
_TRACKS_IN_FULL = 2
_RATE = 8_000
# Speech stands this far above the room's own noise, which the quietest frames show. Half of real
# speech still does with hiss 10 dB below it, and steady hiss alone never does.
_ABOVE_ROOM_DB = 6.0
_ROOM_QUANTILE = 0.02
# Well below what the analysis calls very quiet.
_FAINTEST_DB = -65.0
# A cough, or the phone being put down, is shorter.
_SILENT_BELOW_MS = 1500


@dataclass(frozen=True, slots=True)
class Sound:
    duration_ms: int
    # How long something is louder than the room. It need not be speech.
    audible_ms: int

    @property
    def is_silent(self) -> bool:
        return self.audible_ms < _SILENT_BELOW_MS


def listen(path: Path) -> Sound:
    found = probe(path)
    length = _LISTENED_MS // _FRAME_MS // max(1, found.tracks // _TRACKS_IN_FULL)
    tracks = [np.fromiter(islice(_levels_db(path, n), length), float) for n in range(found.tracks)]
    audible = np.zeros(max(map(len, tracks)), bool)
    for levels in filter(len, tracks):
        floor = max(_FAINTEST_DB, float(np.quantile(levels, _ROOM_QUANTILE)) + _ABOVE_ROOM_DB)
        audible[: len(levels)] |= levels > floor
    share = float(audible.mean()) if audible.size else 0
    return Sound(found.duration_ms, round(found.duration_ms * share))


def _levels_db(path: Path, number: int) -> Iterator[float]:
    resampler = av.AudioResampler("fltp", rate=_RATE, frame_size=_RATE * _FRAME_MS // 1000)
    with open_sound(path) as (container, _):
        track = sound_tracks(container)[number]
        for packet in packets(container, track):
            # A damaged packet, or one whose format differs from the first, is passed over.
            with suppress(av.FFmpegError, ValueError):
                for frame in track.decode(packet):
                    check_format(frame)
                    frame.pts = None
                    for block in resampler.resample(frame):
                        # The loudest channel, since a mix of two can cancel out.
                        power = np.nan_to_num(block.to_ndarray()).var(axis=1, dtype=float).max()
                        yield 10 * np.log10(power + 1e-12)
