"""Warns of recordings on which the models are less accurate."""

from collections.abc import Sequence

import numpy as np

from ml.audio.decode import SAMPLE_RATE
from ml.types import Notice, Span

# The level of the louder tenth of the speech, in dB of full scale. Ordinary recordings lie
# between -39 and -10.
QUIET_DB = -45.0
# Clipping piles samples up near the ceiling, even after a codec has rounded the corners off.
# Clean speech has about 0.5% of its samples within a fifth of its peak.
CLIPPED_SHARE = 0.04
# From the louder speech down to the quietest moments. Ordinary recordings span over 25 dB;
# this is what hiss about 13 dB below the speech leaves.
NOISY_RANGE_DB = 18.0
# How far the energy drops from the top of the telephone's band to the range above it. A dull
# microphone slopes away more gently than this.
TELEPHONE_DROP_DB = 34.0

# Clear of the 4 kHz edge, and of what a resampler lets past it.
_ABOVE_TELEPHONE_HZ = 4700
_TOP_OF_TELEPHONE_HZ = 2000
# Rumble and mains hum lie below this, and mask little speech.
_LOWEST_SPEECH_HZ = 150
# Takes in the pauses beside the speech, where its background is heard alone.
_MARGIN_MS = 300
_FRAME_MS = 32
_FRAME = _FRAME_MS * SAMPLE_RATE // 1000
# A second is the least that can be judged, and five minutes spread evenly tell as much as all.
_MIN_FRAMES, _MAX_FRAMES = 30, 10_000

_CHECK = "Words and events are less certain, so check them by ear."
QUIET = Notice("very_quiet", f"The speech is very quiet. {_CHECK} A closer microphone would help.")
CLIPPED = Notice(
    "clipped", f"The speech is distorted by being too loud. {_CHECK} A lower gain would help."
)
NOISY = Notice("noisy", f"There is much background noise. {_CHECK} A quieter room would help.")
TELEPHONE = Notice(
    "telephone_band",
    f"High frequencies are missing, as in a phone call, so s, f and th are faint. {_CHECK}",
)


def quality_warnings(samples: np.ndarray, speech: Sequence[Span]) -> tuple[Notice, ...]:
    """Give the samples as decoded, before any change of level."""
    spoken = _frames_in(samples, speech, 0)
    if len(spoken) < _MIN_FRAMES or not spoken.any():
        return ()
    spectra = _spectra(_frames_in(samples, speech, _MARGIN_MS))
    hertz = np.fft.rfftfreq(_FRAME, 1 / SAMPLE_RATE)
    floor = np.quantile(_db(spectra[:, hertz >= _LOWEST_SPEECH_HZ].sum(axis=1)), 0.05)
    loud = np.quantile(_db(_spectra(spoken)[:, hertz >= _LOWEST_SPEECH_HZ].sum(axis=1)), 0.9)
    top = _db(spectra[:, hertz >= _TOP_OF_TELEPHONE_HZ].sum())
    above = _db(spectra[:, hertz >= _ABOVE_TELEPHONE_HZ].sum())
    heights = np.abs(spoken)
    found = {
        QUIET: np.quantile(_db(spoken.var(axis=1)), 0.9) < QUIET_DB,
        CLIPPED: np.mean(heights > 0.8 * np.quantile(heights, 0.999)) > CLIPPED_SHARE,
        NOISY: loud - floor < NOISY_RANGE_DB,
        TELEPHONE: top - above > TELEPHONE_DROP_DB,
    }
    return tuple(notice for notice, applies in found.items() if applies)


def _frames_in(samples: np.ndarray, spans: Sequence[Span], margin_ms: int) -> np.ndarray:
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    inside = np.zeros(len(frames), bool)
    for span in spans:
        start, end = max(0, span.start_ms - margin_ms), span.end_ms + margin_ms
        inside[start // _FRAME_MS : end // _FRAME_MS] = True
    indices = np.flatnonzero(inside)
    chosen = frames[indices[:: 1 + len(indices) // _MAX_FRAMES]]
    return chosen - chosen.mean(axis=1, keepdims=True)


def _spectra(frames: np.ndarray) -> np.ndarray:
    return np.abs(np.fft.rfft(frames * np.hanning(_FRAME))) ** 2


def _db(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(power + 1e-15)
