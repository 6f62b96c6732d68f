"""The figures, from drafts and what is known of their examples."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import jiwer
import numpy as np
from scipy.stats import pearsonr

from ml.acoustic.autocorrelation import find_prolongations
from ml.acoustic.tracks import LABELLED_TRACKS, STUTTER_TRACKS, Track
from ml.counting.message import REPETITIONS
from ml.evaluation.drafts import Draft
from ml.evaluation.statistics import (
    Figure,
    calibration_counts,
    calibration_error,
    f1,
    outcome,
    ratio,
    resampled,
)
from ml.fusion.candidate import TRACK_OF_KIND
from ml.measures import Measures, measure, pool
from ml.severity import ADVISED_SYLLABLES, seems_other_language
from ml.training.example import Example
from ml.training.matching import bag_of, is_labelled, match_events
from ml.types import Analysis, Event, Kind, Word

FEWEST_BAGS_FOR_A_RATE = 5


def labelled_scores(drafts: Sequence[Draft]) -> dict[str, object]:
    """For examples labelled by the clip or utterance. A label is found if an event of it is."""
    rows, clean, confidences = [], [], []
    rates: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for draft in drafts:
        speaker, bags = draft.example.speaker, draft.example.bags
        labellable = (event for event in draft.analysis.events if event.kind in TRACK_OF_KIND)
        placed = [(event, bag_of(event, bags)) for event in labellable]
        for number, bag in enumerate(bags):
            events = [event for event, place in placed if place == number]
            found = {TRACK_OF_KIND[event.kind] for event in events}
            rows.append((speaker, [outcome(t in found, t in bag.tracks) for t in LABELLED_TRACKS]))
            pairs = [(event.confidence or 0, is_labelled(event, bag)) for event in events]
            confidences.append((speaker, calibration_counts(pairs)))
            stutters = sum(TRACK_OF_KIND[event.kind] in STUTTER_TRACKS for event in events)
            rates[speaker].append((stutters, len(bag.tracks & STUTTER_TRACKS)))
            if not bag.tracks & STUTTER_TRACKS:
                clean.append((speaker, (stutters > 0, 1)))
    by_label = {
        track.name.lower(): resampled(((speaker, row[track]) for speaker, row in rows), f1)
        for track in LABELLED_TRACKS
    }
    return {
        "clips": len(rows),
        "speakers": len(rates),
        "macro_f1": resampled(rows, f1),
        "f1": by_label,
        "unstuttered_clips_flagged": resampled(clean, ratio),
        "word_error_rate": word_error_rate(drafts),
        "word_error_rate_with_fragments": word_error_rate(drafts, fragments=True),
        "calibration_error": resampled(confidences, calibration_error),
        "speaker_rate_correlation": _correlation(rates.values()),
    }


def autocorrelation_scores(examples: Sequence[Example]) -> dict[str, object]:
    """The detector that needs no training, on prolongations."""
    rows = []
    for example in examples:
        held = find_prolongations(example.samples)
        for bag in example.bags:
            is_found = any(span.overlap_ms(bag.span) for span in held)
            rows.append((example.speaker, outcome(is_found, Track.PROLONGATION in bag.tracks)))
    return {"prolongation_f1": resampled(rows, f1)}


def _correlation(speakers: Iterable[list[tuple[int, int]]]) -> dict[str, object] | None:
    means = [np.mean(bags, axis=0) for bags in speakers if len(bags) >= FEWEST_BAGS_FOR_A_RATE]
    if len(means) < 4 or not np.ptp(means, axis=0).all():
        return None
    result = pearsonr(*np.transpose(means))
    interval = np.round(result.confidence_interval(), 3).tolist()
    return {
        "value": round(float(result.statistic), 3),
        "interval": interval,
        "speakers": len(means),
    }


def word_error_rate(drafts: Sequence[Draft], fragments: bool = False) -> Figure:
    """Apostrophes are ignored, and by default fragments, as the clips' transcripts have neither."""

    def spelled(words: Sequence[Word]) -> str:
        kept = (word.text for word in words if fragments or not word.is_fragment)
        return " ".join(text.replace("'", "").rstrip("-") for text in kept)

    rows = []
    for draft in drafts:
        said = spelled(draft.example.words)
        edits = jiwer.process_words(said, spelled(draft.analysis.words))
        errors = edits.substitutions + edits.deletions + edits.insertions
        rows.append((draft.example.speaker, (errors, len(said.split()))))
    return resampled(rows, ratio)


