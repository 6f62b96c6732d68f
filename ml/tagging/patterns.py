"""Turns a model's label probabilities into events.

An event needs a pattern in the words: a filler, a fragment of the next word, a stretched
spelling, a repeat or a fresh start. Where spelling settles it, the model only gives the confidence.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from statistics import fmean

from ml.counting.labels import in_order
from ml.formats.spelling import fragment_kind, is_filler, starts_like, unstretch
from ml.tagging import verdicts
from ml.tagging.repeats import Repeat, find_repeats
from ml.tagging.revisions import find_revisions
from ml.tagging.verdicts import Certainty, Utterance
from ml.types import UNINTELLIGIBLE, Event, Kind, Label

# An open case is an event where the model finds that more likely than not.
ACCEPTED_FROM = 0.5
# One letter written this often, as in "sss-soup", is a held sound and not a repeated one.
_HELD_LETTERS = 3


def find_patterns(
    tokens: Sequence[str], marginals: Sequence[Mapping[Label, float]], pauses: Set[int]
) -> list[Event]:
    finder = _Finder(Utterance([plain_form(token) for token in tokens], pauses), marginals)
    events = [*finder.interjections(), *finder.prolongations(tokens)]
    events += finder.fragments(events)
    events += find_repeats(finder.said.tokens, places_left(len(tokens), events), finder.repeat)
    events += find_revisions(finder.said.tokens, places_left(len(tokens), events))
    return list(in_order(events))


def places_left(length: int, events: Iterable[Event]) -> list[int]:
    """The tokens that none of the events takes out of the message."""
    aside = {index for event in events for index in event.extra}
    return [index for index in range(length) if index not in aside]


def plain_form(token: str) -> str:
    """The word that a stretched spelling stands for."""
    stretched = unstretch(token)
    return stretched[0] if stretched else token


class _Finder:
    def __init__(self, said: Utterance, marginals: Sequence[Mapping[Label, float]]) -> None:
        self.said = said
        self.marginals = marginals
        self.spelled = verdicts.spelled_letters(said)

    def judge(self, event: Event, verdict: Certainty) -> Event | None:
        shown_by = event.extra or (event.word or 0,)
        belief = fmean(1 - self.marginals[index][Label.NONE] for index in shown_by)
        if verdict is Certainty.NEVER or (verdict is Certainty.OPEN and belief < ACCEPTED_FROM):
            return None
        return replace(event, confidence=round(max(belief, ACCEPTED_FROM), 4))

    def interjections(self) -> Iterator[Event]:
        tokens = self.said.tokens
        for start, token in enumerate(tokens):
            end = start + 1
            if is_filler(token):
                verdict = verdicts.filler_verdict(self.said, start)
            elif (token,) in verdicts.MARKERS or tuple(tokens[start : end + 1]) in verdicts.MARKERS:
                end += (token,) not in verdicts.MARKERS
                verdict = verdicts.marker_verdict(self.said, start, end)
            else:
                continue
            candidate = Event(Kind.INTERJECTION, start, extra=tuple(range(start, end)))
            if event := self.judge(candidate, verdict):
                yield event

    def prolongations(self, written: Sequence[str]) -> Iterator[Event]:
        for index, token in enumerate(written):
            if stretched := unstretch(token):
                candidate = Event(Kind.PROLONGATION, index, syllable=stretched[1])
                yield self.judge(candidate, Certainty.CERTAIN) or candidate

    def fragments(self, found: list[Event]) -> list[Event]:
        fillers = {index for event in found for index in event.extra}
        prolonged = {event.word for event in found if event.kind is Kind.PROLONGATION}
        events = []
        for word, attempts in self._attempts(fillers).items():
            may_be_held = word is not None and word not in prolonged
            held = [index for index in attempts if may_be_held and _is_held(self.said.at(index))]
            repeated = sorted(set(attempts).difference(held))
            target = None if word is None else self.said.at(word)
            kind = fragment_kind([self.said.at(index) for index in repeated], target)
            candidates = (
                Event(kind, word, len(repeated), tuple(repeated)),
                Event(Kind.PROLONGATION, word, 1, tuple(held)),
            )
            # Each attempt was judged by itself already.
            events += [self.judge(e, Certainty.CERTAIN) or e for e in candidates if e.extra]
        return events

    def _attempts(self, fillers: set[int]) -> dict[int | None, list[int]]:
        """The attempts at each word, in order. Those at a word never said are under None."""
        tokens = self.said.tokens
        found: dict[int | None, list[int]] = {}
        word = filler = None
        for index in reversed(range(len(tokens))):
            if index in fillers:
                filler = index
                continue
            aims = (aim for aim in (word, filler) if aim is not None)
            aim = next((aim for aim in aims if self._is_attempt(index, aim)), None)
            if aim is None:
                is_word = not tokens[index].endswith("-") and tokens[index] != UNINTELLIGIBLE
                word, filler = (index if is_word else None), None
            else:
                found.setdefault(aim, []).append(index)
        last = tokens[-1] if tokens else ""
        if last.endswith("-") and self.said.at(len(tokens) - 2) == last:
            start = max((at + 1 for at, token in enumerate(tokens) if token != last), default=0)
            found[None] = list(range(start, len(tokens)))
        return {aim: sorted(attempts) for aim, attempts in found.items()}

    def _is_attempt(self, index: int, word: int) -> bool:
        token, target = self.said.at(index), self.said.at(word)
        if token.rstrip("-") == target or not starts_like(token.rstrip("-"), target):
            return False
        if token.endswith("-"):
            return True
        if index in self.spelled or token == UNINTELLIGIBLE:
            return False
        verdict = verdicts.fragment_verdict(self.said, index, word)
        return self.judge(Event(Kind.SOUND_REPETITION, word, 1, (index,)), verdict) is not None

    def repeat(self, repeat: Repeat) -> Event | None:
        if repeat.copies[-1][0] in self.spelled:
            return None
        return self.judge(repeat.event, verdicts.repeat_verdict(self.said, repeat))


def _is_held(token: str) -> bool:
    letters = token.rstrip("-")
    return len(letters) >= _HELD_LETTERS and len(set(letters)) == 1
