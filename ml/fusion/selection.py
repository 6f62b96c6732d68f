"""Decides which candidates are counted, and which are only offered to the clinician."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ml.counting.message import REPETITIONS
from ml.fusion.candidate import Candidate
from ml.fusion.weighing import Fusion
from ml.text.lexicon import FILLERS
from ml.types import Event, Kind, Word

# A candidate that was not counted is offered from this probability.
SUGGESTION_PROBABILITY = 0.2


def select(
    heard: Sequence[Word], candidates: Sequence[Candidate], fusion: Fusion
) -> tuple[list[Candidate], list[Event]]:
    """Those that count and the near misses, each with its probability as its confidence."""
    kept, missed = [], []
    for candidate in candidates:
        scale = fusion[candidate.track]
        probability = scale.probability(candidate)
        event = replace(candidate.event, confidence=round(probability, 3))
        if probability >= scale.threshold:
            kept.append(replace(candidate, event=event))
        elif event.word is not None and _is_worth_offering(event, heard[event.word], probability):
            missed.append(event)
    return _without_unwritten_rivals(_one_reading_of_copies(kept)), missed


def _is_worth_offering(event: Event, word: Word, probability: float) -> bool:
    """A written "um" that the head doubts is as often something misheard as a filler. So it is
    not counted, but it is always offered, since the clinician sees it in the transcript."""
    is_filler = event.kind is Kind.INTERJECTION and word.text in FILLERS
    return is_filler or probability >= SUGGESTION_PROBABILITY


def _one_reading_of_copies(kept: Sequence[Candidate]) -> list[Candidate]:
    """Written copies are attempts at a sound or a repeated word, whichever is likelier."""
    repetitions_on = defaultdict(list)
    for number, candidate in enumerate(kept):
        if candidate.event.kind in REPETITIONS:
            for index in candidate.event.extra:
                repetitions_on[index].append(number)
    beaten: set[int] = set()
    for number, candidate in enumerate(kept):
        if candidate.fragment:
            rivals = {n for index in candidate.event.extra for n in repetitions_on[index]}
            best = max(sorted(rivals), key=lambda n: kept[n].event.confidence or 0)
            beaten |= rivals - {number} if best == number else {number}
    return [candidate for number, candidate in enumerate(kept) if number not in beaten]


def _without_unwritten_rivals(kept: Sequence[Candidate]) -> list[Candidate]:
    """A word's earlier productions are whole or broken off. What was not written is not both."""
    best: dict[int | None, float] = defaultdict(float)
    for candidate in kept:
        event = candidate.event
        if event.kind in REPETITIONS:
            for index in (event.word, *event.extra):
                best[index] = max(best[index], event.confidence or 0)
    return [c for c in kept if not c.unwritten or (c.event.confidence or 0) >= best[c.event.word]]
