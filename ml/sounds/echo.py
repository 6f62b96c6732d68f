"""Takes out a call's echo, which the models would hear as every sound said twice.

A delayed copy ripples the spectrum, so it shows as a peak in the cepstrum at its delay.
"""

from itertools import pairwise

import numpy as np
from scipy import fft, signal
from scipy.ndimage import uniform_filter1d

from ml.audio.windows import SAMPLES_PER_MS

# Sooner is a room's ring, which doubles no sound.
SOONEST = 100 * SAMPLES_PER_MS
LATEST = 900 * SAMPLES_PER_MS
# A call's delay drifts, so each block is treated by itself.
BLOCK = 30_000 * SAMPLES_PER_MS
SEARCH_FRAME = 2**15
FILTER_FRAME = 2**16
WINDOW = ("tukey", 0.25)
# The peak's height, which is about the echo's level, and its standard deviations. Speech with no
# echo stays under 0.03 and 10.
FAINTEST = 0.05
LEAST_DEVIATIONS = 15
# An echo rings on for this long, after passing through the far room.
LEAD, TAIL = 5 * SAMPLES_PER_MS, 150 * SAMPLES_PER_MS
SMOOTHING = 4 * SAMPLES_PER_MS


def without_echo(samples: np.ndarray) -> np.ndarray:
    """The very same array, where no echo is found."""
    cleaned = samples
    edges = np.linspace(0, len(samples), max(1, len(samples) // BLOCK) + 1).astype(int)
    for start, end in pairwise(edges):
        if delay := _delay(samples[start:end]):
            cleaned = samples.copy() if cleaned is samples else cleaned
            before = min(start, FILTER_FRAME)
            inverse = _inverse_filter(samples[start:end], delay)
            filtered = signal.fftconvolve(samples[start - before : end], inverse)
            cleaned[start:end] = filtered[before : before + end - start]
    return cleaned


def _delay(sound: np.ndarray) -> int | None:
    """An echo follows all the speech, where a beep or a stutter repeats in one place."""
    if len(sound) < 2 * SEARCH_FRAME:
        return None
    power = _spectra(sound, SEARCH_FRAME)
    loudness = power.sum(0)
    if not loudness.any():
        return None
    cepstra = _cepstrum(power[:, loudness >= loudness.max() / 100])[SOONEST : LATEST * 2]
    mean = cepstra.mean(1)
    peak = int(np.abs(mean[: LATEST - SOONEST]).argmax())
    usual = np.quantile(np.sign(mean[peak]) * cepstra[peak], 0.25)
    is_clear = usual > max(FAINTEST, LEAST_DEVIATIONS * mean.std())
    return SOONEST + peak if is_clear and not _is_a_run(sound, SOONEST + peak) else None


def _is_a_run(sound: np.ndarray, delay: int) -> bool:
    """What is said again and again matches itself at twice the delay too. An echo does not."""
    edges = np.diff(sound)
    once, twice = (abs(edges[lag:] @ edges[:-lag]) for lag in (delay, 2 * delay))
    return bool(twice > once / 3)


def _inverse_filter(sound: np.ndarray, delay: int) -> np.ndarray:
    cepstrum = _cepstrum(_spectra(sound, FILTER_FRAME).mean(1, keepdims=True))[:, 0]
    near = np.zeros(FILTER_FRAME, bool)
    for multiple in range(delay, FILTER_FRAME // 2, delay):
        near[multiple - LEAD : min(multiple + TAIL, FILTER_FRAME // 2)] = True
    # What does not stand out from the speech's own cepstrum is left alone.
    chance = 4 * np.median(cepstrum[SOONEST : LATEST * 2] ** 2)
    sure = 1 - chance / np.maximum(uniform_filter1d(cepstrum**2, SMOOTHING), chance)
    return fft.irfft(np.exp(-fft.rfft(cepstrum * sure * near)))


def _spectra(sound: np.ndarray, frame: int) -> np.ndarray:
    return signal.spectrogram(sound, window=WINDOW, nperseg=frame, noverlap=frame // 2)[2]


def _cepstrum(power: np.ndarray) -> np.ndarray:
    return fft.irfft(np.log(power + 1e-6 * power.mean(0)), axis=0)
