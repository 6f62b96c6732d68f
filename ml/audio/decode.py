"""Any recording to mono samples on its own clock, at the rate that the models listen at."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

import numpy as np

from ml.audio.channels import Meter, OwnChannel, Place, adds_sound, own_channels
from ml.audio.container import no_sound, open_sound, sound_tracks
from ml.audio.mixdown import Mixdown
from ml.audio.probe import probe
from ml.audio.track import SAMPLE_RATE, Track
from ml.types import Notice, Span

# Tags between joined MP3 files fail to decode too. Less than a syllable lost is not worth a word.
_NOTABLE_LOSS_SECONDS = 0.2
# A shorter gap is only the sound's clock running slower than the file's.
_NOTABLE_GAP_MS = 300
# Speech peaks within this many times its 99.9th percentile. A stray sample beyond is clipped.
_CREST = 4.0
_FOR_EVER_MS = 2**62

TRUNCATED = Notice(
    "truncated",
    "The file seems to have been cut off. Only the part that could be read was analysed.",
)
DAMAGED = Notice(
    "damaged",
    "Parts of the file are damaged and were left out, so some speech may be missing.",
)
GAP = Notice(
    "sound_gap",
    "The file has no sound for a while, as when a call stalls, so some speech may be missing.",
)


@dataclass(frozen=True, slots=True, eq=False)
class Recording:
    # float32, mono, at SAMPLE_RATE, from -1 to 1.
    samples: np.ndarray
    warnings: tuple[Notice, ...] = ()
    # Silence that stands for sound which the file lacks.
    gaps: tuple[Span, ...] = ()
    # Where people have a channel each.
    channels: tuple[OwnChannel, ...] = ()

    @property
    def duration_ms(self) -> int:
        return len(self.samples) * 1000 // SAMPLE_RATE


def decode(path: Path | str) -> Recording:
    """Raises InputError, naming the cause, for a file that cannot be analysed."""
    found = probe(path)
    samples = np.zeros(0, np.float32)
    tracks: list[Track] = []
    # By each track's number, the gaps in it and the time after its end.
    heard: dict[int, list[Span]] = {}
    powers: dict[int, np.ndarray] = {}
    for number in range(found.tracks):
        sound, track, powers[number] = _mixed(Path(path), number, is_alone=found.tracks == 1)
        tracks.append(track)
        if len(sound) and (not heard or adds_sound(powers[number], [powers[n] for n in heard])):
            heard[number] = [*track.gaps, Span(len(sound) * 1000 // SAMPLE_RATE, _FOR_EVER_MS)]
            shorter, samples = sorted([samples, sound], key=len)
            samples[: len(shorter)] += shorter
    if not len(samples):
        raise no_sound()
    fit_full_scale(samples)
    by_place = {(number, at): row for number in powers for at, row in enumerate(powers[number])}
    channels = own_channels(by_place) if len(by_place) > 1 else ()
    return Recording(
        samples,
        _warnings(found.truncated, [tracks[number] for number in heard], tracks),
        tuple(gap for gap in reduce(_in_both, heard.values()) if gap.end_ms < _FOR_EVER_MS),
        tuple(replace(own, gaps=tuple(tracks[own.place[0]].gaps)) for own in channels),
    )


def decode_channel(path: Path, place: Place) -> np.ndarray:
    """One channel alone, on the same clock."""
    buffer, (number, at) = bytearray(), place
    with open_sound(path) as (container, _):
        for channels, blocks in Track(container, sound_tracks(container)[number]).sections():
            for block in blocks:
                buffer += block[:, min(at, channels - 1)].tobytes()
    return np.frombuffer(buffer, np.float32)


def fit_full_scale(samples: np.ndarray) -> None:
    """Float recordings may go past full scale unharmed, so turn them down rather than clip."""
    peak = max(float(samples.max()), -float(samples.min()))
    if peak <= 1:
        return
    some = samples[:: 1 + len(samples) // 1_000_000]
    samples /= max(1.0, min(peak, _CREST * float(np.quantile(np.abs(some), 0.999))))
    np.clip(samples, -1, 1, out=samples)


def _mixed(path: Path, number: int, *, is_alone: bool) -> tuple[np.ndarray, Track, np.ndarray]:
    """A track's channels mixed to one, and their powers, which a lone channel does not need."""
    buffer = bytearray()  # grows in place, where joining arrays would need the memory twice
    meter = Meter()
    with open_sound(path) as (container, _):
        track = Track(container, sound_tracks(container)[number])
        for channels, blocks in track.sections():
            start, mixdown = len(buffer), Mixdown(channels)
            for block in blocks:
                buffer += mixdown.mix(block).tobytes()
                if channels > 1 or not is_alone:
                    meter.add(block)
            np.frombuffer(buffer, np.float32, offset=start)[:] *= mixdown.gain
    samples = np.frombuffer(buffer, np.float32)
    return samples, track, meter.powers(len(samples))


def _in_both(ours: Sequence[Span], theirs: Sequence[Span]) -> list[Span]:
    shared, reached_ms = [], 0
    for gap in sorted([*ours, *theirs]):
        if gap.start_ms < reached_ms:
            shared.append(Span(gap.start_ms, min(gap.end_ms, reached_ms)))
        reached_ms = max(reached_ms, gap.end_ms)
    return shared


def _warnings(
    is_truncated: bool, heard: Sequence[Track], tracks: Sequence[Track]
) -> tuple[Notice, ...]:
    """A track that could not be heard at all may have been somebody's."""
    is_damaged = any(track.damaged_seconds > _NOTABLE_LOSS_SECONDS for track in tracks)
    gaps = (gap for track in heard for gap in track.gaps if gap.start_ms > 0)
    found = {
        TRUNCATED: is_truncated or any(track.broke_off for track in heard),
        DAMAGED: is_damaged,
        GAP: not is_damaged and any(gap.duration_ms >= _NOTABLE_GAP_MS for gap in gaps),
    }
    return tuple(notice for notice, applies in found.items() if applies)
