"""Any recording to mono samples at the rate that the models listen at."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from ml.audio.container import check_format, check_length, no_sound, open_sound, packets
from ml.audio.mixdown import Mixdown
from ml.audio.probe import probe
from ml.types import Notice

SAMPLE_RATE = 16_000

# Long enough to judge the channels' phase on, and to keep Python out of the inner loop.
_BLOCK_SAMPLES = 4 * SAMPLE_RATE
# Tags between joined MP3 files fail to decode too. Less than a syllable lost is not worth a word.
_NOTABLE_LOSS_SECONDS = 0.2
# Some programs write floats on the scale of integers. Anything larger is a damaged sample.
_LARGEST_SAMPLE = 2.0**31
# Speech peaks within this many times its 99.9th percentile. A stray sample beyond is clipped.
_CREST = 4.0

TRUNCATED = Notice(
    "truncated",
    "The file seems to have been cut off. Only the part that could be read was analysed.",
)
DAMAGED = Notice(
    "damaged",
    "Parts of the file are damaged and were left out, so some speech may be missing.",
)


@dataclass(frozen=True, slots=True, eq=False)
class Recording:
    # float32, mono, at SAMPLE_RATE, from -1 to 1.
    samples: np.ndarray
    warnings: tuple[Notice, ...] = ()

    @property
    def duration_ms(self) -> int:
        return len(self.samples) * 1000 // SAMPLE_RATE


def decode(path: Path | str) -> Recording:
    """Raises InputError, naming the cause, for a file that cannot be analysed."""
    truncated = probe(path).truncated
    buffer = bytearray()  # grows in place, where joining arrays would need the memory twice
    with open_sound(Path(path)) as (container, track):
        frames = _Frames(container, track)
        for (_, channels, *_), section in groupby(frames, _format_of):
            _append_section(buffer, section, channels)
    if not buffer:
        raise no_sound()
    samples = np.frombuffer(buffer, np.float32)
    _fit_full_scale(samples)
    warnings = []
    if truncated or frames.ended_in_mid_packet:
        warnings.append(TRUNCATED)
    if frames.lost_seconds > _NOTABLE_LOSS_SECONDS:
        warnings.append(DAMAGED)
    return Recording(samples, tuple(warnings))


class _Frames:
    """A track's frames, passing over packets that do not decode and keeping count of them."""

    def __init__(self, container: InputContainer, track: av.AudioStream) -> None:
        self._container = container
        self._track = track
        self.lost_seconds = 0.0
        self.ended_in_mid_packet = False

    def __iter__(self) -> Iterator[av.AudioFrame]:
        seconds = 0.0
        may_end_in_tags = self._container.format.name == "mp3"
        for packet in packets(self._container, self._track):
            try:
                frames = self._track.decode(packet)
            except av.FFmpegError:
                self.lost_seconds += float((packet.duration or 0) * (packet.time_base or 0))
                self.ended_in_mid_packet = not may_end_in_tags
                continue
            for frame in frames:
                self.ended_in_mid_packet = False
                check_format(frame)
                seconds += frame.samples / frame.sample_rate
                check_length(seconds)  # again, since packets can understate their length
                frame.pts = None
                yield frame


def _format_of(frame: av.AudioFrame) -> tuple[int, int, str, str]:
    return frame.sample_rate, frame.layout.nb_channels, frame.layout.name, frame.format.name


def _append_section(buffer: bytearray, frames: Iterable[av.AudioFrame], channels: int) -> None:
    start = len(buffer)
    mixdown = Mixdown(channels)
    for frame in _resampled(frames):
        block = frame.to_ndarray().reshape(-1, channels)
        sound = np.abs(block) <= _LARGEST_SAMPLE  # false for NaN too
        buffer += mixdown.mix(np.where(sound, block, np.float32(0))).tobytes()
    section = np.frombuffer(buffer, np.float32, offset=start)
    section *= mixdown.gain


def _resampled(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    resampler = av.AudioResampler("flt", rate=SAMPLE_RATE, frame_size=_BLOCK_SAMPLES)
    for frame in frames:
        yield from resampler.resample(frame)
    yield from resampler.resample(None)


def _fit_full_scale(samples: np.ndarray) -> None:
    """Float recordings may go past full scale unharmed, so turn them down rather than clip."""
    peak = max(float(samples.max()), -float(samples.min()))
    if peak <= 1:
        return
    some = samples[:: 1 + len(samples) // 1_000_000]
    samples /= max(1.0, min(peak, _CREST * float(np.quantile(np.abs(some), 0.999))))
    np.clip(samples, -1, 1, out=samples)
