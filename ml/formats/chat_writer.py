"""Write an analysis as CHAT, which reads back to the same measures but for those of time.

It keeps to the rules of CLAN's CHECK, and has a stutter's mark only where Hearken counted one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from ml.counting.message import (
    FRAGMENT_REPETITIONS,
    EventClass,
    counted_events,
    event_class,
    is_whole,
    syllables_of,
)
from ml.formats.chat_marks import form_marker, spelling, with_stutters
from ml.formats.chat_notes import UNMEASURED_COMMENT, event_note, family, syllables_note
from ml.formats.chat_shape import RETRACINGS, as_chat_needs
from ml.formats.chat_speakers import PATIENT_CODE, codes_of, role_of
from ml.formats.chat_tier import read_tier
from ml.formats.limits import MAX_REPEATS
from ml.text.lexicon import onset_fragment, syllable_count, syllable_fragment
from ml.types import UNINTELLIGIBLE, Analysis, Event, InputError, Kind, Span, Speaker

# CLAN's CHECK lets a speaker's utterance begin this long before their last one ends.
_OWN_OVERLAP_MS = 500


def write_chat(analysis: Analysis, media: str = "sample", status: str = "") -> str:
    """`media` is the recording's file name without its extension, for CLAN to play."""
    writer = _Writer(as_chat_needs(analysis))
    body = list(writer.lines()) or [f"*{PATIENT_CODE}:\t0 ."]
    roles = {code: role_of(code) for code in (PATIENT_CODE, *writer.codes)}
    unmeasured = ", ".join(kind for kind in Kind if kind not in analysis.measured_kinds)
    # It must match the file's name, but a comma or a line's end would end it.
    name = re.sub(r"[,\x00-\x1f\x85\u2028\u2029]", "", media).strip() or "sample"
    head = [
        "@UTF8",
        "@Begin",
        "@Languages:\teng",
        "@Participants:\t" + ", ".join(f"{code} {role}" for code, role in roles.items()),
        *(f"@ID:\teng|hearken|{code}|||||{role}|||" for code, role in roles.items()),
        *([f"@Media:\t{name}, audio"] if any("\x15" in line for line in body) else []),
        *([f"@Comment:\tHearken status: {status}"] if status else []),
        *([f"@Comment:\t{UNMEASURED_COMMENT} {unmeasured}"] if unmeasured else []),
    ]
    return "\n".join([*head, *body, "@End", ""])


