"""Write an analysis as CHAT, which reads back to the same measures but for those of time."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import groupby

from ml.counting.message import (
    FRAGMENT_REPETITIONS,
    EventClass,
    counted_events,
    event_class,
    is_whole,
    syllables_of,
)
from ml.counting.voices import patient_only
from ml.formats.chat_marks import form_marker, spelling, with_stutters
from ml.formats.chat_notes import UNMEASURED_COMMENT, event_note, family, syllables_note
from ml.formats.chat_tier import read_tier
from ml.formats.limits import MAX_REPEATS
from ml.formats.spelling import starts_like
from ml.text.lexicon import FILLERS, onset_fragment, syllable_count, syllable_fragment
from ml.types import UNINTELLIGIBLE, Analysis, Event, InputError, Kind, Span, Speaker, Word

_CODES = {Speaker.PATIENT: "PAR", Speaker.OTHER: "UNK"}
_ROLES = {Speaker.PATIENT: "Participant", Speaker.OTHER: "Unidentified"}
_RETRACINGS = {Kind.WORD_REPETITION: "[/]", Kind.PHRASE_REPETITION: "[/]", Kind.REVISION: "[//]"}


def write_chat(analysis: Analysis, media: str = "sample", status: str = "") -> str:
    """`media` is the recording's file name without its extension, for CLAN to play."""
    writer = _Writer(_completed(patient_only(analysis)))
    body = list(writer.lines()) or ["*PAR:\t0 ."]
    speakers = [s for s in Speaker if s is Speaker.PATIENT or s in writer.speakers]
    unmeasured = ", ".join(kind for kind in Kind if kind not in analysis.measured_kinds)
    name = "".join(letter for letter in media if letter.isalnum() or letter in "-_") or "sample"
    head = [
        "@UTF8",
        "@Begin",
        "@Languages:\teng",
        "@Participants:\t" + ", ".join(f"{_CODES[s]} {_ROLES[s]}" for s in speakers),
        *(f"@ID:\teng|hearken|{_CODES[s]}|||||{_ROLES[s]}|||" for s in speakers),
        *([f"@Media:\t{name}, audio"] if any("\x15" in line for line in body) else []),
        *([f"@Comment:\tHearken status: {status}"] if status else []),
        *([f"@Comment:\t{UNMEASURED_COMMENT} {unmeasured}"] if unmeasured else []),
    ]
    return "\n".join([*head, *body, "@End", ""])


def _completed(analysis: Analysis) -> Analysis:
    """Write out the copies of a word that was only heard to repeat, as CHAT needs them.

    CHAT has no marks inside a fragment, so a stutter on one moves to the word that it leads to.
    """
    counted_on = {
        event: index
        for event, index in counted_events(analysis)
        if analysis.words[event.word or 0].is_fragment
        and event_class(analysis, event) is EventClass.STUTTER_LIKE
    }
    missing = {
        event.word: event
        for event, _ in counted_events(analysis)
        if event.kind is Kind.WORD_REPETITION and not event.extra and event.units <= MAX_REPEATS
    }
    words: list[Word] = []
    moved = []
    for index, word in enumerate(analysis.words):
        words += [word] * (missing[index].units if index in missing else 0)
        moved.append(len(words))
        words.append(word)

    def move(event: Event) -> Event:
        extra = tuple(moved[index] for index in event.extra)
        if event.word is None:
            return replace(event, extra=extra)
        word = moved[counted_on.get(event, event.word)]
        if missing.get(event.word) is event:
            extra = tuple(range(word - event.units, word))
        return replace(event, word=word, extra=extra)

    return replace(analysis, words=tuple(words), events=tuple(map(move, analysis.events)))


