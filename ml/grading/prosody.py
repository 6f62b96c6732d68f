"""Pitch and loudness, in units that a microphone's gain and a voice's height do not move."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ml.audio.decode import SAMPLE_RATE
from ml.audio.windows import SAMPLES_PER_MS, frame_levels

FRAME, HOP = 40 * SAMPLES_PER_MS, 20 * SAMPLES_PER_MS
LOWEST_HZ, HIGHEST_HZ = 70, 500
# A frame is voiced if it is this like itself one period later.
VOICED_LIKENESS = 0.5
# Frames this far below the loudest are the room.
SPEECH_RANGE_DB = 25.0


def melody(samples: np.ndarray) -> dict[str, float]:
    levels = 20 * np.log10(frame_levels(samples, 20) + 1e-6)
    is_speech = levels > levels.max() - SPEECH_RANGE_DB
    frames = sliding_window_view(np.pad(samples, (0, FRAME)), FRAME)[::HOP][: len(levels)]
    likeness = np.fft.irfft(np.abs(np.fft.rfft(frames[is_speech], 2 * FRAME)) ** 2)
    shortest = SAMPLE_RATE // HIGHEST_HZ
    periods = likeness[:, shortest : SAMPLE_RATE // LOWEST_HZ] / (likeness[:, :1] + 1e-12)
    is_voiced = periods.max(1) > VOICED_LIKENESS
    semitones = 12 * np.log2(shortest + periods.argmax(1)[is_voiced])
    has_pitch = len(semitones) > 1
    return {
        "pitch range": np.ptp(np.percentile(semitones, [15, 85])) if has_pitch else 0.0,
        "pitch movement": np.abs(np.diff(semitones)).clip(max=2).mean() if has_pitch else 0.0,
        "voiced share": is_voiced.mean(),
        "sounding share": is_speech.mean(),
        "loudness spread": levels[is_speech].std(),
    }
