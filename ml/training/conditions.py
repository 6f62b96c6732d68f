"""Other rooms, microphones and voices, made from clean speech. Each keeps its timing."""

from collections.abc import Callable

import numpy as np
from scipy import signal

from ml.audio.decode import SAMPLE_RATE
from ml.training.sound_edits import coloured, sped_up, stretched

Condition = Callable[[np.ndarray, np.random.Generator], np.ndarray]


def noise(samples: np.ndarray, rng: np.random.Generator, snr_db: float = 10) -> np.ndarray:
    """Noise between white and brown."""
    spectrum = np.fft.rfft(rng.standard_normal(len(samples)))
    hertz = np.fft.rfftfreq(len(samples), 1 / SAMPLE_RATE)
    added = np.fft.irfft(spectrum / np.maximum(hertz, 80) ** rng.uniform(0, 1), len(samples))
    return samples + added * samples.std() / added.std() / 10 ** (snr_db / 20)


def echo(samples: np.ndarray, rng: np.random.Generator, seconds: float = 0.5) -> np.ndarray:
    """A room whose sound falls by 60 dB in `seconds`, with as much reflected as direct sound."""
    length = int(seconds * SAMPLE_RATE)
    response = rng.standard_normal(length) * np.logspace(0, -3, length)
    response /= np.linalg.norm(response)
    response[0] = 1
    return signal.fftconvolve(samples, response)[: len(samples)]


def telephone(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """300 to 3,400 Hz, in 8-bit mu-law."""
    band = signal.butter(6, (300, 3400), "bandpass", fs=SAMPLE_RATE, output="sos")
    narrow = signal.resample_poly(signal.sosfilt(band, samples), 1, 2)
    size = np.abs(narrow) / (np.abs(narrow).max() + 1e-9)
    steps = np.round(127 * np.log1p(255 * size) / np.log(256))
    coded = np.sign(narrow) * (256 ** (steps / 127) - 1) / 255
    return signal.resample_poly(coded, 2, 1)[: len(samples)]


def childlike(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Pitch and formants raised, as by a shorter vocal tract."""
    return stretched(sped_up(samples, rng.uniform(1.15, 1.35)), len(samples), grain_ms=20)


def at_random(samples: np.ndarray, rng: np.random.Generator, is_child: bool = False) -> np.ndarray:
    if not is_child and rng.random() < 0.45:
        samples = childlike(samples, rng)
    if rng.random() < 0.35:
        samples = echo(samples, rng, rng.uniform(0.15, 0.7))
    if rng.random() < 0.55:
        samples = noise(samples, rng, rng.uniform(7, 28))
    if rng.random() < 0.25:
        samples = telephone(samples, rng)
    return samples.astype(np.float32)


def some_room(samples: np.ndarray, rng: np.random.Generator, is_child: bool = False) -> np.ndarray:
    """Milder than `at_random`, so that a quiet sound is still heard, but never a studio."""
    if not is_child and rng.random() < 0.3:
        samples = childlike(samples, rng)
    if rng.random() < 0.75:
        wet = rng.uniform(0.1, 0.8)
        samples = (1 - wet) * samples + wet * echo(samples, rng, rng.uniform(0.15, 0.6))
    return coloured(noise(samples, rng, rng.uniform(16, 42)), rng, 8)


def muffled(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """As by a poor or covered microphone, whose own hiss drowns the consonants."""
    low = signal.butter(rng.integers(1, 3), rng.uniform(600, 2500), fs=SAMPLE_RATE, output="sos")
    wet = rng.uniform(0, 0.7)
    samples = (1 - wet) * samples + wet * echo(samples, rng, rng.uniform(0.15, 0.5))
    return noise(signal.sosfilt(low, samples), rng, rng.uniform(18, 38)).astype(np.float32)


SCORED_CONDITIONS: dict[str, Condition] = {"noise": noise, "echo": echo, "telephone": telephone}
