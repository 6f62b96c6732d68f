"""Turns a key press into ordinary edits, so that no later change to the rule moves a mark."""

from collections.abc import Iterator, Sequence
from typing import Any

from ml.counting.message import syllables_of
from ml.counting.voices import needs_confirming
from ml.editing.edits import MISSED_WORD, Action, Edit, Verdict
from ml.editing.resolve import Resolved
from ml.editing.transcript import EditedTranscript
from ml.listening.attempts import Attempt, attempts_in
from ml.listening.habit import presses_at_marks
from ml.listening.presses import SLOWEST_REACTION_MS, Press, likeliest
from ml.text.lexicon import FILLERS
from ml.types import InputError, Kind, Span, Speaker

MISSED_WORD_MS = 300

# The odds that a word was stuttered, as against a plain word of the patient's.
MARKED = 12.0
# The same, for a listener who sees the marks and leaves the right ones alone.
MARKED_AND_LEFT = 0.03
SUGGESTED = 2.0
AFTER_A_PAUSE = 1.5
FILLER = 0.3
OTHER_VOICE = 0.2
# The listener has just pressed for it, so this press is for another.
JUST_MARKED = 0.001
# Where no word does better than this, the one that was meant is not in the transcript.
NOT_TRANSCRIBED = 0.01
PAUSE_MS = 250
# How many edits back a mark counts as just made.
RECENT_EDITS = 8
# How long after its end a word can still be the one just heard.
REACH_MS = 3000
DRAWN_OUT_SYLLABLE_MS = 600

Fields = dict[str, Any]


