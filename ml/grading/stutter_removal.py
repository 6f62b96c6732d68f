"""Cuts the stutters out of a recording, so that only the English is graded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.signal import stft

from ml.asr.phones import symbols_of
from ml.audio.windows import SAMPLES_PER_MS, cut
from ml.text.lexicon import FILLERS
from ml.types import Analysis, Kind, Span, Word

# A block that was not found looks like a pause, so no pause is left longer than this.
LONGEST_PAUSE_MS = 160
# Left on each side of a cut between words, so that neither loses its edge.
MARGIN_MS = 20
# A held word is cut down to this many times the speaker's usual length for its sounds.
HELD_WORD_ALLOWANCE = 1.2
FADE_SAMPLES = 4 * SAMPLES_PER_MS
STEP_MS = 10


@dataclass(frozen=True, slots=True, eq=False)
class FluentAudio:
    samples: np.ndarray
    # The parts of the recording that it is made of.
    kept: tuple[Span, ...]
    # The fragments, repeated words and fillers that were cut out.
    set_aside: tuple[Word, ...] = ()

    def in_recording(self, span: Span) -> Span:
        """Where a span of the fluent sound lies in the recording."""
        starts = np.cumsum([0, *(each.duration_ms for each in self.kept[:-1])])
        times = np.array([span.start_ms, max(span.start_ms, span.end_ms - 1)])
        parts = np.searchsorted(starts, times, side="right") - 1
        start, last = times - starts[parts] + [self.kept[part].start_ms for part in parts]
        return Span(int(start), int(last) + 1)


def untouched(samples: np.ndarray) -> FluentAudio:
    return FluentAudio(samples, (Span(0, len(samples) // SAMPLES_PER_MS),))


def remove_stutters(samples: np.ndarray, draft: Analysis, text: Sequence[str] = ()) -> FluentAudio:
    """`draft` is the stuttering count of `samples`. What `text` itself says twice is kept."""
    doubled = {word for word, following in pairwise(text) if word == following}
    # A revision is the learner's English at work, and no stutter.
    events = (event for event in draft.events if event.kind is not Kind.REVISION)
    extra = {index for event in events for index in event.extra}
    extra |= {n for n, word in enumerate(draft.words) if word.is_fragment or word.text in FILLERS}
    extra = {n for n in extra if draft.words[n].inferred or draft.words[n].text not in doubled}
    meant = {n: word.span for n, word in enumerate(draft.words) if word.span and n not in extra}
    if not meant:
        return untouched(samples)
    kept, start = [], 0
    for gone in sorted([*_between_words(draft, meant), *_held_sounds(samples, draft, meant)]):
        if gone.duration_ms > 0:
            kept.append(Span(start, gone.start_ms))
            start = max(start, gone.end_ms)
    kept.append(Span(start, len(samples) // SAMPLES_PER_MS))
    kept = [span for span in kept if span.duration_ms > 0]
    sound = np.concatenate([_faded(cut(samples, span)) for span in kept])
    return FluentAudio(sound, tuple(kept), tuple(draft.words[n] for n in sorted(extra)))


def _between_words(draft: Analysis, meant: dict[int, Span]) -> Iterator[Span]:
    # One who is known to stutter gets the benefit of the near misses too.
    stuck = {e.word for e in (*draft.events, *draft.suggestions) if e.kind is not Kind.REVISION}
    first = min(meant)
    if first and (opening := draft.words[0].span):
        yield Span(max(0, opening.start_ms - MARGIN_MS), meant[first].start_ms)
    for (before, earlier), (index, later) in pairwise(meant.items()):
        margin = MARGIN_MS if index in stuck or index > before + 1 else LONGEST_PAUSE_MS // 2
        yield Span(earlier.end_ms + margin, later.start_ms - margin)


def _held_sounds(samples: np.ndarray, draft: Analysis, meant: dict[int, Span]) -> Iterator[Span]:
    sounds = {index: len(symbols_of(draft.words[index].text)) for index in meant}
    pace = np.median([span.duration_ms / sounds[index] for index, span in meant.items()])
    events = (*draft.events, *draft.suggestions)
    held = {event.word for event in events if event.kind is Kind.PROLONGATION}
    for index, span in meant.items():
        steps = int(span.duration_ms - HELD_WORD_ALLOWANCE * pace * sounds[index]) // STEP_MS
        if index in held and steps > 1:
            start = span.start_ms + STEP_MS * _steadiest(cut(samples, span), steps)
            yield Span(start, start + STEP_MS * steps)


def _steadiest(samples: np.ndarray, steps: int) -> int:
    """Where the run of so many steps begins in which the spectrum changes least."""
    hop = STEP_MS * SAMPLES_PER_MS
    power = np.abs(stft(samples, nperseg=2 * hop, noverlap=hop)[2]) ** 2
    shapes = np.log(uniform_filter1d(power, 16, axis=0)[::8].clip(min=1e-12))
    runs = np.lib.stride_tricks.sliding_window_view(shapes, steps, axis=1)
    return int(runs.var(2).sum(0).argmin())


def _faded(samples: np.ndarray) -> np.ndarray:
    place = np.arange(len(samples), dtype=np.float32)
    return samples * np.minimum(1, np.minimum(place, place[::-1]) / FADE_SAMPLES)
