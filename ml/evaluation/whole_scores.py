"""Scores the drafts of whole recordings against their word-by-word labels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ml.counting.message import stuttered_syllables
from ml.evaluation.statistics import f1, ratio, resampled
from ml.evaluation.whole_recordings import WholeRecording
from ml.measures import measure
from ml.types import Analysis, Span, Speaker

# A drafted and a labelled stutter may be this far apart and still be a pair.
PAIRING_GAP_MS = 150
# The interviewer was not transcribed: theirs are the words further than this from every label.
INTERVIEWER_GAP_MS = 700
LONG_STUTTER_MS = 4000
RIGHT_LENGTH = (0.7, 1.3)


@dataclass(frozen=True, slots=True)
class WholeScore:
    """Each pair of numbers is a count and what it is out of."""

    recording: WholeRecording
    # Hits, false alarms and misses.
    outcomes: tuple[int, int, int]
    found_with_suggestions: tuple[int, int]
    suggestions_per_stutter: tuple[int, int]
    long_stutters_timed: tuple[int, int]
    interviewer_counted: tuple[int, int]
    patient_given_away: tuple[int, int]
    syllables: int
    percent_ss: float
    # Wilson's.
    interval: tuple[float, float]

    @property
    def percent_ss_error(self) -> float:
        least, most = self.recording.percent_ss
        return max(least - self.percent_ss, self.percent_ss - most, 0.0)

    @property
    def syllable_error(self) -> float:
        return abs(self.syllables / self.recording.syllables - 1)


def drafted_stutters(analysis: Analysis) -> dict[int, Span]:
    """By word: the span of its stutter-like events."""
    spans: dict[int, list[Span | None]] = defaultdict(list)
    for (word, _), events in stuttered_syllables(analysis).items():
        spans[word] += [event.span for event in events]
    return {word: span for word, each in spans.items() if (span := Span.covering(each))}


def pair(drafted: Sequence[Span], labelled: Sequence[Span]) -> dict[int, int]:
    """One to one, largest overlap first: the place of each paired label's drafted stutter."""
    gaps = sorted(
        (gap, label, draft)
        for label, truth in enumerate(labelled)
        for draft, found in enumerate(drafted)
        if (gap := _gap_ms(found, truth)) <= PAIRING_GAP_MS
    )
    pairs: dict[int, int] = {}
    for _, label, draft in gaps:
        if label not in pairs and draft not in pairs.values():
            pairs[label] = draft
    return pairs


def score_whole(recording: WholeRecording, analysis: Analysis) -> WholeScore:
    by_word = drafted_stutters(analysis)
    drafted, labelled = list(by_word.values()), [word.span for word in recording.stutters]
    pairs = pair(drafted, labelled)
    doubtful = [word.span for word in recording.words if word.stuttered is None]
    left_over = (span for place, span in enumerate(drafted) if place not in pairs.values())
    false = sum(not any(map(span.overlap_ms, doubtful)) for span in left_over)
    offered = drafted_stutters(replace(analysis, events=analysis.suggestions))
    suggested = [span for word, span in offered.items() if word not in by_word]
    shares = [
        drafted[pairs[place]].duration_ms / span.duration_ms if place in pairs else 0
        for place, span in enumerate(labelled)
        if span.duration_ms >= LONG_STUTTER_MS
    ]
    timed = sum(RIGHT_LENGTH[0] <= share <= RIGHT_LENGTH[1] for share in shares)
    patients, interviewers = _speakers_given(recording, analysis)
    measures = measure(analysis)
    return WholeScore(
        recording,
        outcomes=(len(pairs), false, len(labelled) - len(pairs)),
        found_with_suggestions=(len(pair(drafted + suggested, labelled)), len(labelled)),
        suggestions_per_stutter=(len(suggested), len(drafted)),
        long_stutters_timed=(timed, len(shares)),
        interviewer_counted=(interviewers.count(Speaker.PATIENT), len(interviewers)),
        patient_given_away=(patients.count(Speaker.OTHER), len(patients)),
        syllables=measures.syllables,
        percent_ss=measures.percent_ss or 0.0,
        interval=measures.percent_ss_interval or (0.0, 100.0),
    )


def whole_scores(scores: Sequence[WholeScore]) -> dict[str, object]:
    return {
        **_pooled(scores),
        "children": _pooled([each for each in scores if each.recording.is_child]),
        "by_recording": {each.recording.path.stem: _alone(each) for each in scores},
    }


def _pooled(scores: Sequence[WholeScore]) -> dict[str, object]:
    def share(counts: Sequence[tuple[float, float]]) -> object:
        speakers = (each.recording.speaker for each in scores)
        return resampled(zip(speakers, counts, strict=True), ratio)

    outcomes = [each.outcomes for each in scores]
    return {
        "recordings": len(scores),
        "f1": resampled(((each.recording.speaker, each.outcomes) for each in scores), f1),
        "recall": share([(hits, hits + misses) for hits, _, misses in outcomes]),
        "precision": share([(hits, hits + false) for hits, false, _ in outcomes]),
        "recall_with_suggestions": share([each.found_with_suggestions for each in scores]),
        "suggestions_per_stutter": share([each.suggestions_per_stutter for each in scores]),
        "percent_ss_error": share([(each.percent_ss_error, 1) for each in scores]),
        "syllable_error": share([(each.syllable_error, 1) for each in scores]),
        "interviewer_counted": share([each.interviewer_counted for each in scores]),
        "patient_given_away": share([each.patient_given_away for each in scores]),
        "long_stutters": sum(each.long_stutters_timed[1] for each in scores),
        "long_stutters_timed": sum(each.long_stutters_timed[0] for each in scores),
    }


def _alone(score: WholeScore) -> dict[str, object]:
    recording = score.recording
    return {
        "f1": round(f1(np.array(score.outcomes)), 3),
        "hits_false_missed": "{}, {}, {}".format(*score.outcomes),
        "percent_ss": round(score.percent_ss, 1),
        "labelled_percent_ss": "{:.1f} to {:.1f}".format(*recording.percent_ss),
        "syllables": score.syllables,
        "labelled_syllables": recording.syllables,
        "interviewer_counted": "{} of {}".format(*score.interviewer_counted),
        "patient_given_away": "{} of {}".format(*score.patient_given_away),
        "long_stutters_timed": "{} of {}".format(*score.long_stutters_timed),
    }


def _speakers_given(
    recording: WholeRecording, analysis: Analysis
) -> tuple[list[Speaker], list[Speaker]]:
    """Whom the draft gives each of the patient's words to, and each of the interviewer's."""
    words, distances = analysis.words, distances_from_labels(recording, analysis).items()
    return (
        [words[at].speaker for at, away in distances if away <= 0],
        [words[at].speaker for at, away in distances if away > INTERVIEWER_GAP_MS],
    )


def distances_from_labels(recording: WholeRecording, analysis: Analysis) -> dict[int, float]:
    """By word, fragments aside: how many milliseconds its middle is outside the nearest label."""
    starts, ends = np.array([(w.span.start_ms, w.span.end_ms) for w in recording.words]).T
    middles = {
        at: (word.span.start_ms + word.span.end_ms) / 2
        for at, word in enumerate(analysis.words)
        if word.span and not word.is_fragment
    }
    return {at: np.maximum(starts - ms, ms - ends).min() for at, ms in middles.items()}


def _gap_ms(one: Span, other: Span) -> int:
    """Below 0 by as much as they overlap."""
    return max(one.start_ms, other.start_ms) - min(one.end_ms, other.end_ms)
