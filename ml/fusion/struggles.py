"""Joins the pieces of one struggle, on the word that ends it.

The models hear a long stutter piecemeal: some attempts, a silence, a filler, an attempt written as
a word, the release. A clinician counts one stuttered syllable, from the first attempt.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ml.acoustic.silences import LONG_SILENCE_MS
from ml.counting.message import DYSRHYTHMIC, FRAGMENT_REPETITIONS
from ml.text.lexicon import FILLERS, VOWELS, onset_fragment, pronounce, syllable_count
from ml.text.word_classes import FUNCTION_WORDS
from ml.types import Event, Kind, Span, Word

# The kinds in which a speaker is held up before a word, or on its first sound.
STUCK = (FRAGMENT_REPETITIONS | DYSRHYTHMIC) - {Kind.BROKEN_WORD}
# After a longer rest, a filler or an attempt has been given up, and what follows starts afresh.
LONGEST_REST_MS = 2000
# A struggle may give no sign of itself for this long, and go on: to a word that is plainly
# stuttered, and to one that is not. A longer silence is part of it only if it sounds like a block.
LONGEST_LULL_MS, LONGEST_LULL_UNSEEN_MS = 6000, 4000
# Below this confidence, a small word amid attempts that begins as they do is one more of them.
DOUBTED = 0.7
# A word's end and a sign's start are this uncertain.
EDGE_MS = 80
# First sounds that the decoder mistakes for each other when they are broken off.
_ALIKE = (
    {"DH", "TH", "V", "F"}, {"B", "P"}, {"D", "T", "DH"}, {"G", "K"}, {"S", "Z", "SH"},
    {"HH", *VOWELS},
)  # fmt: skip


def join_struggles(
    words: Sequence[Word], events: Iterable[Event], signs: Iterable[Span]
) -> tuple[list[Word], list[Event]]:
    """Each word keeps its place, though one that was really an attempt becomes a fragment.

    `signs` are where the head heard a stutter, however faintly.
    """
    struggles = _Struggles(words, events, signs)
    struggles.place_wordless()
    struggles.move_off_fillers()
    struggles.join_copies()
    for index in reversed(range(len(words))):
        if struggles.is_stuck(index):
            struggles.take_in_attempts(index)
            struggles.reach_back(index)
    return struggles.words, [event for events in struggles.on.values() for event in events]


def is_long_silence(event: Event, word: Word) -> bool:
    """Whether it is a block so long that, between turns, it is the speaker waiting or thinking."""
    silence_ms = _span(word).start_ms - _span(event).start_ms
    return event.kind is Kind.BLOCK and silence_ms > LONG_SILENCE_MS


def _span(timed: Word | Event) -> Span:
    return timed.span or Span(0, 0)


def _surest(events: Iterable[Event]) -> float:
    return max(event.confidence or 0 for event in events)


class _Struggles:
    def __init__(
        self, words: Sequence[Word], events: Iterable[Event], signs: Iterable[Span]
    ) -> None:
        self.words, self.signs = list(words), sorted(signs)
        self.on: dict[int | None, list[Event]] = defaultdict(list)
        for event in events:
            self.on[event.word].append(event)
        self.set_aside = {at for each in self.on.values() for event in each for at in event.extra}

    def is_stuck(self, index: int) -> bool:
        return bool(self._stuck_on(index))

    def _stuck_on(self, index: int) -> list[Event]:
        return [event for event in self.on[index] if event.kind in STUCK]

    def place_wordless(self) -> None:
        """A stutter that no word follows soon is on the next, if the same voice goes on."""
        starts = [_span(word).start_ms for word in self.words]
        for event in sorted(self.on.pop(None, []), key=_span, reverse=True):
            after = bisect_left(starts, _span(event).end_ms)
            index = self._next_whole(after)
            if index is not None and self._leads_to(event, after - 1, index):
                self._add(event, index)
            else:
                self.on[None].append(event)

    def move_off_fillers(self) -> None:
        """One who is stuck, says "um" and goes on was stuck on the word that follows."""
        for index, word in enumerate(self.words):
            is_stuck_filler = word.text in FILLERS and self.is_stuck(index)
            following = self._next_whole(index + 1) if is_stuck_filler else None
            if following is not None and self._same_voice(index, following):
                rest_ms = self._start_ms(following) - _span(word).end_ms
                if rest_ms <= LONGEST_REST_MS:
                    self._move(index, following)

    def join_copies(self) -> None:
        """A word said twice, and stuck on either time, is one word however it sounded."""
        for index, word in enumerate(self.words):
            at = self._word_before(index) if word.text not in FILLERS else None
            if at is None or self.words[at].text != word.text or index in self.set_aside:
                continue
            is_soon = self._start_ms(index) - _span(self.words[at]).end_ms <= LONGEST_REST_MS
            if is_soon and (stuck := [*self._stuck_on(at), *self._stuck_on(index)]):
                span, surest = _span(self.words[at]).cover(_span(word)), _surest(stuck)
                self.on[index].append(Event(Kind.WORD_REPETITION, index, 1, (at,), span, surest))
                self.set_aside.add(at)

    def take_in_attempts(self, index: int) -> None:
        """Those that the decoder wrote as words, as in "lee lee Liam"."""
        while (at := self._word_before(index)) is not None and self._is_attempt(at, index):
            repeats = [event for event in self.on[at] if event.kind is Kind.WORD_REPETITION]
            self.on[at] = [event for event in self.on[at] if event not in repeats]
            attempts = (*(copy for event in repeats for copy in event.extra), at)
            for attempt in attempts:
                self._move(attempt, index)
            span = Span.covering(self.words[attempt].span for attempt in attempts)
            surest = _surest(self._stuck_on(index))
            self._add(
                Event(Kind.SOUND_REPETITION, index, len(attempts), attempts, span, surest), index
            )

    def reach_back(self, index: int) -> None:
        """To the first sign of the struggle since the speaker's last word."""
        first = min(self._stuck_on(index), key=_span)
        start_ms, last = _span(first).start_ms, index
        while last >= 0 and _span(self.words[last]).start_ms >= start_ms:
            last -= 1
        if self._same_voice(last, index):
            since = (_span(self.words[last]).end_ms - EDGE_MS, start_ms)
            for sign in reversed(self.signs[slice(*(self._sign_at(ms) for ms in since))]):
                if start_ms - sign.end_ms <= LONGEST_LULL_MS:
                    start_ms = sign.start_ms
            longer = replace(first, span=Span(start_ms, _span(first).end_ms))
            self.on[index][self.on[index].index(first)] = longer

    def _sign_at(self, start_ms: int) -> int:
        return bisect_left(self.signs, Span(start_ms, 0))

    def _leads_to(self, event: Event, before: int, index: int) -> bool:
        lull_ms = self._start_ms(index) - _span(event).end_ms
        if self._same_voice(before, index):
            return lull_ms <= (LONGEST_LULL_MS if self.is_stuck(index) else LONGEST_LULL_UNSEEN_MS)
        return self.is_stuck(index) and lull_ms <= LONGEST_REST_MS

    def _same_voice(self, earlier: int, later: int) -> bool:
        return earlier >= 0 and self.words[earlier].voice == self.words[later].voice

    def _next_whole(self, first: int) -> int | None:
        places = range(first, len(self.words))
        return next((at for at in places if not self.words[at].is_fragment), None)

    def _start_ms(self, index: int) -> int:
        """Of the word, or of the struggle that leads to it."""
        return min([_span(self.words[index]), *map(_span, self._stuck_on(index))]).start_ms

    def _word_before(self, index: int) -> int | None:
        """Past the word's own attempts and any fillers, unless another event has claimed it."""
        at = min([index, *(place for event in self.on[index] for place in event.extra)]) - 1
        while at >= 0 and self.words[at].text in FILLERS:
            at -= 1
        return at if self._same_voice(at, index) and at not in self.set_aside else None

    def _is_attempt(self, at: int, index: int) -> bool:
        word, target = self.words[at], self.words[index]
        said, meant = pronounce(word.text), pronounce(target.text)
        rest_ms = self._start_ms(index) - _span(word).end_ms
        is_small = bool(said) and syllable_count(word.text) == 1 and word.text != target.text
        is_free = all(event.kind in {*STUCK, Kind.WORD_REPETITION} for event in self.on[at])
        if not (is_small and is_free and meant and rest_ms <= LONGEST_REST_MS):
            return False
        # But "in India" and "for forty" are English.
        if said == meant[: len(said)] and word.text not in FUNCTION_WORDS:
            return True
        onsets = {said[0], meant[0]}
        is_alike = len(onsets) == 1 or any(onsets <= alike for alike in _ALIKE)
        is_amid = bool(self.on[at]) or self._start_ms(index) <= _span(word).start_ms + EDGE_MS
        return is_alike and is_amid and (word.confidence or 0) < DOUBTED

    def _move(self, source: int, index: int) -> None:
        events = self.on[source]
        self.on[source] = [event for event in events if event.kind not in STUCK]
        for event in events:
            if event.kind in STUCK:
                self._add(event, index)

    def _add(self, event: Event, index: int) -> None:
        """A word has one event of each kind, so a second lengthens the first."""
        fragment = onset_fragment(self.words[index].text)
        for at in event.extra:
            self.words[at] = replace(self.words[at], text=fragment, inferred=True)
        event = replace(event, word=index, span=_span(event).cover(_span(self.words[index])))
        is_repetition = event.kind in FRAGMENT_REPETITIONS
        kinds = FRAGMENT_REPETITIONS if is_repetition else {event.kind}
        for place, other in enumerate(self.on[index]):
            if other.kind in kinds:
                self.on[index][place] = replace(
                    other,
                    units=other.units + event.units if is_repetition else other.units,
                    extra=tuple(sorted({*other.extra, *event.extra})),
                    span=_span(other).cover(_span(event)),
                )
                return
        self.on[index].append(event)