class Marker:
    """What a press means on a review as it stands. Each edit's id is the press's and two digits."""

    def __init__(
        self, transcript: EditedTranscript, resolved: Resolved, log: Sequence[Edit]
    ) -> None:
        self._transcript, self._resolved = transcript, resolved
        self._is_confirmed = not needs_confirming(resolved.analysis)
        self._recent = {edit.get("event", edit["id"]) for edit in log[-RECENT_EDITS:]}

    def mark(
        self, id_: str, press: Press, kind: Kind | None = None, *, sees_marks: bool = False
    ) -> list[Edit]:
        """Accept the mark that the press agrees with, or else add one."""
        near = self._near(press)
        passed_ms = press.down_ms - 2 * SLOWEST_REACTION_MS
        habit = presses_at_marks(passed_ms, self._transcript, self._resolved) if sees_marks else 1
        marked = MARKED**habit * MARKED_AND_LEFT ** (1 - habit)
        choices = ((each, each.span, self._odds(each, marked)) for each in near)
        chosen = likeliest(press, choices, least=NOT_TRANSCRIBED)
        steps = list(
            self._mark(id_, chosen, press, kind) if chosen else self._missed(id_, press, kind)
        )
        if press.is_held:
            # One long stutter is one mark, however many the draft made of it.
            parts = (each for each in near if each is not chosen and _is_within(each, press.heard))
            drafted = (event for each in parts for event in each.stutters if self._is_open(event))
            steps += (_verdict(event, Verdict.REJECTED) for event in drafted)
        return _with_ids(id_, steps)

    def reject(self, id_: str, press: Press) -> list[Edit]:
        """Reject every stutter on the marked word that was just heard."""
        marked = (each for each in self._near(press) if each.stutters and self._is_patients(each))
        chosen = likeliest(press, ((each, each.span, 1.0) for each in marked))
        if chosen is None:
            raise InputError("No mark was heard just then, so nothing was rejected.")
        return _with_ids(id_, [_verdict(event, Verdict.REJECTED) for event in chosen.stutters])

    def _near(self, press: Press) -> list[Attempt]:
        stretch = Span(press.heard.start_ms - REACH_MS, press.up_ms or press.down_ms)
        return attempts_in(stretch, self._transcript, self._resolved)

    def _odds(self, attempt: Attempt, marked: float) -> float:
        if self._recent.intersection(attempt.stutters):
            return JUST_MARKED
        odds = OTHER_VOICE if self._is_confirmed and not self._is_patients(attempt) else 1.0
        if attempt.stutters:
            return odds * marked
        odds *= SUGGESTED if attempt.suggestions or len(attempt.token_ids) > 1 else 1
        odds *= AFTER_A_PAUSE if attempt.pause_ms > PAUSE_MS else 1
        return odds * (FILLER if attempt.word.text.lower() in FILLERS else 1)

    def _mark(
        self, id_: str, attempt: Attempt, press: Press, kind: Kind | None
    ) -> Iterator[Fields]:
        events = attempt.stutters or attempt.suggestions[:1]
        changes = self._times(press.heard) if press.is_held else {}
        if events:
            yield _verdict(events[0], Verdict.ACCEPTED) | changes | ({"kind": kind} if kind else {})
            yield from (_verdict(event, Verdict.ACCEPTED) for event in events[1:])
        else:
            yield _added(attempt.word_id, kind or _likeliest_kind(attempt))
            if changes:
                yield _verdict(_nth(id_, 0), Verdict.ACCEPTED) | changes
        # Until the voices are confirmed, it may be the guess at the patient that is wrong.
        if self._is_confirmed and not self._is_patients(attempt):
            yield self._to_patient(attempt.token_ids[0], attempt.word_id)

    def _missed(self, id_: str, press: Press, kind: Kind | None) -> Iterator[Fields]:
        heard, word = press.heard, _nth(id_, 0)
        words = zip(self._resolved.word_ids, self._resolved.analysis.words, strict=True)
        earlier = [at for at, each in words if each.span and each.span.start_ms < heard.end_ms]
        beside = earlier[-1] if earlier else None
        yield {"action": Action.INSERT_WORD, "word": beside, "before": False, "text": MISSED_WORD}
        yield self._to_patient(word, word)
        yield _added(word, kind or Kind.SOUND_REPETITION)
        span = heard if press.is_held else Span(heard.end_ms - MISSED_WORD_MS, heard.end_ms)
        yield _verdict(_nth(id_, 2), Verdict.ACCEPTED) | self._times(span)

    def _times(self, span: Span) -> Fields:
        end = max(1, min(span.end_ms, self._resolved.analysis.duration_ms or 0))
        return {"start_ms": max(0, min(span.start_ms, end - 1)), "end_ms": end}

    def _to_patient(self, first: str, last: str) -> Fields:
        voice = self._transcript.patient
        return {"action": Action.ASSIGN, "first": first, "last": last, "voice": voice}

    def _is_patients(self, attempt: Attempt) -> bool:
        return attempt.word.speaker is Speaker.PATIENT

    def _is_open(self, event: str) -> bool:
        return self._transcript.marks[event].verdict is Verdict.OPEN


def _likeliest_kind(attempt: Attempt) -> Kind:
    word, before = attempt.word, attempt.before
    syllables = syllables_of(word)
    if before and before.text.lower() == word.text.lower() and syllables == 1:
        return Kind.WORD_REPETITION
    if word.span and word.span.duration_ms >= DRAWN_OUT_SYLLABLE_MS * syllables:
        return Kind.PROLONGATION
    # The commonest kind, and the one that a transcript most often leaves out.
    return Kind.SOUND_REPETITION


def _is_within(attempt: Attempt, span: Span) -> bool:
    return span.start_ms <= (attempt.span.start_ms + attempt.span.end_ms) / 2 <= span.end_ms


def _verdict(event: str, verdict: Verdict) -> Fields:
    return {"action": Action.CHANGE_EVENT, "event": event, "verdict": verdict}


def _added(word: str, kind: Kind) -> Fields:
    return {"action": Action.ADD_EVENT, "first": word, "last": word, "kind": kind}


def _nth(press_id: str, number: int) -> str:
    """The first edit has the press's own id, by which one that is sent twice is known."""
    return f"{press_id}{number:02x}" if number else press_id


def _with_ids(press_id: str, steps: Sequence[Fields]) -> list[Edit]:
    return [{"id": _nth(press_id, number), **step} for number, step in enumerate(steps)]
