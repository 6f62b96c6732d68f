"""One sound track's samples, on the file's clock and at the rate that the models listen at."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby

import av
import numpy as np
from av.container import InputContainer

from ml.audio.clock import Clock
from ml.audio.container import check_format, packets
from ml.types import Span

SAMPLE_RATE = 16_000

# Long enough to judge the channels' phase on, and to keep Python out of the inner loop.
_BLOCK_SAMPLES = 4 * SAMPLE_RATE
# Some programs write floats on the scale of integers. Anything larger is a damaged sample.
_LARGEST_SAMPLE = 2.0**31
# AMR stores a pause as frames of at most this size, which FFmpeg's decoder refuses.
_AMR_PAUSE_BYTES, _AMR_FRAME_SECONDS = 6, 0.02
# For a damaged packet that states no length, as Matroska's often do not.
_USUAL_PACKET_SECONDS = 0.02


class Track:
    def __init__(self, container: InputContainer, stream: av.AudioStream) -> None:
        self._container, self._stream = container, stream
        self._clock = Clock(container)
        self._decoded_seconds = 0.0
        self._samples_given = 0
        # Each is so many samples of silence, to follow so many that were decoded.
        self._silences: deque[tuple[int, int]] = deque()
        self._is_read = False
        # Where the file has no sound to give. These are filled with silence.
        self.gaps: list[Span] = []
        self.damaged_seconds = 0.0
        self.broke_off = False

    def sections(self) -> Iterator[tuple[int, Iterator[np.ndarray]]]:
        """For each stretch in one format, its channel count, and blocks with a column for each."""
        for (_, channels, *_), frames in groupby(self._frames(), _format_of):
            yield channels, self._with_silences(_blocks(frames, channels), channels)

    def _frames(self) -> Iterator[av.AudioFrame]:
        may_end_in_tags = self._container.format.name == "mp3"
        is_amr = self._stream.codec_context.codec.canonical_name in ("amr_nb", "amr_wb")
        for packet in packets(self._container, self._stream, on_break=self._break_off):
            if is_amr and 0 < packet.size <= _AMR_PAUSE_BYTES:
                self._clock.advance(_AMR_FRAME_SECONDS)
                self._add_silence(_AMR_FRAME_SECONDS)
                continue
            try:
                frames = self._stream.decode(packet)
            except av.FFmpegError:
                stated = float((packet.duration or 0) * (packet.time_base or 0))
                self.damaged_seconds += stated or _USUAL_PACKET_SECONDS
                self.broke_off = not may_end_in_tags
                continue
            for frame in frames:
                self.broke_off = False
                check_format(frame)
                self._keep_time(frame)
                frame.pts = None
                yield frame
        self._is_read = True

    def _break_off(self) -> None:
        """As at the join of two Ogg files that differ in rate or codec."""
        self.broke_off = True

    def _keep_time(self, frame: av.AudioFrame) -> None:
        start_ms = round(1000 * self._clock.seconds)
        if missing := self._clock.skip_to(frame.time if frame.time_base else None):
            self.gaps.append(Span(start_ms, round(1000 * self._clock.seconds)))
            self._add_silence(missing)
        self._clock.advance(frame.samples / frame.sample_rate)
        self._decoded_seconds += frame.samples / frame.sample_rate

    def _add_silence(self, seconds: float) -> None:
        place = round(self._decoded_seconds * SAMPLE_RATE)
        self._silences.append((place, round(seconds * SAMPLE_RATE)))

    def _with_silences(self, blocks: Iterable[np.ndarray], channels: int) -> Iterator[np.ndarray]:
        for block in blocks:
            while self._silences and self._silences[0][0] < self._samples_given + len(block):
                place, length = self._silences.popleft()
                before, block = np.split(block, [max(0, place - self._samples_given)])
                self._samples_given += len(before)
                yield from [before] if len(before) else []
                yield from _silence(length, channels)
            self._samples_given += len(block)
            yield block
        while self._is_read and self._silences:
            yield from _silence(self._silences.popleft()[1], channels)


def _format_of(frame: av.AudioFrame) -> tuple[int, int, str, str]:
    return frame.sample_rate, frame.layout.nb_channels, frame.layout.name, frame.format.name


def _blocks(frames: Iterable[av.AudioFrame], channels: int) -> Iterator[np.ndarray]:
    for frame in _resampled(frames):
        block = frame.to_ndarray().reshape(-1, channels)
        sound = np.abs(block) <= _LARGEST_SAMPLE  # false for NaN too
        yield np.where(sound, block, np.float32(0))


def _resampled(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    resampler = av.AudioResampler("flt", rate=SAMPLE_RATE, frame_size=_BLOCK_SAMPLES)
    for frame in frames:
        yield from resampler.resample(frame)
    yield from resampler.resample(None)


def _silence(length: int, channels: int) -> Iterator[np.ndarray]:
    for start in range(0, length, _BLOCK_SAMPLES):
        yield np.zeros((min(_BLOCK_SAMPLES, length - start), channels), np.float32)