class _Writer:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.words = words = analysis.words
        self.codes = codes_of(words)
        # Whole words keep their order on the way back, so comments can count in them.
        whole = [index for index, word in enumerate(words) if not word.is_fragment]
        self.rank = {index: rank for rank, index in enumerate(whole)}
        self.on: dict[int, list[Event]] = defaultdict(list)
        self.unplaced: dict[int, list[Event]] = defaultdict(list)
        revisions = Counter(e.word for e in analysis.events if e.kind is Kind.REVISION)
        self.false_starts: set[int] = set()
        # These get only a comment, or other programs would count them as stutters.
        self.uncounted = {
            event for event in analysis.events if _only_looks_stuttered(analysis, event)
        }
        self.uncounted |= set(analysis.events) - {event for event, _ in counted_events(analysis)}
        for event in analysis.events:
            if event.word is None:
                self.unplaced[self._last_word_before(event)].append(event)
            elif self._is_false_start(event) and revisions[event.word] == 1:
                self.false_starts.add(event.word)
            elif words[event.word].speaker is Speaker.PATIENT:
                self.on[event.word].append(event)
        self.inside_words = {
            at
            for index in self.on
            for at in self._attempts(index)
            if at not in self.on
            and at not in self.false_starts
            and words[at].utterance == words[index].utterance
        }

    def lines(self) -> Iterator[str]:
        latest_start, last_ends = 0, Counter[str]()
        for (number, code), run in groupby(
            range(len(self.words)), lambda at: (self.words[at].utterance, self.codes[at])
        ):
            places, bullet = list(run), ""
            span = Span.covering(self.words[at].span for at in places)
            span = span or self.analysis.utterance_spans.get(number)
            # Times that CHECK would refuse are left off, since changed ones would be untrue.
            earliest = max(latest_start, last_ends[code] - _OWN_OVERLAP_MS)
            if span and span.start_ms >= earliest and span.end_ms > max(1, span.start_ms):
                bullet = f" \x15{span.start_ms}_{span.end_ms}\x15"
                latest_start, last_ends[code] = span.start_ms, span.end_ms
            yield f"*{code}:\t{self._tier(places) or '0'} .{bullet}"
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

    def _is_false_start(self, event: Event) -> bool:
        """Whether it is all that `&+` says: one fragment, given up."""
        at = event.word or 0
        is_alone = (event.kind, event.extra, event.judgement) == (Kind.REVISION, (at,), None)
        return is_alone and self.words[at].is_fragment

    def _counted_on(self, index: int) -> list[Event]:
        return [event for event in self.on.get(index, ()) if event not in self.uncounted]

    def _repetition(self, index: int) -> Event | None:
        repetitions = (e for e in self._counted_on(index) if e.kind in FRAGMENT_REPETITIONS)
        return next(repetitions, None) if is_whole(self.words[index]) else None

    def _attempts(self, index: int) -> list[int]:
        event = self._repetition(index)
        return [at for at in event.extra if self.words[at].is_fragment] if event else []

    def _tier(self, places: list[int]) -> str:
        """The utterance with CHAT's own marks if they read back right, and else with comments."""
        events = [event for at in places for event in self._counted_on(at)]
        shown = [at for at in places if at not in self.inside_words]
        fillers = [event for event in events if self._is_plain_filler(event, places)]
        retracings = [
            event
            for event in events
            if event.kind in RETRACINGS
            and event.extra
            and all(places[0] <= at < places[-1] for at in event.extra)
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
            if event.kind not in RETRACINGS:
                continue
            extra = [at for at in sorted(event.extra) if at in written]
            size = max(1, len(extra) // (1 if event.kind is Kind.REVISION else event.units))
            for start in range(0, len(extra), size):
                first, last = extra[start], extra[start : start + size][-1]
                is_group = first != last or event.kind is not Kind.WORD_REPETITION
                opens[first] += is_group
                closes[last].append((last - first, f"{'>' * is_group} {RETRACINGS[event.kind]}"))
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
            is_typical = index in self.false_starts or self.codes[index] != PATIENT_CODE
            return f"&{'+' if is_typical else '~'}{letters}"
        if text == UNINTELLIGIBLE:
            return text
        attempts = [self.words[at].text for at in self._attempts(index)]
        if (repetition := self._repetition(index)) and len(attempts) != repetition.units:
            is_sound = repetition.kind is Kind.SOUND_REPETITION
            guess = (onset_fragment if is_sound else syllable_fragment)(letters)
            attempts = [attempts[0] if attempts else guess] * min(repetition.units, MAX_REPEATS)
        marked = with_stutters(letters, self._counted_on(index), attempts)
        if filler:
            return "_".join(
                [f"&-{marked}", *(spelling(self.words[at].text) for at in filler.extra[1:])]
            )
        return marked + form_marker(text, letters)

    def _read_back(
        self, pieces: dict[int, tuple[str, str, str]], marked: list[Event]
    ) -> list[Event] | None:
        """The events that the reader finds, on our indexes; None if the scopes are not ours."""
        text = " ".join("".join(piece) for piece in pieces.values())
        if text.endswith("/]"):
            return None
        try:
            tier = read_tier(text)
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
            if not (event.kind is Kind.REVISION and tier.tokens[event.word or 0].endswith("-"))
        ]
        scoped = [e for e in read if e.kind in RETRACINGS or e.kind is Kind.INTERJECTION]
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


def _only_looks_stuttered(analysis: Analysis, event: Event) -> bool:
    """Of a stutter's kind, and judged voluntary or not stuttered."""
    return (
        event_class(analysis, replace(event, judgement=None)) is EventClass.STUTTER_LIKE
        and event_class(analysis, event) is not EventClass.STUTTER_LIKE
    )


def _described(event: Event) -> str:
    time = f" at {event.span.start_ms} ms" if event.span else ""
    return f"{event.kind.replace('_', ' ')}{time}, with no word after it, not counted"