class _Writer:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.words = words = analysis.words
        self.speakers = {word.speaker for word in words}
        # Whole words keep their order on the way back, so comments can count in them.
        whole = [index for index, word in enumerate(words) if not word.is_fragment]
        self.rank = {index: rank for rank, index in enumerate(whole)}
        self.on: dict[int, list[Event]] = defaultdict(list)
        self.unplaced: dict[int, list[Event]] = defaultdict(list)
        for event in analysis.events:
            if event.word is None:
                self.unplaced[self._last_word_before(event)].append(event)
            elif words[event.word].speaker is Speaker.PATIENT:
                self.on[event.word].append(event)
        self.inside_words = {
            at
            for index in self.on
            for at in self._attempts(index)
            if at not in self.on and words[at].utterance == words[index].utterance
        }

    def lines(self) -> Iterator[str]:
        for (number, speaker), run in groupby(
            range(len(self.words)), lambda at: (self.words[at].utterance, self.words[at].speaker)
        ):
            places = list(run)
            spans = [span for at in places if (span := self.words[at].span)]
            span = reduce(Span.cover, spans) if spans else self.analysis.utterance_spans.get(number)
            bullet = f" \x15{span.start_ms}_{span.end_ms}\x15" if span else ""
            yield f"*{_CODES[speaker]}:\t{self._tier(places) or '0'} .{bullet}"
            if cut_off := [event for at in places for event in self.unplaced.get(at, ())]:
                yield "%com:\t" + "; ".join(map(_described, cut_off))
        if not self.words:
            yield from (f"@Comment:\t{_described(event)}" for event in self.unplaced[0])

    def _last_word_before(self, event: Event) -> int:
        if event.extra or event.span is None:
            return max(event.extra, default=max(0, len(self.words) - 1))
        earlier = (
            at
            for at in reversed(range(len(self.words)))
            if (span := self.words[at].span) and span <= event.span
        )
        return next(earlier, 0)

    def _repetition(self, index: int) -> Event | None:
        repetitions = (e for e in self.on.get(index, ()) if e.kind in FRAGMENT_REPETITIONS)
        return next(repetitions, None) if is_whole(self.words[index]) else None

    def _attempts(self, index: int) -> list[int]:
        event = self._repetition(index)
        return [at for at in event.extra if self.words[at].is_fragment] if event else []

    def _tier(self, places: list[int]) -> str:
        """The utterance with CHAT's own marks if they read back right, and else with comments."""
        events = [event for at in places for event in self.on.get(at, ())]
        shown = [at for at in places if at not in self.inside_words]
        fillers = [event for event in events if self._is_plain_filler(event, places)]
        retracings = [
            event
            for event in events
            if event.kind in _RETRACINGS
            and event.extra
            and all(places[0] <= at <= places[-1] for at in event.extra)
        ]
        for marked in ([*fillers, *retracings], fillers):
            pieces = self._pieces(shown, marked)
            if (read := self._read_back(pieces, marked)) is not None:
                break
        else:
            marked, pieces = [], self._pieces(shown, [])
            read = self._read_back(pieces, []) or []
        has_mark = set(marked)
        read_on = defaultdict(list)
        for event in read:
            read_on[event.word].append(event)
        return " ".join(
            " ".join([before + word, *self._notes(at, has_mark, read_on[at])]) + after
            for at, (before, word, after) in pieces.items()
        )

    def _is_plain_filler(self, event: Event, places: list[int]) -> bool:
        word = event.word or 0
        others = event.extra[1:]
        return (
            event.kind is Kind.INTERJECTION
            and event.extra == tuple(range(word, word + max(1, len(event.extra))))
            and event.extra[-1] <= places[-1]
            and all(is_whole(self.words[at]) for at in event.extra)
            and all(spelling(self.words[at].text).isalpha() for at in event.extra)
            and not any(at in self.on or self.words[at].syllables for at in others)
        )

    def _pieces(self, shown: list[int], marked: list[Event]) -> dict[int, tuple[str, str, str]]:
        """For each written word: what opens before it, the word, and what closes after it."""
        fillers = {event.word: event for event in marked if event.kind is Kind.INTERJECTION}
        joined = {at for event in fillers.values() for at in event.extra[1:]}
        written = dict.fromkeys(at for at in shown if at not in joined)
        opens: Counter[int] = Counter()
        closes: dict[int, list[tuple[int, str]]] = defaultdict(list)
        for event in marked:
            if event.kind not in _RETRACINGS:
                continue
            extra = [at for at in sorted(event.extra) if at in written]
            size = max(1, len(extra) // (1 if event.kind is Kind.REVISION else event.units))
            for start in range(0, len(extra), size):
                first, last = extra[start], extra[start : start + size][-1]
                is_group = first != last or event.kind is not Kind.WORD_REPETITION
                opens[first] += is_group
                closes[last].append((last - first, f"{'>' * is_group} {_RETRACINGS[event.kind]}"))
        return {
            at: (
                "<" * opens[at],
                self._word(at, fillers.get(at)),
                "".join(mark for _, mark in sorted(closes[at])),
            )
            for at in written
        }

    def _word(self, index: int, filler: Event | None) -> str:
        text = self.words[index].text
        letters = spelling(text)
        if self.words[index].is_fragment:
            return f"&{'~' if self._would_join_a_word(index) else '+'}{letters}"
        if text == UNINTELLIGIBLE:
            return text
        attempts = [self.words[at].text for at in self._attempts(index)]
        if (repetition := self._repetition(index)) and len(attempts) != repetition.units:
            is_sound = repetition.kind is Kind.SOUND_REPETITION
            guess = (onset_fragment if is_sound else syllable_fragment)(letters)
            attempts = [attempts[0] if attempts else guess] * min(repetition.units, MAX_REPEATS)
        marked = with_stutters(letters, self.on.get(index, ()), attempts)
        if filler:
            return "_".join(
                [f"&-{marked}", *(spelling(self.words[at].text) for at in filler.extra[1:])]
            )
        return marked + form_marker(text, letters)

    def _would_join_a_word(self, index: int) -> bool:
        """Whether this stray fragment would be read as a repetition of a word after it."""
        letters = spelling(self.words[index].text).lower()
        for at in range(index + 1, len(self.words)):
            word = self.words[at]
            if not word.is_fragment and starts_like(letters, spelling(word.text).lower()):
                return True
            is_aside = word.text.lower() in FILLERS or at in self.on or at - 1 in self.on
            if not (word.is_fragment or is_aside):
                break
        return False

    def _read_back(
        self, pieces: dict[int, tuple[str, str, str]], marked: list[Event]
    ) -> list[Event] | None:
        """The events that the reader finds, on our indexes; None if the scopes are not ours."""
        try:
            tier = read_tier(" ".join("".join(piece) for piece in pieces.values()))
        except InputError:
            return None
        joined = [at for e in marked if e.kind is Kind.INTERJECTION for at in e.extra]
        whole = sorted({at for at in (*pieces, *joined) if at in self.rank})
        theirs = [at for at, token in enumerate(tier.tokens) if not token.endswith("-")]
        ours = dict(zip(theirs, whole, strict=True))
        read = [
            replace(
                event,
                word=ours.get(event.word, -1) if event.word is not None else None,
                extra=tuple(ours[at] for at in event.extra if at in ours),
            )
            for event in tier.events
        ]
        scoped = [e for e in read if e.kind in _RETRACINGS or e.kind is Kind.INTERJECTION]
        return (
            read if sorted(map(self._scope, scoped)) == sorted(map(self._scope, marked)) else None
        )

    def _scope(self, event: Event) -> tuple[str, int, list[int]]:
        word = -1 if event.word is None else event.word
        return event.kind, word, sorted(at for at in event.extra if at in self.rank)

    def _notes(self, index: int, marked: set[Event], read: list[Event]) -> Iterator[str]:
        word = self.words[index]
        as_read = spelling(word.text).replace("_", "-")
        differs = word.syllables or syllable_count(as_read) != syllables_of(word)
        if is_whole(word) and (differs or form_marker(word.text, as_read) == "@k"):
            yield syllables_note(syllables_of(word))
        for kind in dict.fromkeys(family(event.kind) for event in self.on.get(index, ())):
            wanted = [event for event in self.on[index] if family(event.kind) is kind]
            found = [event for event in read if family(event.kind) is kind]
            if list(map(self._facts, wanted)) == list(map(self._facts, found)):
                continue
            origin = self.rank.get(index)
            if origin is None:
                later = (self.rank[at] for at in range(index, len(self.words)) if at in self.rank)
                origin = next(later, len(self.rank))
            for event in sorted(wanted, key=lambda event: event not in marked):
                extra = [self.rank[at] - origin for at in event.extra if at in self.rank]
                is_shown = len(wanted) == 1 and event in marked
                yield event_note(event, () if is_shown else extra)

    def _facts(self, event: Event) -> tuple[object, ...]:
        return *self._scope(event), event.units, event.syllable, event.judgement


def _described(event: Event) -> str:
    time = f" at {event.span.start_ms} ms" if event.span else ""
    return f"{event.kind.replace('_', ' ')}{time}, with no word after it, not counted"
