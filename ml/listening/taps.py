"""Taps made in the room, while the patient talked, set against the draft of the recording."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import uuid4

from ml.editing.edits import Action, Edit, Verdict, in_force
from ml.editing.resolve import Resolved, resolve
from ml.editing.transcript import Base, EditedTranscript
from ml.listening.attempts import Attempt, attempts_in
from ml.listening.marking import Marker
from ml.listening.presses import Press
from ml.types import Analysis, Span, Speaker

# Begins the id of every edit that a tap led to.
TAP_PREFIX = "7a9000000000"


def edits_for_taps(draft: Analysis, taps: Sequence[Press]) -> list[Edit]:
    """Each tap accepts the mark that it agrees with, or else adds one."""
    log: list[Edit] = []
    transcript = EditedTranscript(Base(draft), [])
    for number, tap in enumerate(taps):
        marker = Marker(transcript, resolve(transcript), log)
        for edit in marker.mark(f"{TAP_PREFIX}{number:08x}", tap):
            transcript.admit(edit)
            log.append(edit)
    return log


@dataclass(frozen=True, slots=True)
class TapComparison:
    """Stuttered words, by who found them. Those that were decided since are in neither list."""

    both: list[Attempt]
    taps_only: list[Attempt]
    draft_only: list[Attempt]
    # Tapped, in words that are not being counted as the patient's.
    other_voice: list[Attempt]


def compare(transcript: EditedTranscript, resolved: Resolved, log: list[Edit]) -> TapComparison:
    standing = {id_ for id_ in in_force(log) if id_.startswith(TAP_PREFIX)}
    tapped = {
        edit.get("event", edit["id"])
        for edit in log
        if edit["id"] in standing and edit.get("verdict") != Verdict.REJECTED
    }
    as_drafted = EditedTranscript(transcript.base, []).marks
    drafted = {id_ for id_, mark in as_drafted.items() if mark.verdict is Verdict.OPEN}
    found = TapComparison([], [], [], [])
    for attempt in attempts_in(Span(0, resolved.analysis.duration_ms or 0), transcript, resolved):
        is_tapped, verdicts = tapped.intersection(attempt.stutters), _verdicts(transcript, attempt)
        if attempt.word.speaker is not Speaker.PATIENT:
            is_settled = attempt.word.left_out or attempt.word_id in transcript.assigned
            if is_tapped and not is_settled:
                found.other_voice.append(attempt)
        elif is_tapped:
            (found.both if is_tapped & drafted else found.taps_only).append(attempt)
        elif verdicts == {Verdict.OPEN}:
            found.draft_only.append(attempt)
    return found


def edits_to_follow_taps(comparison: TapComparison, patient: int) -> list[Edit]:
    """Leave the tapped words as the only stutters. `patient` is their confirmed voice."""
    rejected: list[Edit] = [
        {"action": Action.CHANGE_EVENT, "event": event, "verdict": Verdict.REJECTED}
        for attempt in comparison.draft_only
        for event in attempt.stutters
    ]
    given: list[Edit] = [
        {
            "action": Action.ASSIGN,
            "first": each.token_ids[0],
            "last": each.word_id,
            "voice": patient,
        }
        for each in comparison.other_voice
    ]
    return [{"id": uuid4().hex, **fields} for fields in (*given, *rejected)]


def _verdicts(transcript: EditedTranscript, attempt: Attempt) -> set[Verdict]:
    return {transcript.marks[event].verdict for event in attempt.stutters}
