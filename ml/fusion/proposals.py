"""Finds every event worth weighing, in the words and the head's scores, and finds its word."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from ml.acoustic.hearing import Hearing
from ml.acoustic.tracks import Track
from ml.asr.recogniser import HeardWord
from ml.fusion.candidate import Candidate
from ml.fusion.evidence import Witness
from ml.fusion.regions import attempt_starts, cut_off_times, find_regions, frames_of, vowel_times
from ml.tagging import Tagger
from ml.tagging.events import find_events
from ml.text.lexicon import FILLERS, onset_fragment, syllable_count, syllable_fragment
from ml.types import Event, Kind, Span, Word

# Words further apart than this are not one repetition, and a stutter is not on the next word.
LONGEST_GAP_MS = 2000
HELD_LEAD_MS = 60
RUNS_INTO_MS = 150
# A region's edges are this uncertain.
EDGE_MS = 80
# An attempt breaks off for at least this long, where a small word runs on into the next.
SHORTEST_BREAK_MS = 60
# How long before the phone model hears its vowel a short word begins.
ONSET_MS = 100
WRITTEN_KINDS = (Kind.WORD_REPETITION, Kind.PHRASE_REPETITION, Kind.INTERJECTION)
# Words that are interjections only where they sound like one.
MAYBE_FILLERS = (("you", "know"), ("i", "mean"), ("like",), ("well",))


def plain_words(heard: Sequence[HeardWord]) -> list[Word]:
    breaks = (b.span.start_ms - a.span.end_ms > LONGEST_GAP_MS for a, b in pairwise(heard))
    return [
        Word(word.text, span=word.span, confidence=round(word.confidence, 3), utterance=number)
        for word, number in zip(heard, accumulate(breaks, initial=0), strict=False)
    ]


def propose(hearing: Hearing, tagger: Tagger) -> list[Candidate]:
    witness = Witness(hearing)
    written = [
        Candidate(event, witness.written(event, event.span))
        for event in find_events(plain_words(hearing.words), tagger)
        if event.kind in WRITTEN_KINDS and event.span
    ]
    return [*written, *_Finder(hearing, witness, written).candidates()]


class _Finder:
    def __init__(self, hearing: Hearing, witness: Witness, written: list[Candidate]) -> None:
        self.words, self.tracks, self.witness = hearing.words, hearing.tracks, witness
        self.phones = hearing.phones
        self.ends = [word.span.end_ms for word in self.words]
        self.explained = {
            (candidate.track, index)
            for candidate in written
            for index in (*candidate.event.extra, candidate.event.word)
        }

    def candidates(self) -> Iterator[Candidate]:
        for index, region in self._placed(Track.BLOCK):
            kind = Kind.BROKEN_WORD if self._breaks_into(index, region) else Kind.BLOCK
            yield self._candidate(Event(kind, index), region)
        for index, region in self._placed(Track.PROLONGATION):
            yield self._candidate(Event(Kind.PROLONGATION, index), region)
        for index, region in self._placed(Track.SOUND_REPETITION):
            yield self._broken_off(index, region)
        for index, region in self._placed(Track.WORD_REPETITION):
            if index is not None and not self._is_explained(Track.WORD_REPETITION, region):
                yield from self._repeated(index, region)
        for index, region in self._placed(Track.INTERJECTION):
            if index is not None and not self._is_explained(Track.INTERJECTION, region):
                yield from self._interjected(index, region)

    def _placed(self, track: Track) -> list[tuple[int | None, Span]]:
        """The track's regions with their words. Regions on one word are one event."""
        placed: list[tuple[int | None, Span]] = []
        for region in find_regions(self.tracks, track):
            index = self._word_at(track, region)
            if track is Track.PROLONGATION:
                index = self._word_held(index, region)
            if placed and index is not None and placed[-1][0] == index:
                region = region.cover(placed.pop()[1])
            placed.append((index, region))
        return placed

    def _word_at(self, track: Track, region: Span) -> int | None:
        # A block or a run of attempts ends as its word begins; a held sound is part of its word.
        is_held = track is Track.PROLONGATION or track is Track.INTERJECTION
        index = bisect_right(
            self.ends, region.start_ms + (0.5 if is_held else 0.65) * region.duration_ms
        )
        if track is Track.SOUND_REPETITION and (copies := self._copies_in(region)):
            index = copies.stop
        if is_held and index and not self._covers(index, region):
            # A short word is timed where its held sound begins, and seems over too soon.
            index -= self.words[index - 1].span.start_ms >= region.start_ms - HELD_LEAD_MS
        if index == len(self.words):
            return None
        return index if self.words[index].span.start_ms - region.end_ms <= LONGEST_GAP_MS else None

    def _breaks_into(self, index: int | None, region: Span) -> bool:
        """Whether the word had got as far as a vowel before this silence."""
        if index is None or self.words[index].span.start_ms > region.start_ms - SHORTEST_BREAK_MS:
            return False
        begun = Span(self.words[index].span.start_ms, region.start_ms + EDGE_MS)
        return bool(vowel_times(self.phones, begun))

    def _word_held(self, index: int | None, region: Span) -> int | None:
        """A held sound that does not run into that word is on the nearest, before or after it."""

        def gap_ms(place: int) -> int:
            span = self.words[place].span
            return max(span.start_ms, region.start_ms) - min(span.end_ms, region.end_ms)

        if not self.words or (index is not None and gap_ms(index) <= RUNS_INTO_MS):
            return index
        first, last = (bisect_right(self.ends, ms) for ms in (region.start_ms, region.end_ms))
        nearest = min(range(max(0, first - 1), min(last + 1, len(self.words))), key=gap_ms)
        return nearest if gap_ms(nearest) <= LONGEST_GAP_MS else None

    def _covers(self, index: int, region: Span) -> bool:
        overlap = self.words[index].span.overlap_ms(region) if index < len(self.words) else 0
        return 2 * overlap >= region.duration_ms

    def _copies_in(self, region: Span) -> range:
        """Attempts that the recogniser wrote as one small word, as in "the the baby"."""
        first = bisect_right(self.ends, region.start_ms + EDGE_MS)
        stop = bisect_right(self.ends, region.end_ms + EDGE_MS)
        if first < stop < len(self.words):
            stop -= self.words[stop].span.start_ms - self.ends[stop - 1] < SHORTEST_BREAK_MS
        texts = [word.text for word in self.words[first:stop]]
        is_run = len(texts) > 1 and len(set(texts)) == 1
        is_small = is_run and texts[0] not in FILLERS and syllable_count(texts[0]) == 1
        return range(first, stop if is_small else first)

    def _is_explained(self, track: Track, region: Span) -> bool:
        first, last = (bisect_right(self.ends, ms) for ms in (region.start_ms, region.end_ms))
        return any((track, index) in self.explained for index in range(first, last + 1))

    def _candidate(self, event: Event, region: Span, unwritten: Sequence[Word] = ()) -> Candidate:
        span = region
        for index in (*event.extra, event.word):
            if index is not None:
                span = span.cover(self.words[index].span)
        event = replace(event, span=span)
        return Candidate(event, self.witness.heard(event, region), tuple(unwritten))

    def _broken_off(self, index: int | None, region: Span) -> Candidate:
        copies = self._copies_in(region)
        if copies and index in (None, copies.stop):
            event = Event(Kind.SOUND_REPETITION, index, len(copies), tuple(copies))
            fragment = onset_fragment(self.words[copies[0] if index is None else index].text)
            return replace(self._candidate(event, region), fragment=fragment)
        starts = attempt_starts(self.tracks, region) or [region.start_ms]
        if index is None:
            return self._candidate(Event(Kind.SOUND_REPETITION, None, len(starts)), region)
        text = self.words[index].text
        # The phone model hears each attempt's edges, and counts better where it hears any.
        heard = [
            each.start_ms for each in self.words[index].attempts if each.start_ms < region.end_ms
        ]
        # But the word's own attempts lack those whose first sound it misheard.
        if not len(heard) < len(starts) == len(cut_off_times(self.phones, region)):
            starts = heard or starts
        whole_syllable = self.tracks[frames_of(region), Track.WHOLE_SYLLABLE].mean() > 0
        if whole_syllable and syllable_count(text) > 1:
            kind, fragment = Kind.PART_WORD_REPETITION, syllable_fragment(text)
        else:
            kind, fragment = Kind.SOUND_REPETITION, onset_fragment(text)
        unwritten = [
            Word(fragment, span=Span(*ends)) for ends in pairwise([*starts, region.end_ms])
        ]
        return self._candidate(Event(kind, index, len(starts)), region, unwritten)

    def _repeated(self, index: int, region: Span) -> Iterator[Candidate]:
        """A doubled word that the tagger took as meant, or a production that was not written."""
        text = self.words[index].text
        if index + 1 < len(self.words) and self.words[index + 1].text == text:
            index += 1
        is_soon = index and region.start_ms - self.ends[index - 1] <= LONGEST_GAP_MS
        if is_soon and self.words[index - 1].text == text:
            yield self._candidate(Event(Kind.WORD_REPETITION, index, extra=(index - 1,)), region)
        elif text not in FILLERS:  # a lone "uh" sounds like a short word that will be said again
            unwritten = [Word(text, span=span) for span in self._productions(index, region)]
            yield self._candidate(
                Event(Kind.WORD_REPETITION, index, len(unwritten)), region, unwritten
            )

    def _productions(self, index: int, region: Span) -> list[Span]:
        """Those that were not written. The decoder makes "I want" of a long run of "I"."""
        word = self.words[index]
        start = max(region.start_ms, self.ends[index - 1] if index else 0)
        vowels = vowel_times(self.phones, Span(start, min(region.end_ms, word.span.start_ms)))
        if len(vowels) < 2 or syllable_count(word.text) > 1:
            return [region]
        starts = [start, *(max(start, vowel - ONSET_MS) for vowel in vowels[1:])]
        return [Span(*ends) for ends in pairwise([*starts, word.span.start_ms])]

    def _interjected(self, index: int, region: Span) -> Iterator[Candidate]:
        for phrase in MAYBE_FILLERS:
            for first in range(max(0, index - len(phrase) + 1), index + 1):
                extra = tuple(range(first, first + len(phrase)))
                if tuple(word.text for word in self.words[first : extra[-1] + 1]) == phrase:
                    yield self._candidate(Event(Kind.INTERJECTION, first, extra=extra), region)
                    return
        if self.words[index].text in FILLERS:
            yield self._candidate(Event(Kind.INTERJECTION, index, extra=(index,)), region)
