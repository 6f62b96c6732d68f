"""Whether people have a channel each, and when each of them speaks, from the channels' levels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from ml.audio.track import SAMPLE_RATE
from ml.types import Span

FRAME_MS = 40
_FRAME = FRAME_MS * SAMPLE_RATE // 1000
_FAINTEST_DB = -70.0
_ROOM_QUANTILE, _ABOVE_ROOM_DB = 0.02, 8.0
# These two are below the level of a channel's own loudest speech, so that its gain is no matter.
_LOUD_DB, _SPOKEN_DB = -15.0, -30.0
# A phone's two microphones differ by a few dB. One on each person differs by more than this.
_APART_DB = 12.0
_LEAST_ALONE_SHARE = 0.15
# A copy that is a few milliseconds early stands alone as each word begins.
_ALONE_BY_DELAY_SHARE = 0.05
_IN_STEP_DB, _LEAST_IN_STEP_SHARE = 2.0, 0.5
_FEWEST_FRAMES = 10
_LEAST_COVERED = 0.95
# Sound is a person's own if it is this far above what leaks in from the others.
_ABOVE_LEAK_DB = 8.0
# A room rings on in the far microphone.
_RING_FRAMES = 3
_SHORTEST_PAUSE_FRAMES = 18
_SHORTEST_SPEECH_FRAMES = 3

# A track's place among the sound tracks, and a channel's within it.
Place = tuple[int, int]


@dataclass(frozen=True, slots=True)
class OwnChannel:
    place: Place
    speech: tuple[Span, ...]
    # The level of its loudest speech, in dB of full scale.
    loud_db: float
    # Where its track has no sound to give, though another may.
    gaps: tuple[Span, ...] = ()


class Meter:
    """The power of each channel in each frame, as blocks of any length arrive."""

    def __init__(self) -> None:
        self._powers: list[np.ndarray] = []
        self._rest = np.zeros((0, 0), np.float32)

    def add(self, block: np.ndarray) -> None:
        if self._rest.shape[1] == block.shape[1] and len(self._rest):
            block = np.concatenate([self._rest, block])
        whole, self._rest = np.split(block, [len(block) // _FRAME * _FRAME])
        frames = np.ascontiguousarray(whole.T).reshape(block.shape[1], -1, _FRAME)
        self._powers.append(frames.var(axis=2))

    def powers(self, samples: int) -> np.ndarray:
        """A row a channel. If their number changed within the track's `samples`, one row."""
        if not self._powers:
            return np.zeros((1, 0))
        is_whole = sum(each.shape[1] for each in self._powers) == samples // _FRAME
        if is_whole and len({len(each) for each in self._powers}) == 1:
            return np.concatenate(self._powers, axis=1)
        return np.concatenate([each.max(axis=0) for each in self._powers])[None]


class _Levels:
    def __init__(self, power: np.ndarray, frames: int) -> None:
        db = 10 * np.log10(np.pad(power, (0, frames - len(power))) + 1e-12)
        room_db = np.quantile(db[: len(power)], _ROOM_QUANTILE) if len(power) else _FAINTEST_DB
        sounding = db > max(_FAINTEST_DB, room_db + _ABOVE_ROOM_DB)
        self.loud_db = float(np.quantile(db[sounding], 0.98)) if sounding.any() else 0.0
        self.with_room = db - self.loud_db
        self.db = np.where(sounding, self.with_room, -np.inf)
        self.loud = self.db > _LOUD_DB

    def alone(self, other: "_Levels") -> np.ndarray:
        return self.loud & (self.db > other.with_room + _APART_DB)

    def stands_alone(self, other: "_Levels") -> bool:
        return self.alone(other).sum() >= max(_FEWEST_FRAMES, _LEAST_ALONE_SHARE * self.loud.sum())

    def keeps_step(self, other: "_Levels") -> bool:
        """Whether the other rises and falls with this one's speech, and so has it too."""
        differences = (self.with_room - other.with_room)[self.loud]
        in_step = np.abs(differences - np.median(differences)) < _IN_STEP_DB
        return bool(in_step.mean() >= _LEAST_IN_STEP_SHARE)

    def is_apart_from(self, other: "_Levels") -> bool:
        """One of the two may only ever speak while the other does."""
        return any(
            one.stands_alone(two) and (two.stands_alone(one) or not two.keeps_step(one))
            for one, two in permutations([self, other])
        )


def adds_sound(track: np.ndarray, heard: Sequence[np.ndarray]) -> bool:
    """Whether a track is more than a copy of those heard so far. Each is as `Meter.powers`."""
    frames = max(each.shape[1] for each in (track, *heard))
    new, *others = (_Levels(each.max(axis=0), frames) for each in (track, *heard))
    if new.loud.sum() < _SHORTEST_SPEECH_FRAMES:
        return False
    alone = np.all([new.alone(other) for other in others], axis=0)
    is_often_alone = alone.sum() >= max(_FEWEST_FRAMES, _ALONE_BY_DELAY_SHARE * new.loud.sum())
    return is_often_alone or not any(map(new.keeps_step, others))


def own_channels(powers: Mapping[Place, np.ndarray]) -> tuple[OwnChannel, ...]:
    """Two or more, or none where the channels hear the same people."""
    frames = max(map(len, powers.values()))
    levels = {place: _Levels(power, frames) for place, power in powers.items()}
    live = [place for place in levels if levels[place].loud.sum() >= _FEWEST_FRAMES]
    chosen: dict[Place, _Levels] = {}
    # The emptiest first, so that a track which mixes the others is the one passed over.
    for place in sorted(live, key=lambda place: levels[place].loud.sum()):
        if all(map(levels[place].is_apart_from, chosen.values())):
            chosen[place] = levels[place]
    if len(chosen) < 2:
        return ()
    covered = np.any([each.db > _SPOKEN_DB for each in chosen.values()], axis=0)
    if any(covered[levels[place].loud].mean() < _LEAST_COVERED for place in live):
        return ()
    return tuple(
        OwnChannel(place, _speech(own, [o for o in chosen.values() if o is not own]), own.loud_db)
        for place, own in sorted(chosen.items())
    )


def _speech(own: _Levels, others: Sequence[_Levels]) -> tuple[Span, ...]:
    speaking = own.db > _SPOKEN_DB
    for other in others:
        alone = other.alone(own)
        leak_db = np.median(own.with_room[alone] - other.db[alone]) if alone.any() else _SPOKEN_DB
        padded = np.pad(other.db, _RING_FRAMES, constant_values=-np.inf)
        ringing = np.lib.stride_tricks.sliding_window_view(padded, 2 * _RING_FRAMES + 1).max(1)
        speaking &= own.db > ringing + leak_db + _ABOVE_LEAK_DB
    frames = np.flatnonzero(speaking)
    runs = np.split(frames, np.flatnonzero(np.diff(frames) > _SHORTEST_PAUSE_FRAMES) + 1)
    return tuple(
        Span(int(run[0]) * FRAME_MS, int(run[-1] + 1) * FRAME_MS)
        for run in runs
        if len(run) >= _SHORTEST_SPEECH_FRAMES
    )
