"""Changes to a piece of sound: its length, its pitch, its edges."""

import numpy as np
from scipy import signal

from ml.audio.windows import SAMPLES_PER_MS


def faded(samples: np.ndarray, in_ms: int = 4, out_ms: int = 4) -> np.ndarray:
    place = np.arange(len(samples)) + 0.5
    rise, fall = place / (in_ms * SAMPLES_PER_MS), place[::-1] / (out_ms * SAMPLES_PER_MS)
    return (samples * np.minimum(1, np.minimum(rise, fall))).astype(np.float32)


def sped_up(samples: np.ndarray, factor: float) -> np.ndarray:
    """Faster and higher by the same factor, formants included."""
    return signal.resample_poly(samples, 100, round(100 * factor)).astype(np.float32)


def stretched(samples: np.ndarray, length: int, grain_ms: int = 30) -> np.ndarray:
    """Made `length` samples long at the same pitch, by overlapping grains that match (WSOLA)."""
    grain = grain_ms * SAMPLES_PER_MS
    hop = reach = grain // 2
    source = np.pad(samples, (0, max(0, 2 * grain - len(samples))), mode="reflect")
    window = signal.get_window("hann", grain)
    result, weight = np.zeros(length + grain), np.zeros(length + grain)
    last_start, start = len(source) - grain, 0
    for place in range(0, length, hop):
        result[place : place + grain] += window * source[start : start + grain]
        weight[place : place + grain] += window
        wanted = min(last_start, round((place + hop) / length * last_start))
        first, last = max(0, wanted - reach), min(last_start, wanted + reach)
        sequel = source[start + hop : start + grain]
        start = first + int(np.correlate(source[first : last + hop], sequel).argmax())
    return (result / np.maximum(weight, 0.1))[:length].astype(np.float32)


def noise_like(samples: np.ndarray, length: int, rng: np.random.Generator) -> np.ndarray:
    """Noise with the spectrum and level of `samples`: a held hiss, or a room's tone."""
    frequencies, power = signal.welch(samples, nperseg=min(256, len(samples)))
    shape = np.sqrt(np.interp(np.fft.rfftfreq(length), frequencies, power))
    noise = np.fft.irfft(np.fft.rfft(rng.standard_normal(length)) * shape, length)
    return (noise * samples.std() / (noise.std() + 1e-12)).astype(np.float32)
