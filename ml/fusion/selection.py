"""Decides which candidates are counted, and which are only offered to the clinician."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from scipy.special import expit, logit, logsumexp

from ml.acoustic.tracks import STUTTER_TRACKS
from ml.counting.message import REPETITIONS
from ml.fusion.candidate import Candidate
from ml.fusion.habits import leanings
from ml.fusion.weighing import Fusion
from ml.text.lexicon import FILLERS, syllable_count
from ml.types import Event, Kind, Word

# A candidate that was not counted is offered from this probability.
SUGGESTION_PROBABILITY = 0.2
# Who stutters much has light stutters too. So fainter ones are offered, up to this many
# suggestions in all for each stuttered word.
SUGGESTIONS_PER_STUTTER = 1.0


def select(
    heard: Sequence[Word], candidates: Sequence[Candidate], fusion: Fusion
) -> tuple[list[Candidate], list[Event]]:
    """Those that count and the near misses, each with its probability as its confidence."""
    weighed, margins = _weighed(heard, candidates, fusion)
    counted = {number for number, margin in enumerate(margins) if margin >= 0}
    doubted, stuttered = [], 0
    # First whether a word is stuttered, and only then how: doubts between kinds add up.
    for numbers in _stutters_by_word(heard, candidates):
        likeliest = max(numbers, key=lambda number: margins[number])
        margin = logsumexp([margins[number] for number in numbers])
        if margin >= 0:
            counted.add(likeliest)
            stuttered += 1
        else:
            doubted.append((margin, likeliest))
    room = int(SUGGESTIONS_PER_STUTTER * stuttered)
    offered = {number for _, number in sorted(doubted, reverse=True)[:room]}
    kept = [weighed[number] for number in sorted(counted)]
    missed = [
        each.event
        for number, each in enumerate(weighed)
        if number not in counted and (number in offered or _is_worth_offering(each.event, heard))
    ]
    return _without_unwritten_rivals(_one_reading_of_copies(kept)), missed


def _weighed(
    heard: Sequence[Word], candidates: Sequence[Candidate], fusion: Fusion
) -> tuple[list[Candidate], list[float]]:
    """Each with its confidence, and how far its log odds lie above its track's threshold."""
    alone = [fusion[candidate.track].log_odds(candidate) for candidate in candidates]
    habits = leanings(heard, candidates, [float(expit(log_odds)) for log_odds in alone])
    weighed, margins = [], []
    for candidate, own, habit in zip(candidates, alone, habits, strict=True):
        event = replace(candidate.event, confidence=round(float(expit(own + habit)), 3))
        weighed.append(replace(candidate, event=event))
        margins.append(own + habit - logit(fusion[candidate.track].threshold))
    return weighed, margins


def _stutters_by_word(heard: Sequence[Word], candidates: Sequence[Candidate]) -> list[list[int]]:
    """The numbers of the candidates that would make each word a stuttered one."""
    numbers = defaultdict(list)
    for number, candidate in enumerate(candidates):
        word, kind = candidate.event.word, candidate.event.kind
        if word is None or candidate.track not in STUTTER_TRACKS or kind is Kind.PHRASE_REPETITION:
            continue
        if kind is not Kind.WORD_REPETITION or syllable_count(heard[word].text) == 1:
            numbers[word].append(number)
    return list(numbers.values())


def _is_worth_offering(event: Event, heard: Sequence[Word]) -> bool:
    """A written "um" that the head doubts is as often something misheard as a filler. So it is
    not counted, but it is always offered, since the clinician sees it in the transcript."""
    if event.word is None:
        return False
    is_filler = event.kind is Kind.INTERJECTION and heard[event.word].text in FILLERS
    return is_filler or (event.confidence or 0) >= SUGGESTION_PROBABILITY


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