def fluent_scores(drafts: Sequence[Draft]) -> dict[str, object]:
    """For speech with no stutters, where every one counted is a false alarm."""
    measures = [(draft.example.speaker, measure(draft.analysis)) for draft in drafts]
    rows = [(who, (100 * m.stuttered_syllables, m.syllables)) for who, m in measures]
    return {
        "speakers": len({speaker for speaker, _ in measures}),
        "syllables": sum(each.syllables for _, each in measures),
        "percent_ss": resampled(rows, ratio),
        "word_error_rate": word_error_rate(drafts),
        "taken_for_another_language": sum(seems_other_language(each.analysis) for each in drafts),
    }


def planted_scores(drafts: Sequence[Draft]) -> dict[str, object]:
    """For synthetic stutters, whose word, kind and units are known."""
    outcomes: list[tuple[str, Kind, tuple[bool, bool, bool]]] = []
    units, confidences, totals = [], [], []
    for draft in drafts:
        example, events = draft.example, _plantable(draft.analysis.events)
        matches = match_events(draft.analysis.words, events, example.words, example.events)
        for event, match in zip(events, matches, strict=True):
            outcomes.append((example.speaker, event.kind, outcome(True, bool(match))))
            if match and event.kind in REPETITIONS:
                units.append((example.speaker, (event.units == match.units, 1)))
        missed = (event for event in _plantable(example.events) if event not in matches)
        outcomes += [(example.speaker, event.kind, outcome(False, True)) for event in missed]
        pairs = [(e.confidence or 0, bool(m)) for e, m in zip(events, matches, strict=True)]
        confidences.append((example.speaker, calibration_counts(pairs)))
        truth = measure(Analysis(example.words, example.events))
        totals.append((example.speaker, truth, measure(draft.analysis)))
    sizes = [truth.syllables for _, truth, _ in totals]
    return {
        "events": sum(len(_plantable(draft.example.events)) for draft in drafts),
        "speakers": len({draft.example.speaker for draft in drafts}),
        "f1": resampled(((speaker, counts) for speaker, _, counts in outcomes), f1),
        "f1_by_kind": {
            kind.value: resampled(((s, counts) for s, k, counts in outcomes if k is kind), f1)
            for kind in sorted({kind for _, kind, _ in outcomes})
        },
        "units_exact": resampled(units, ratio),
        "syllables_per_recording": round(np.mean(sizes)) if sizes else None,
        "percent_ss_error": _percent_ss_error(totals),
        "percent_ss_error_pooled": _percent_ss_error(_pooled(totals)),
        "calibration_error": resampled(confidences, calibration_error),
        "word_error_rate": word_error_rate(drafts),
    }


def _plantable(events: Sequence[Event]) -> list[Event]:
    """Fillers are the speaker's own, so neither finding nor missing one is scored."""
    return [e for e in events if e.word is not None and e.kind is not Kind.INTERJECTION]


Totals = tuple[str, Measures, Measures]


def _percent_ss_error(totals: Sequence[Totals]) -> Figure:
    """A draft with no words has missed every stutter, so it is scored as if it had found none."""
    errors = (
        (name, (abs((found.percent_ss or 0) - (true.percent_ss or 0)), 1))
        for name, true, found in totals
    )
    return resampled(errors, ratio)


def _pooled(totals: Sequence[Totals]) -> list[Totals]:
    """Recordings of like severity together, in samples of a clinical length."""
    samples: list[Totals] = []
    group: list[Totals] = []
    for each in sorted(totals, key=lambda each: each[1].percent_ss or 0):
        group.append(each)
        true = pool([truth for _, truth, _ in group])
        if true.syllables >= ADVISED_SYLLABLES:
            samples.append((str(len(samples)), true, pool([found for _, _, found in group])))
            group = []
    return samples
