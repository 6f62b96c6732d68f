"""Events follow their words.

Each line that an edit changed is tagged as it was and as it is. An event that both readings show
is left as the draft or the clinician has it. The rest are added, reshaped or dropped, but for
those that were heard in the sound or added by a person, which words cannot disprove.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import groupby
from typing import Any

from ml.counting.message import FRAGMENT_REPETITIONS, REPETITIONS
from ml.counting.voices import span_of
from ml.editing.change import Change, Line, lines_of
from ml.editing.edits import MISSED_WORD, Action, Verdict
from ml.editing.productions import ASIDES
from ml.editing.resolve import EventOnIds, Resolved, is_models, resolve
from ml.editing.transcript import Mark
from ml.tagging import Tagger
from ml.text.lexicon import FILLERS
from ml.types import Event, Kind, Span


def follow_words(change: Change, tagger: Tagger) -> None:
    then = change.lines_before
    _leave_deleted_words(change, then)
    resolved = resolve(change.after)
    now = lines_of(change.after, resolved)
    same = {line for line in set(then) & set(now) if change.pauses.isdisjoint(dict(line))}
    then, now = ([line for line in lines if line not in same] for lines in (then, now))
    _bring_in_step(change, resolved, then, now, tagger)


def read_again(change: Change, utterances: Collection[int], tagger: Tagger) -> None:
    """Follow all that has been done to these utterances since the draft, which is `before`."""
    resolved, words = resolve(change.after), change.after.words
    then, now = (
        [line for line in lines if words[line[0][0]].utterance in utterances]
        for lines in (change.lines_before, lines_of(change.after, resolved))
    )
    _bring_in_step(change, resolved, then, now, tagger)


def _bring_in_step(
    change: Change, resolved: Resolved, then: list[Line], now: list[Line], tagger: Tagger
) -> None:
    were_shown, shown = _read(then, (), tagger), _read(now, change.pauses, tagger)
    marks = _Marks(change, resolved, {id_ for line in (*then, *now) for id_, _ in line})
    # Those that are as they were go first, so that each keeps its own mark.
    for event in sorted(shown, key=lambda each: each not in were_shown):
        id_ = marks.claim(event)
        if change.is_typing:
            is_new = event not in were_shown
        elif event in were_shown:
            is_new = id_ is not None and _differs_from_draft(change, id_, event)
        else:
            is_new = not _is_on(change.after.marks.get(id_ or ""), event)
        if is_new:
            _show(change, event, id_)
    lost = [event for event in were_shown if not (change.is_typing and event in shown)]
    line_of = {id_: number for number, line in enumerate(now) for id_, _ in line}
    for id_ in marks.unclaimed:
        mark = change.after.marks.get(id_)
        if mark and mark.drafted and mark.first in line_of:
            _keep_what_holds(change, id_, mark.drafted, lost, line_of)


def _differs_from_draft(change: Change, id_: str, shown: EventOnIds) -> bool:
    mark, drafted = change.after.marks.get(id_), change.before.marks.get(id_)
    is_as_drafted = mark and drafted and (mark.first, mark.extra) == (drafted.first, drafted.extra)
    return not (is_as_drafted or _is_on(mark, shown))


def _is_on(mark: Mark | None, shown: EventOnIds) -> bool:
    if mark is None or mark.drafted is None or _words_of(mark) != shown.word_ids:
        return False
    event = shown.event
    return (mark.drafted.kind, mark.drafted.units, mark.extra) == (
        event.kind,
        event.units,
        shown.extra,
    )


def _read(lines: Iterable[Line], pauses: Collection[str], tagger: Tagger) -> list[EventOnIds]:
    found = []
    for line in lines:
        # Until it is typed, a missed word cannot be said to part two copies.
        known = [word for word in line if word[1] != MISSED_WORD]
        ids, texts = [id_ for id_, _ in known], [text for _, text in known]
        events = tagger.events(texts, {at for at, id_ in enumerate(ids) if id_ in pauses})
        found += [EventOnIds.of(replace(event, confidence=None), ids) for event in events]
    return found


class _Marks:
    """The marks on the changed lines. Each can stand for one event that the words show."""

    def __init__(self, change: Change, resolved: Resolved, among: set[str]) -> None:
        self._gone = change.after.gone
        self._marks = change.after.marks | self._gone
        events = dict(zip(resolved.event_ids, resolved.analysis.events, strict=True))
        self.unclaimed: dict[str, set[str]] = {}
        for id_, mark in self._marks.items():
            words = _words_of(mark)
            if mark.drafted is None and id_ in events and mark.first in among:
                words |= EventOnIds.of(events[id_], resolved.word_ids).word_ids
            if not change.is_typing and id_ in change.before.marks:
                # Its own words may be back, since a step moved it off them.
                words |= _words_of(change.before.marks[id_])
            if words & among and (mark.drafted or mark.is_counted):
                self.unclaimed[id_] = words

    def claim(self, shown: EventOnIds) -> str | None:
        def rank(id_: str) -> tuple[bool, ...]:
            mark = self._marks[id_]
            is_decided = mark.verdict is not Verdict.SUGGESTED
            has_changes = mark.verdict is Verdict.ACCEPTED or bool(mark.changes)
            is_there = id_ not in self._gone
            is_exact = is_decided and self.unclaimed[id_] == shown.word_ids
            is_drafted = mark.drafted is not None
            return is_there, is_exact, mark.is_counted, is_decided, is_drafted, has_changes

        alike = (
            id_
            for id_, words in self.unclaimed.items()
            if _stands_for(self._marks[id_], words, shown)
        )
        if found := max(alike, key=rank, default=None):
            del self.unclaimed[found]
        return found


def _words_of(mark: Mark) -> set[str]:
    """A struggle with no word is only shown beside `first`."""
    has_word = mark.drafted is None or mark.drafted.word is not None
    return {mark.first, *mark.extra} if has_word else set(mark.extra)


def _stands_for(mark: Mark, words: set[str], shown: EventOnIds) -> bool:
    kinds = {mark.drafted.kind if mark.drafted else mark.kind, shown.event.kind}
    return bool(words & shown.word_ids) and (len(kinds) == 1 or kinds <= FRAGMENT_REPETITIONS)


def _show(change: Change, shown: EventOnIds, id_: str | None) -> None:
    transcript = change.after
    mark = (transcript.marks.get(id_) or transcript.gone[id_]) if id_ else None
    if mark and mark.drafted is None:
        return  # An added event finds its own productions.
    # To type a stutter is to decide on it, over any earlier rejection.
    if change.is_typing and any(map(change.is_typed, shown.extra or shown.word_ids)):
        verdict = Verdict.ACCEPTED
    else:
        verdict = mark.verdict if mark and mark.verdict is not Verdict.SUGGESTED else Verdict.OPEN
    _place(change, id_ or change.new_id(), shown, mark, verdict=verdict)


def _place(change: Change, id_: str, placed: EventOnIds, was: Mark | None, **more: Any) -> None:
    words, event = change.after.words, placed.event
    span = span_of([words[each] for each in placed.word_ids])
    if was and was.drafted:
        lost = _words_of(was) - placed.word_ids
        # The time that was heard holds, unless a part of it is no longer the event's.
        if was.drafted.span and not (span and any(words[each].span for each in lost)):
            span = was.drafted.span if event.kind is Kind.BLOCK else _cover(was.drafted.span, span)
    first = placed.word or placed.extra[-1]
    shape = {
        "kind": event.kind,
        "has_word": placed.word is not None,
        "units": event.units,
        "syllable": event.syllable,
        "times": [span.start_ms, span.end_ms] if span else [],
    }
    where = {"first": first, "last": first, "extra": list(placed.extra)}
    change.take(Action.PLACE_EVENT, event=id_, **where, shape=shape, **more)


def _cover(heard: Span, words: Span | None) -> Span:
    return heard.cover(words) if words else heard


def _keep_what_holds(
    change: Change, id_: str, event: Event, lost: list[EventOnIds], line_of: dict[str, int]
) -> None:
    """For a mark that the words do not show."""
    mark = change.after.marks[id_]
    was = change.before.marks.get(id_, mark)
    words = change.after.words

    def holds(token: str) -> bool:
        if line_of.get(token) != line_of[mark.first]:
            return False
        if event.kind is Kind.REVISION or words[token].inferred:
            return True
        if event.kind in (Kind.WORD_REPETITION, Kind.PHRASE_REPETITION):
            return not (change.is_typed(token) or change.is_typed(mark.first))
        return words[token].is_fragment or not change.is_typed(token)

    extra = tuple(filter(holds, mark.extra))
    is_from_words = not change.is_typing and id_ not in change.before.marks
    was_shown = is_from_words or any(_stands_for(was, _words_of(was), each) for each in lost)
    if was_shown and not any(is_models(words[token]) for token in extra):
        extra = ()
    elif extra == mark.extra == was.extra or not mark.is_counted:
        return
    elif event.kind is Kind.PHRASE_REPETITION:
        extra = ()
    is_clinicians = mark.kind is not event.kind and mark.kind not in ASIDES
    needs_tokens = was_shown or event.kind in REPETITIONS | ASIDES
    if not extra and (event.word is None or (needs_tokens and not is_clinicians)):
        change.take(Action.DROP_EVENT, event=id_)
        return
    fewer = len(was.extra) - len(extra) if event.kind in REPETITIONS else 0
    event = replace(event, units=max(1, (was.drafted or event).units - fewer))
    _place(change, id_, EventOnIds(event, None if event.word is None else mark.first, extra), mark)


def _leave_deleted_words(change: Change, lines: list[Line]) -> None:
    """An event on a deleted word moves to the word that stands for it, if one does."""
    transcript = change.after
    deleted = transcript.deleted - change.before.deleted
    heirs = change.heirs | _surviving_copies(lines, deleted)
    taken = {(mark.kind, mark.first) for mark in transcript.marks.values() if mark.is_counted}
    for id_, mark in list(transcript.marks.items()) if deleted else ():
        if deleted.isdisjoint((mark.first, mark.last)) or mark.verdict is Verdict.SUGGESTED:
            continue
        own = transcript.stretch(mark.first, mark.last)
        if mark.drafted and mark.drafted.kind in ASIDES:
            own = list(mark.extra)
        left = [each for each in own if each not in transcript.deleted]
        heir = heirs.get(mark.first)
        if not left and heir and mark.kind not in ASIDES and (mark.kind, heir) not in taken:
            left = [heir]
            taken.add((mark.kind, heir))
        if left:
            is_aside = mark.drafted is not None and mark.drafted.kind in ASIDES
            extra = [each for each in mark.extra if is_aside or each != left[0]]
            last = left[0] if mark.drafted else left[-1]
            change.take(Action.PLACE_EVENT, event=id_, first=left[0], last=last, extra=extra)
    for heir in dict.fromkeys(heirs.values()):
        if transcript.words[heir].inferred and _is_last_copy(change, heir):
            # It is now the word itself, and must outlive the event that implied it.
            change.take(Action.CHANGE_WORD, word=heir, text=transcript.words[heir].text)


def _is_last_copy(change: Change, word: str) -> bool:
    return not any(word in mark.extra for mark in change.after.marks.values())


def _surviving_copies(lines: list[Line], deleted: set[str]) -> dict[str, str]:
    """For each deleted copy of a repeated word, the last copy that is left."""
    heirs: dict[str, str] = {}
    for line in lines if deleted else ():
        if deleted.isdisjoint(dict(line)):
            continue
        said = [(id_, text.lower()) for id_, text in line if not text.endswith("-")]
        said = [(id_, text) for id_, text in said if text not in FILLERS]
        for _, run in groupby(said, lambda word: word[1]):
            copies = [id_ for id_, _ in run]
            if left := [id_ for id_ in copies if id_ not in deleted]:
                heirs |= dict.fromkeys(deleted.intersection(copies), left[-1])
    return heirs
