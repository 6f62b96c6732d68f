"""Finds prolongations with no trained model: a held sound keeps the shape of its spectrum.

After Alharbi and colleagues' autocorrelation detector. The settings were chosen on the `train`
fold of the stuttering corpus.
"""

from functools import cache

import numpy as np
from scipy.fft import rfft, rfftfreq
from scipy.ndimage import uniform_filter1d

from ml.audio.decode import SAMPLE_RATE
from ml.types import Span

FRAME_MS = 20
# Two frames are alike if their spectra, less the voice's average one, correlate above this.
ALIKE = 0.8
# A run is a prolongation once it is this many times as long as the speaker's usual run, which
# follows the rate of speech, and no shorter than a slow vowel.
TIMES_USUAL_RUN = 2.0
MIN_PROLONGATION_MS = 500

_HOP = FRAME_MS * SAMPLE_RATE // 1000
_WINDOW = 2 * _HOP
# Bands this wide blur the harmonics, so that a change of pitch does not end a run.
_BANDS, _LOWEST_HZ, _HIGHEST_HZ = 16, 100, 7000
# Neighbouring windows overlap and are always somewhat alike, so compare every other one.
_LAG = 2
# Steadies the spectrum of a hiss such as "s", which is random from frame to frame.
_SMOOTHING_FRAMES = 3
# The voice's average spectrum is taken over 10 s, which no one prolongation fills.
_AVERAGE_FRAMES = 501
# A frame is silent this far below the loud speech, or this near the background.
_BELOW_LOUD_DB, _ABOVE_FLOOR_DB = 40.0, 6.0
# With no pause in a recording, its floor is speech. Frames this near the loudest always count.
_SURELY_SOUND_DB = 10.0
_BLOCK_FRAMES = 3000


def sustained_ms(samples: np.ndarray) -> np.ndarray:
    """For each 20 ms frame, the length of the run of alike, sounding frames that it is in."""
    lengths = np.zeros(len(samples) // _HOP, np.float32)
    for start, end in _runs(samples):
        lengths[start:end] = np.maximum(lengths[start:end], (end - start) * FRAME_MS)
    return lengths


def find_prolongations(samples: np.ndarray) -> list[Span]:
    """The runs that are longer than the rate of this speech explains."""
    spans = [Span(start * FRAME_MS, end * FRAME_MS) for start, end in _runs(samples)]
    if not spans:
        return []
    usual = float(np.median([span.duration_ms for span in spans]))
    shortest = max(MIN_PROLONGATION_MS, TIMES_USUAL_RUN * usual)
    return [span for span in spans if span.duration_ms >= shortest]


def _runs(samples: np.ndarray) -> list[tuple[int, int]]:
    """Each run's first frame and the one after its last."""
    if len(samples) // _HOP <= _LAG:
        return []
    power = _band_power(samples)
    sounding = _is_sounding(power)
    shapes = _shapes(power, sounding)
    alike = np.einsum("ij,ij->i", shapes[:-_LAG], shapes[_LAG:]) > ALIKE
    alike &= sounding[:-_LAG] & sounding[_LAG:]
    edges = np.flatnonzero(np.diff(alike, prepend=False, append=False)).tolist()
    return [(start, end + _LAG) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _band_power(samples: np.ndarray) -> np.ndarray:
    count, margin = len(samples) // _HOP, (_WINDOW - _HOP) // 2
    taper = np.hanning(_WINDOW).astype(np.float32)
    blocks = []
    for first in range(0, count, _BLOCK_FRAMES):
        start, end = first * _HOP - margin, min(count, first + _BLOCK_FRAMES) * _HOP + margin
        block = np.pad(samples[max(0, start) : end], (max(0, -start), max(0, end - len(samples))))
        windows = np.lib.stride_tricks.sliding_window_view(block, _WINDOW)[::_HOP]
        blocks.append(np.abs(rfft(windows * taper)) ** 2 @ _mel_filters())
    return np.concatenate(blocks).astype(np.float64)


@cache
def _mel_filters() -> np.ndarray:
    def mel(hertz: np.ndarray | int) -> np.ndarray:
        return np.log1p(np.divide(hertz, 700))

    centres, step = np.linspace(mel(_LOWEST_HZ), mel(_HIGHEST_HZ), _BANDS + 2, retstep=True)
    distances = np.abs(mel(rfftfreq(_WINDOW, 1 / SAMPLE_RATE))[:, None] - centres[1:-1])
    return np.maximum(0, 1 - distances / step).astype(np.float32)


def _is_sounding(power: np.ndarray) -> np.ndarray:
    total = power.sum(axis=1)
    if not total.any():
        return total > 0
    level = 10 * np.log10(total + 1e-20)
    floor, loud = np.quantile(level[total > 0], [0.05, 0.95])
    background = min(floor + _ABOVE_FLOOR_DB, loud - _SURELY_SOUND_DB)
    return level > max(loud - _BELOW_LOUD_DB, background)


def _shapes(power: np.ndarray, sounding: np.ndarray) -> np.ndarray:
    """Unit vectors, whose dot product is the correlation of two frames' log spectra."""
    shapes = np.log(np.maximum(uniform_filter1d(power, _SMOOTHING_FRAMES, axis=0), 1e-12))
    weights = sounding[:, None].astype(float)
    sums = uniform_filter1d(shapes * weights, _AVERAGE_FRAMES, axis=0, mode="constant")
    counts = uniform_filter1d(weights, _AVERAGE_FRAMES, axis=0, mode="constant")
    shapes -= sums / np.maximum(counts, 1 / _AVERAGE_FRAMES)
    shapes -= shapes.mean(axis=1, keepdims=True)
    return shapes / (np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-9)
