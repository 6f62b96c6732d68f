"""The sound as the models hear it: with no gaps, and with people's turns one after another.

Silence that the file merely lacks would be heard as a block, and of two people who talk at once
only one would be heard. `ml.audio.retiming` puts what was found back on the file's clock.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

import numpy as np

from ml.audio.channels import OwnChannel
from ml.audio.decode import Recording, decode_channel, fit_full_scale
from ml.audio.windows import SAMPLES_PER_MS, cut
from ml.types import Span

# Less of somebody else in a pause is an "mm" or a rustle, and may not cut a silent block in two.
_SHORTEST_TURN_MS = 400
# Kept on each side of a turn, for its faint first and last sounds.
_MARGIN_MS = 240
_MOST_GAIN_DB = 30.0


@dataclass(frozen=True, slots=True)
class Piece:
    # On the file's clock.
    span: Span
    # Pieces of one turn have only a gap between them.
    turn: int = 0
    # Among the recording's `channels`, or None for their mix.
    channel: int | None = None


class Layout:
    def __init__(self, recording: Recording, *, by_channel: bool) -> None:
        self._recording = recording
        self.duration_ms = recording.duration_ms
        whole = [Piece(Span(0, self.duration_ms))]
        turns = _turns(recording.channels, self.duration_ms) if by_channel else []
        self.pieces = [part for turn in turns or whole for part in _parts(turn, recording)]
        self.is_by_channel = bool(turns)
        self.is_as_recorded = self.pieces in ([], whole)
        self.starts_ms = [0, *accumulate(piece.span.duration_ms for piece in self.pieces)]

    def sound(self, path: Path) -> np.ndarray:
        if self.is_as_recorded:
            return self._recording.samples
        sound = np.zeros(self.starts_ms[-1] * SAMPLES_PER_MS, np.float32)
        for channel in {piece.channel for piece in self.pieces}:
            source, gain = self._source(path, channel)
            for piece, start_ms in zip(self.pieces, self.starts_ms, strict=False):
                if piece.channel == channel:
                    part = cut(source, piece.span)
                    np.multiply(part, gain, out=sound[start_ms * SAMPLES_PER_MS :][: len(part)])
        fit_full_scale(sound)
        return sound

    def piece_at(self, time_ms: int) -> Piece:
        return self.pieces[self._number_at(time_ms)]

    def channel_at(self, time_ms: int) -> int:
        return self.piece_at(time_ms).channel or 0

    def to_file(self, span: Span) -> Span:
        """It keeps its length, so that a gap makes no word or stutter longer."""
        number = self._number_at(span.middle_ms)
        shift = self.pieces[number].span.start_ms - self.starts_ms[number]
        return Span(max(0, span.start_ms + shift), min(self.duration_ms, span.end_ms + shift))

    def to_sound(self, time_ms: int) -> int:
        """Only for a layout that is not by channel."""
        after = bisect_right(self.pieces, time_ms, key=lambda piece: piece.span.start_ms)
        if after == 0:
            return 0
        span = self.pieces[after - 1].span
        # A time past the end stays past it, so that wrong times are still seen to be wrong.
        within_ms = time_ms if after == len(self.pieces) else min(time_ms, span.end_ms)
        return self.starts_ms[after - 1] + within_ms - span.start_ms

    def _number_at(self, time_ms: int) -> int:
        return min(len(self.pieces), max(1, bisect_right(self.starts_ms, time_ms))) - 1

    def _source(self, path: Path, channel: int | None) -> tuple[np.ndarray, float]:
        """Each person is brought up to the level of the loudest."""
        if channel is None:
            return self._recording.samples, 1.0
        own = self._recording.channels[channel]
        fainter_db = max(each.loud_db for each in self._recording.channels) - own.loud_db
        return decode_channel(path, own.place), 10 ** (min(fainter_db, _MOST_GAIN_DB) / 20)


def _turns(channels: Sequence[OwnChannel], duration_ms: int) -> list[Piece]:
    """A silence between two people is shared between them."""
    turns = sorted(
        (span, number) for number, own in enumerate(channels) for span in _held_floor(own, channels)
    )
    starts = [span.start_ms for span, _ in turns]
    reached = list(accumulate((span.end_ms for span, _ in turns), max))
    pieces = []
    for at, (span, channel) in enumerate(turns):
        start_ms = (reached[at - 1] + span.start_ms) // 2 if at else 0
        following = bisect_left(starts, span.end_ms)
        end_ms = (span.end_ms + starts[following]) // 2 if following < len(turns) else duration_ms
        end_ms = end_ms if reached[following - 1] == span.end_ms else span.end_ms
        start_ms = max(0, min(start_ms, span.start_ms - _MARGIN_MS))
        end_ms = min(duration_ms, max(end_ms, span.end_ms + _MARGIN_MS))
        pieces.append(Piece(Span(start_ms, end_ms), at, channel))
    return pieces


def _held_floor(own: OwnChannel, channels: Sequence[OwnChannel]) -> list[Span]:
    """Their speech, joined across the pauses in which nobody else takes a turn."""
    held: list[Span] = []
    for span in own.speech:
        pause = Span(held[-1].end_ms if held else 0, span.start_ms)
        others = (each.speech for each in channels if each is not own)
        talk = (each for speech in others for each in _touching(speech, pause))
        is_taken = any(each.overlap_ms(pause) >= _SHORTEST_TURN_MS for each in talk)
        held.append(held.pop().cover(span) if held and not is_taken else span)
    return held


def _touching(spans: Sequence[Span], within: Span) -> Sequence[Span]:
    first = bisect_right(spans, within.start_ms, key=lambda span: span.end_ms)
    return spans[first : bisect_left(spans, within.end_ms, key=lambda span: span.start_ms)]


def _parts(turn: Piece, recording: Recording) -> Iterator[Piece]:
    gaps = recording.gaps if turn.channel is None else recording.channels[turn.channel].gaps
    start_ms, end_ms = turn.span.start_ms, turn.span.end_ms
    for gap in [*_touching(gaps, turn.span), Span(end_ms, end_ms)]:
        if gap.start_ms > start_ms:
            yield replace(turn, span=Span(start_ms, gap.start_ms))
        start_ms = gap.end_ms
