"""An event as an interval of a TextGrid: its label, and the words that its stretch implies.

A person draws an interval over the stutter and types `word_repetition 2`. Where the stretch
does not imply the event's words, the label names them by a time inside each (`word=1.25
extra=0.4,0.8`), which still holds after other words are added or removed.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from ml.counting.message import REPETITIONS
from ml.terms import worded
from ml.text.lexicon import FILLERS
from ml.types import Event, InputError, Judgement, Kind, Span, Speaker, Word

# How far past an event its word is looked for, and the longest phrase that is taken as repeated.
_REACH_WORDS = 20
_TIME = r"\d{1,6}(?:\.\d+)?"
_LABEL = re.compile(
    rf"(?P<kind>{'|'.join(Kind)})(?: ?[x:]? ?(?P<units>[1-9]\d{{0,2}}))?"
    rf"(?: (?P<judgement>{'|'.join(Judgement)}))?(?: syllable=(?P<syllable>[1-9]\d?))?"
    rf"(?: word=(?P<word>none|{_TIME}))?(?: extra=(?P<extra>none|{_TIME}(?:,{_TIME})*))?"
)


class EventLabels:
    """Reads and writes the events that fall on these words, which are timed."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._words = words
        self._spans = {
            index: word.span
            for index, word in enumerate(words)
            if word.speaker is Speaker.PATIENT and word.span
        }
        self._order = sorted(self._spans, key=self._spans.__getitem__)
        self._starts = [self._spans[index].start_ms for index in self._order]
        self._ends = list(accumulate((self._spans[index].end_ms for index in self._order), max))

    def write(self, event: Event, span: Span) -> str:
        implied = self._implied(event.kind, span)
        parts = [event.kind.value]
        if event.kind in REPETITIONS or event.units != 1:
            parts.append(str(event.units))
        if event.judgement:
            parts.append(event.judgement.value)
        if event.syllable:
            parts.append(f"syllable={event.syllable + 1}")
        if event.word != implied.word or event.word is None:
            parts.append(f"word={self._times([] if event.word is None else [event.word])}")
        if event.extra != implied.extra:
            parts.append(f"extra={self._times(event.extra)}")
        return " ".join(parts)

    def read(self, label: str, span: Span) -> Event:
        where = f"The event at {span.start_ms / 1000:g} s"
        match = _LABEL.fullmatch(normalise(label))
        if not match:
            raise InputError(
                f'{where} is labelled "{label[:60]}". A label is a kind, then the units if it is '
                f"a repetition. The kinds are: {', '.join(Kind)}."
            )
        event = self._implied(Kind(match["kind"]), span)
        if match["word"]:
            event = replace(event, word=next(iter(self._words_at(match["word"], where)), None))
        elif event.word is None and not event.extra:
            raise InputError(worded(f"{where} falls on none of the patient's words."))
        return replace(
            event,
            units=int(match["units"] or event.units),
            extra=self._words_at(match["extra"], where) if match["extra"] else event.extra,
            syllable=int(match["syllable"] or 1) - 1,
            judgement=Judgement(match["judgement"]) if match["judgement"] else None,
        )

    def _times(self, indexes: Sequence[int]) -> str:
        spans = [span for index in indexes if (span := self._words[index].span)]
        return ",".join(str((span.start_ms + span.end_ms) / 2000) for span in spans) or "none"

    def _words_at(self, times: str, where: str) -> tuple[int, ...]:
        found = []
        for time in [] if times == "none" else times.split(","):
            moment = 1000 * float(time)
            distances = {
                index: abs(self._spans[index].start_ms + self._spans[index].end_ms - 2 * moment)
                for index in self._touching(moment, moment)
            }
            if not distances:
                raise InputError(
                    worded(f"{where} names a word at {time} s, and the patient has none.")
                )
            found.append(min(distances, key=distances.__getitem__))
        return tuple(found)

    def _touching(self, start: float, end: float) -> list[int]:
        near = self._order[bisect_left(self._ends, start) : bisect_right(self._starts, end)]
        return [index for index in near if self._spans[index].end_ms >= start]

    def _implied(self, kind: Kind, span: Span) -> Event:
        # Half of either, so that a boundary drawn a little into the next word does not take it.
        covered = [
            index
            for index in self._touching(span.start_ms, span.end_ms)
            if 2 * span.overlap_ms(self._spans[index])
            >= min(span.duration_ms, self._spans[index].duration_ms)
        ]
        if kind in (Kind.INTERJECTION, Kind.REVISION):
            return Event(kind, next(iter(covered), None), 1, tuple(covered), span)
        after = self._spans[covered[-1]].start_ms if covered else span.start_ms
        place = bisect_right(self._starts, after)
        following = self._order[place : place + _REACH_WORDS]
        if covered:
            utterance = self._words[covered[-1]].utterance
            following = [index for index in following if self._words[index].utterance == utterance]
        if kind in (Kind.WORD_REPETITION, Kind.PHRASE_REPETITION):
            return self._repetition(kind, self._whole(covered), self._whole(following), span)
        if kind in REPETITIONS:
            tries = [
                index for index in covered if self._words[index].text not in FILLERS
            ] or covered
            if self._whole(tries[-1:]):
                tries, following = tries[:-1], tries[-1:]
            word = next(iter(self._whole(following)), None)
            return Event(kind, word, max(1, len(tries)), tuple(tries), span)
        word = next(iter(self._whole(covered) or covered or following), None)
        return Event(kind, word, span=span)

    def _whole(self, indexes: list[int]) -> list[int]:
        words = self._words
        return [i for i in indexes if not words[i].is_fragment and words[i].text not in FILLERS]

    def _repetition(self, kind: Kind, said: list[int], following: list[int], span: Span) -> Event:
        if not said:
            return Event(kind, next(iter(following), None), span=span)
        texts = [self._words[index].text for index in said]
        lengths = [1] if kind is Kind.WORD_REPETITION else range(2, _REACH_WORDS)
        length = next((n for n in lengths if texts[n:] == texts[:-n]), lengths[0])
        # Some people draw only the extra productions, and leave out the last.
        if [self._words[index].text for index in following[:length]] == texts[-length:]:
            said = said + following[:length]
        extra = tuple(said[:-length])
        return Event(kind, said[len(extra)], max(1, len(extra) // length), extra, span)


def normalise(label: str) -> str:
    """`Part-word repetition  x2` becomes `part_word_repetition x2`."""
    label = " ".join(label.lower().split())
    return re.sub(r"(?<=part)[ -]|(?<=broken)[ -]|(?<=not)[ -]|[ -](?=repetition)", "_", label)
