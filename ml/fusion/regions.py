"""Reads the models' scores: where a track rises and how high, and where syllables fall."""

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.signal import find_peaks

from ml.acoustic.tracks import TRACK_FRAME_MS, Track
from ml.asr.encoder import FRAME_MS
from ml.asr.phones import CUT_OFF, SYMBOLS
from ml.text.lexicon import VOWELS
from ml.types import Span

# In log odds. A lower peak is never worth even a suggestion.
LOWEST_PEAK = -5.0
# Two peaks are one event unless the score falls this far between them.
PROMINENCE = 2.0
# A region lasts while its score is above this, or within PROMINENCE / 2 of a low peak.
REGION_FLOOR = -0.5
# A stretch's score is the mean of its best frames: 200 ms, about the shortest stutter.
TOP_FRAMES = 5
LOWEST_ATTEMPT = -1.5
CLOSEST_ATTEMPTS_FRAMES = 3
# The phone model is often unsure which vowel a lone word has, or that it has one.
LOWEST_SPIKE = 0.2
# Nobody repeats a whole word faster.
CLOSEST_VOWELS_MS = 200


def frames_of(span: Span, widen: int = 0) -> slice:
    first, last = round(span.start_ms / TRACK_FRAME_MS), round(span.end_ms / TRACK_FRAME_MS)
    return slice(max(0, first - widen), max(last, first + 1) + widen)


def find_regions(tracks: np.ndarray, track: Track) -> list[Span]:
    scores = np.pad(uniform_filter1d(tracks[:, track], 3), 1, constant_values=-np.inf)
    peaks, _ = find_peaks(scores, height=LOWEST_PEAK, prominence=PROMINENCE)
    spans: list[Span] = []
    for peak in map(int, peaks):
        floor = min(REGION_FLOOR, scores[peak] - PROMINENCE / 2)
        first = last = peak
        while scores[first - 1] > floor:
            first -= 1
        while scores[last + 1] > floor:
            last += 1
        span = Span((first - 1) * TRACK_FRAME_MS, last * TRACK_FRAME_MS)
        while spans and spans[-1].overlap_ms(span):
            span = span.cover(spans.pop())
        spans.append(span)
    return spans


def strength(tracks: np.ndarray, track: Track, span: Span) -> float:
    scores = tracks[frames_of(span, widen=2), track]
    return float(np.sort(scores)[-TOP_FRAMES:].mean())


def attempt_starts(tracks: np.ndarray, span: Span) -> list[int]:
    frames = frames_of(span, widen=2)
    scores = np.pad(tracks[frames, Track.ATTEMPT], 1, constant_values=-np.inf)
    peaks, _ = find_peaks(
        scores, height=LOWEST_ATTEMPT, prominence=1.0, distance=CLOSEST_ATTEMPTS_FRAMES
    )
    return [max(0, frames.start + int(peak) - 2) * TRACK_FRAME_MS for peak in peaks]


def vowel_times(phones: np.ndarray, span: Span) -> list[int]:
    """When each syllable of the span was said, by the phone model's log probabilities."""
    return _spikes(phones, span, sorted(VOWELS), CLOSEST_VOWELS_MS)


def cut_off_times(phones: np.ndarray, span: Span) -> list[int]:
    """When the phone model heard an attempt break off, whatever sound it took that for."""
    return _spikes(phones, span, [CUT_OFF], CLOSEST_ATTEMPTS_FRAMES * TRACK_FRAME_MS)


def _spikes(phones: np.ndarray, span: Span, names: list[str], closest_ms: int) -> list[int]:
    first, last = span.start_ms // FRAME_MS, span.end_ms // FRAME_MS
    belief = np.exp(phones[first:last, [SYMBOLS[name] for name in names]]).sum(1)
    peaks, _ = find_peaks(np.pad(belief, 1), LOWEST_SPIKE, distance=closest_ms // FRAME_MS)
    return [(first + int(peak) - 1) * FRAME_MS for peak in peaks]
