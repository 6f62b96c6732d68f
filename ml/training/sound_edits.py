"""Changes to a piece of sound: its length, its pitch, its edges."""

import numpy as np
from scipy import signal

from ml.audio.decode import SAMPLE_RATE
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


def coloured(samples: np.ndarray, rng: np.random.Generator, decibels: float) -> np.ndarray:
    """With each octave louder or softer by up to `decibels`, at the same level in all."""
    octaves = np.log2(np.maximum(np.fft.rfftfreq(len(samples), 1 / SAMPLE_RATE), 125) / 125)
    gains = 10 ** (np.interp(octaves, range(7), rng.uniform(-decibels, decibels, 7)) / 20)
    changed = np.fft.irfft(np.fft.rfft(samples) * gains, len(samples))
    return (changed * samples.std() / (changed.std() + 1e-12)).astype(np.float32)


def wavering(samples: np.ndarray, rng: np.random.Generator, fall: float = 0.0) -> np.ndarray:
    """With pitch and loudness that wander as a real voice's do. The pitch drops by `fall`."""
    knots = 3 + len(samples) // (120 * SAMPLES_PER_MS)
    place = np.linspace(0, knots - 1, len(samples))
    speed = np.interp(place, range(knots), rng.normal(1, 0.02, knots) - np.linspace(0, fall, knots))
    read = np.cumsum(speed) * len(samples) / speed.sum()
    swell = np.interp(place, range(knots), rng.uniform(0.65, 1.2, knots))
    return (np.interp(read, np.arange(len(samples)), samples) * swell).astype(np.float32)


def creaky(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Broken into slow, uneven pulses, as by a tight larynx."""
    periods = (rng.uniform(12, 35, 1 + len(samples) // 100) * SAMPLES_PER_MS).astype(int)
    since_pulse = np.concatenate([np.arange(period) for period in periods])[: len(samples)]
    return (1.5 * samples * np.exp(-since_pulse / (6 * SAMPLES_PER_MS))).astype(np.float32)


def swelling(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Louder and softer from phrase to phrase, as talk is and an audiobook is not."""
    knots = 2 + len(samples) // (600 * SAMPLES_PER_MS)
    decibels = rng.triangular(-12, 0, 2, knots) * rng.random()
    gains = 10 ** (np.interp(np.linspace(0, knots - 1, len(samples)), range(knots), decibels) / 20)
    return (samples * gains).astype(np.float32)
