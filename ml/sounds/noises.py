"""Finds beeps, taps and laughter, which the head would take for repeated or held sounds."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy import ndimage

from ml.acoustic.hearing import Hearing
from ml.acoustic.tracks import TRACK_FRAME_MS, Track
from ml.asr.encoder import FRAME_MS, FRAME_SAMPLES
from ml.asr.phones import SYMBOLS
from ml.asr.recogniser import HeardWord
from ml.audio.decode import SAMPLE_RATE
from ml.audio.windows import cut, frame_levels
from ml.speakers.segmentation import speech_share
from ml.text.lexicon import pronounce
from ml.types import Span

# The head's log odds over a noise, and for this long on each side of it.
RULED_OUT = -10.0
MARGIN_MS = 120
# Sounds this close belong to one run.
RUN_GAP_MS = 450

# Attempts that no speech detector notices are faint, so a noise has to be this loud beside the
# speech, and has to come this often or last this long.
LOUD_SHARE = 0.3
FEWEST_KNOCKS = 3
SHORTEST_DIN_MS = 400
MOST_SPEECH = 0.5
# Neither detector hears speech in a held "s" or "sh", whose power lies higher than a clatter's.
HISS_HZ = 2500
HISS_POWER_SHARE = 0.8

# A machine's tone is higher than a voice's pitch, has little below it, and does not waver.
LOWEST_TONE_HZ = 420
TONE_POWER_SHARE = 0.6
BELOW_TONE_SHARE = 0.01
WAVER = 0.001
SHORTEST_TONE_MS = 80
_FRAMES_AT_ONCE = 3000

_LAUGH = re.compile(r"a?(ha+h?|he[eh]+|ho+)+|(he){2,}")
# Of breaths and written laughs together.
FEWEST_LAUGH_SIGNS = 3
LOUD_IN_A_LAUGH = 0.3
LAUGH_SYLLABLE_MS = 200


def without_noises(hearing: Hearing, samples: np.ndarray) -> Hearing:
    """With no words and no sign of a stutter where the sound is not speech."""
    if not hearing.words:
        return hearing
    levels = frame_levels(samples, FRAME_MS)
    spoken = _mask([word.span for word in hearing.words], len(levels))
    loud = levels > LOUD_SHARE * np.percentile(levels[spoken] if spoken.any() else levels, 85)
    unexplained = loud & ~spoken & ~_mask(hearing.speech, len(levels))
    noises = [*_knocks(samples, unexplained), *_tones(samples, loud), *_laughs(hearing, loud)]
    if not noises:
        return hearing
    tracks = hearing.tracks.copy()
    for noise in noises:
        first = max(0, noise.start_ms - MARGIN_MS) // TRACK_FRAME_MS
        tracks[first : (noise.end_ms + MARGIN_MS) // TRACK_FRAME_MS] = RULED_OUT
        # The lull as a noise dies away is no block.
        tracks[first : (noise.end_ms + RUN_GAP_MS) // TRACK_FRAME_MS, Track.BLOCK] = RULED_OUT
    noisy = _mask(noises, len(levels))
    words = (word for word in hearing.words if _share(word.span, noisy) <= 0.5)
    return replace(hearing, words=tuple(words), tracks=tracks)


def _knocks(samples: np.ndarray, unexplained: np.ndarray) -> Iterator[Span]:
    """Loud sounds in which neither speech detector hears a voice."""
    for run in _runs(_spans(unexplained)):
        lasts_ms = sum(burst.duration_ms for burst in run)
        is_notable = len(run) >= FEWEST_KNOCKS or lasts_ms >= SHORTEST_DIN_MS
        whole = run[0].cover(run[-1])
        is_suspect = is_notable and not _is_hiss(cut(samples, whole))
        if is_suspect and speech_share(samples, run) < MOST_SPEECH:
            yield whole


def _is_hiss(sound: np.ndarray) -> bool:
    power = np.abs(np.fft.rfft(sound)) ** 2
    is_high = np.fft.rfftfreq(len(sound), 1 / SAMPLE_RATE) > HISS_HZ
    return power[is_high].sum() > HISS_POWER_SHARE * power.sum()


def _tones(samples: np.ndarray, loud: np.ndarray) -> Iterator[Span]:
    frames = samples[: len(loud) * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    blocks = np.array_split(frames, 1 + len(frames) // _FRAMES_AT_ONCE)
    hertz = np.concatenate([_pure_pitch(block) for block in blocks])
    steady = loud[1:] & (np.abs(np.diff(hertz)) < WAVER * hertz[1:])
    held = [span for span in _spans(steady) if span.duration_ms + FRAME_MS >= SHORTEST_TONE_MS]
    for run in _runs(held):
        yield Span(run[0].start_ms, run[-1].end_ms + FRAME_MS)


def _pure_pitch(frames: np.ndarray) -> np.ndarray:
    """In Hz, of each frame whose power lies in one high partial. The others get 0."""
    power = np.abs(np.fft.rfft(frames * np.hanning(FRAME_SAMPLES))) ** 2 + 1e-20
    bins = np.arange(power.shape[1])
    offsets = bins - power.argmax(1)[:, None]
    peak, total = power * (np.abs(offsets) <= 2), power.sum(1)
    hertz = peak @ bins / peak.sum(1) * SAMPLE_RATE / FRAME_SAMPLES
    is_pure = peak.sum(1) > TONE_POWER_SHARE * total
    is_lowest = (power * (offsets < -2)).sum(1) < BELOW_TONE_SHARE * total
    return hertz * (is_pure & is_lowest & (hertz > LOWEST_TONE_HZ))


def _laughs(hearing: Hearing, loud: np.ndarray) -> Iterator[Span]:
    """Runs of "ha", written or only heard by the phone model, that lead to no word in h."""
    written = {word.span for word in hearing.words if _LAUGH.fullmatch(word.text)}
    spelled_out = {word.span for word in hearing.words if word.text.startswith("haha")}
    others = [word for word in hearing.words if word.span not in written]
    breaths = _spans(hearing.phones.argmax(1) == SYMBOLS["HH"])
    for run in _runs(sorted([*written, *breaths])):
        end_ms = max(*(sign.end_ms for sign in run), run[-1].start_ms + LAUGH_SYLLABLE_MS)
        whole = Span(run[0].start_ms, end_ms)
        # A struggle is breathy too, but faint.
        is_plain = written.intersection(run) or _share(whole, loud) > LOUD_IN_A_LAUGH
        is_long = len(run) >= FEWEST_LAUGH_SIGNS or spelled_out.intersection(run)
        if is_long and is_plain and not _leads_to_h(whole, others):
            yield whole


def _leads_to_h(run: Span, words: Sequence[HeardWord]) -> bool:
    """Whether a word in the run, or the next, begins with h, as in "ha ha happy"."""
    first = bisect_right(words, run.start_ms, key=lambda word: word.span.end_ms)
    last = bisect_right(words, run.end_ms, key=lambda word: word.span.end_ms)
    return any("HH" in pronounce(word.text)[:1] for word in words[first : last + 1])


def _mask(spans: Sequence[Span], frames: int) -> np.ndarray:
    mask = np.zeros(frames, bool)
    for span in spans:
        mask[span.start_ms // FRAME_MS : span.end_ms // FRAME_MS] = True
    return mask


def _share(span: Span, mask: np.ndarray) -> float:
    frames = mask[span.start_ms // FRAME_MS : span.end_ms // FRAME_MS]
    return frames.sum() / max(len(frames), 1)


def _spans(mask: np.ndarray) -> list[Span]:
    found = ndimage.find_objects(ndimage.label(mask)[0])
    return [Span(frames.start * FRAME_MS, frames.stop * FRAME_MS) for (frames,) in found]


def _runs(spans: Sequence[Span]) -> list[list[Span]]:
    runs: list[list[Span]] = []
    for span in spans:
        if not runs or span.start_ms - runs[-1][-1].end_ms > RUN_GAP_MS:
            runs.append([])
        runs[-1].append(span)
    return runs
