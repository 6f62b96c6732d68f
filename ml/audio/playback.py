"""What the browser gets: a copy to play, and the outline of its waveform.

The copy is plain WAV. Every browser plays it, a time maps to one byte, so that seeking is exact
with no encoder delay, and it holds the very samples that the models heard.
"""

import wave
from pathlib import Path

import numpy as np

from ml.audio.decode import SAMPLE_RATE, Recording

PLAYBACK_SUFFIX = ".wav"
PLAYBACK_TYPE = "audio/wav"
PEAKS_PER_SECOND = 50
PEAK_MAX = 100

# The level that speech is raised to, which leaves room for its few louder moments.
_TARGET_PEAK = 0.7
# 60 dB. What is fainter than this allows for is not speech.
_MAX_GAIN = 1000.0
# A knock on the microphone, this many times the peaks of the speech, must not set the volume.
_KNOCK = 2.0
_BLOCK_SAMPLES = 60 * SAMPLE_RATE


def write_playback(recording: Recording, target_path: Path | str) -> None:
    """Writes the copy, turned up if the recording is quiet."""
    gain = _gain(_envelope(recording.samples))
    with wave.open(str(target_path), "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(SAMPLE_RATE)
        for start in range(0, len(recording.samples), _BLOCK_SAMPLES):
            file.writeframes(pcm16(recording.samples[start : start + _BLOCK_SAMPLES] * gain))


def peaks(recording: Recording) -> list[int]:
    """The height of the copy's waveform, from 0 to PEAK_MAX, PEAKS_PER_SECOND times a second."""
    envelope = _envelope(recording.samples)
    return np.rint(np.minimum(envelope * _gain(envelope), 1) * PEAK_MAX).astype(int).tolist()


def audible_gain(samples: np.ndarray) -> float:
    """What to multiply by to bring quiet speech to an ordinary level. Never below 1."""
    return _gain(_envelope(samples))


def pcm16(samples: np.ndarray) -> bytes:
    return np.rint(np.clip(samples, -1, 1) * 32767).astype(np.int16).tobytes()


def _envelope(samples: np.ndarray) -> np.ndarray:
    starts = np.arange(0, len(samples), SAMPLE_RATE // PEAKS_PER_SECOND)
    return np.maximum(np.maximum.reduceat(samples, starts), -np.minimum.reduceat(samples, starts))


def _gain(envelope: np.ndarray) -> float:
    sounding = envelope[envelope > 0]
    if not len(sounding):
        return 1.0
    level = min(float(sounding.max()), _KNOCK * float(np.quantile(sounding, 0.99)))
    return min(_MAX_GAIN, max(1.0, _TARGET_PEAK / level))
