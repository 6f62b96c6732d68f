"""Other microphones and rooms, which must not move a learner's score."""

import numpy as np

from ml.audio.decode import SAMPLE_RATE
from ml.audio.windows import levelled
from ml.grading.sound import through_codec
from ml.training.conditions import echo, noise, telephone

# A microphone's response is drawn at these frequencies, up to so many decibels from flat.
RESPONSE_HZ = (30, 100, 300, 1000, 2500, 5000, 8000)
RESPONSE_DB = 9


def microphone(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    hertz = np.fft.rfftfreq(len(samples), 1 / SAMPLE_RATE)
    gains = rng.uniform(-RESPONSE_DB, RESPONSE_DB, len(RESPONSE_HZ))
    response = 10 ** (np.interp(np.log1p(hertz), np.log1p(RESPONSE_HZ), gains) / 20)
    return np.fft.irfft(np.fft.rfft(samples) * response, len(samples))


def any_channel(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    if rng.random() < 0.4:
        samples = echo(samples, rng, rng.uniform(0.1, 0.6))
    if rng.random() < 0.6:
        samples = noise(samples, rng, rng.uniform(8, 35))
    if rng.random() < 0.7:
        samples = microphone(samples, rng)
    return telephone(samples, rng) if rng.random() < 0.2 else samples


def as_graded(samples: np.ndarray) -> np.ndarray:
    """What the listener is given when these samples are graded."""
    return through_codec(levelled(samples.astype(np.float32)))
