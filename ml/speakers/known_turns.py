"""Gives each heard word its voice from turns that are known, as from a transcript or channels."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from rapidfuzz.distance import LCSseq

from ml.counting.voices import SEVERAL_VOICES
from ml.speakers.turns import best_voices, change_costs
from ml.types import Analysis, Notice, Span, Turn, WhoSpoke, Word

# Fewer words in a row match by chance.
SHORTEST_MATCH = 3
# A transcript with fewer of the heard words than this is another recording's.
LEAST_MATCHED = 0.2
# Meeting programs give times to the second.
CLOCK_SLACK_MS = 1000
LEAST_IN_STEP = 0.8
# A shorter run of words that no turn accounts for goes with its neighbours.
LONGEST_GAP_WORDS = 15
MOST_UNACCOUNTED = 0.1
# On the scale of `change_costs`. A word's time outweighs a change of voice only at a pause or
# over a few words, since a cue's edges are rough.
MATCH_SCORE, TIME_SCORE = 0.3, 0.06

TURNS_IGNORED = Notice(
    "speakers_ignored",
    "The speakers and times that came with the recording do not fit it, so the voices were told "
    "apart by their sound.",
)


@dataclass(frozen=True, slots=True)
class KnownVoices:
    # Of each word, numbered from 0 by how many words the voice says.
    voices: list[int]
    # None if the patient was not named, or was not heard.
    patient: int | None


def known_voices(
    heard: Sequence[Word], who_spoke: WhoSpoke, together: Sequence[tuple[int, int]] = ()
) -> KnownVoices | None:
    """None if the turns do not fit. `together` is as for `find_voices`."""
    turns, spans = who_spoke.turns, [word.span for word in heard if word.span]
    matched = _matched_turns(heard, turns)
    has_words = any(turn.text for turn in turns)
    if not (spans and turns) or (has_words and len(matched) < LEAST_MATCHED * len(heard)):
        return None
    columns = {name: at for at, name in enumerate(dict.fromkeys(turn.speaker for turn in turns))}
    scores = np.zeros((len(heard), len(columns)))
    times = _times(turns, spans[-1].end_ms)
    if _is_in_step(times, matched, spans):
        middles = np.maximum.accumulate([span.middle_ms for span in spans])
        for at, time in times.items():
            first, last = np.searchsorted(middles, [time.start_ms, time.end_ms])
            scores[first:last, columns[turns[at].speaker]] = TIME_SCORE
    for word, at in matched.items():
        scores[word, columns[turns[at].speaker]] += MATCH_SCORE
    if _unaccounted(scores) > MOST_UNACCOUNTED * len(heard):
        return None

    found = best_voices(scores, change_costs(spans, together)).tolist()
    numbers = {column: voice for voice, (column, _) in enumerate(Counter(found).most_common())}
    patient = numbers.get(columns.get(who_spoke.patient)) if who_spoke.patient else None
    return KnownVoices([numbers[column] for column in found], patient)


def with_known_turns_noted(draft: Analysis, known: KnownVoices | None) -> Analysis:
    """A patient who was named is no guess, and turns that went unused get a warning."""
    if known is None:
        return replace(draft, warnings=(*draft.warnings, TURNS_IGNORED))
    if known.patient is None:
        return draft
    return replace(draft, warnings=tuple(w for w in draft.warnings if w.code != SEVERAL_VOICES))


def _matched_turns(heard: Sequence[Word], turns: Sequence[Turn]) -> dict[int, int]:
    """The turn of each heard word that the turns have too, in a run."""
    written = [
        (word, at)
        for at, turn in enumerate(turns)
        for word in re.findall(r"[\w']+", turn.text.lower())
    ]
    whole = [(word.text.lower(), at) for at, word in enumerate(heard) if not word.is_fragment]
    # A tidied transcript has a repeated word once.
    said = [(text, [at for _, at in run]) for text, run in groupby(whole, lambda each: each[0])]
    edits = LCSseq.editops([text for text, _ in said], [text for text, _ in written])
    return {
        said[ours + step][1][-1]: written[theirs + step][1]
        for ours, theirs, size in edits.as_matching_blocks()
        if size >= SHORTEST_MATCH
        for step in range(size)
    }


def _times(turns: Sequence[Turn], last_ms: int) -> dict[int, Span]:
    """A turn with no end lasts until the next one that has a start."""
    times, next_start_ms = {}, last_ms
    for at, turn in reversed(list(enumerate(turns))):
        if turn.start_ms is not None:
            times[at] = turn.span or Span(turn.start_ms, max(turn.start_ms, next_start_ms))
            next_start_ms = turn.start_ms
    return times


def _is_in_step(
    times: Mapping[int, Span], matched: Mapping[int, int], spans: Sequence[Span]
) -> bool:
    """False where, say, the recording was trimmed, or began after the transcript did."""
    inside = [
        time.start_ms - CLOCK_SLACK_MS <= spans[word].start_ms <= time.end_ms + CLOCK_SLACK_MS
        for word, at in matched.items()
        if (time := times.get(at))
    ]
    return sum(inside) >= LEAST_IN_STEP * len(inside)


def _unaccounted(scores: np.ndarray) -> int:
    gaps = (len(list(run)) for is_known, run in groupby(map(any, scores.tolist())) if not is_known)
    return sum(gap for gap in gaps if gap > LONGEST_GAP_WORDS)
