"""What there is to hear of a sample, and how much of that a person has heard."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from ml.counting.voices import is_patients, needs_confirming
from ml.listening.presses import SLOWEST_REACTION_MS
from ml.types import Analysis, Span, Speaker

# A gap this short is the player finding its place, and counts as heard.
UNNOTICED_MS = 300
# A longer silence between another's words may hold the patient's block, so it is played.
OTHERS_PAUSE_MS = 1500
# The patient may come in a little before the other's last word is timed to end.
LEAD_IN_MS = 200
# A shorter jump would save less time than it cost in attention.
LEAST_JUMP_MS = 500


@dataclass(frozen=True, slots=True)
class Coverage:
    """A signature stores this as JSON, so a field that is added needs a default."""

    heard_ms: int
    # The recording, less what is passed over. 0 where there is no sound.
    to_hear_ms: int
    # Drafted stutters that were neither heard nor decided.
    unchecked_marks: int

    @property
    def percent(self) -> int | None:
        """Rounded down, so that 100 means all of it."""
        return 100 * self.heard_ms // self.to_hear_ms if self.to_hear_ms else None

    def describe(self, who: str) -> str:
        sentences = []
        if self.to_hear_ms:
            share = f"{self.percent}%" if self.percent else "under 1%"
            amount = {0: "none", self.to_hear_ms: "all"}.get(self.heard_ms, share)
            sentences.append(f"{who} heard {amount} of the patient’s part of the recording.")
        if count := self.unchecked_marks:
            marks = "1 drafted stutter is" if count == 1 else f"{count} drafted stutters are"
            unchecked = "heard or decided" if self.to_hear_ms else "accepted or rejected"
            sentences.append(f"{marks} counted without having been {unchecked}.")
        return " ".join(sentences)


def passed_over(analysis: Analysis) -> list[Span]:
    """What is left out, and other voices' turns once it is confirmed which is the patient's."""
    if not analysis.duration_ms:
        return []
    is_confirmed = not needs_confirming(analysis)
    turns: list[Span] = []
    # Where two talk at once, these lie within another's turn.
    own: list[Span] = []
    for (speaker, left_out), run in groupby(analysis.words, attrgetter("speaker", "left_out")):
        words = list(run)
        if left_out or (speaker is Speaker.OTHER and is_confirmed):
            pause_ms = analysis.duration_ms if left_out else OTHERS_PAUSE_MS
            for turn in joined((word.span for word in words if word.span), pause_ms):
                turns.append(Span(turn.start_ms, turn.end_ms - LEAD_IN_MS))
        elif said := Span.covering(word.span for word in words):
            # A key for the patient's last word has to come down before the sound jumps.
            own.append(Span(said.start_ms - LEAD_IN_MS, said.end_ms + SLOWEST_REACTION_MS))
    if not turns:
        return []
    marks = [each.span for each in analysis.events if each.span and is_patients(analysis, each)]
    jumps = without(joined(turn for turn in turns if turn.duration_ms > 0), joined(marks + own))
    return [jump for jump in jumps if jump.duration_ms >= LEAST_JUMP_MS]


def coverage_of(
    analysis: Analysis, heard: Sequence[Span], undecided: Iterable[Span | None]
) -> Coverage:
    """`undecided` has the time of each drafted stutter that nobody has accepted or rejected."""
    whole = [Span(0, analysis.duration_ms)] if analysis.duration_ms else []
    to_hear = without(whole, passed_over(analysis))
    gaps = [gap for gap in without(to_hear, joined(heard)) if gap.duration_ms > UNNOTICED_MS]
    to_hear_ms = sum(span.duration_ms for span in to_hear)
    return Coverage(
        heard_ms=to_hear_ms - sum(gap.duration_ms for gap in gaps) if heard else 0,
        to_hear_ms=to_hear_ms,
        unchecked_marks=sum(not span or any(map(span.overlap_ms, gaps)) for span in undecided),
    )


def joined(spans: Iterable[Span], across_ms: int = 0) -> list[Span]:
    """In order, with those that overlap, or are no further apart than this, made one."""
    edges: list[list[int]] = []
    for start, end in sorted((span.start_ms, span.end_ms) for span in spans):
        if edges and start - edges[-1][1] <= across_ms:
            edges[-1][1] = max(edges[-1][1], end)
        else:
            edges.append([start, end])
    return [Span(start, end) for start, end in edges]


def without(spans: Sequence[Span], holes: Sequence[Span]) -> list[Span]:
    """Both are in order, and neither overlaps itself."""
    left, first = [], 0
    for span in spans:
        start = span.start_ms
        while first < len(holes) and holes[first].end_ms <= start:
            first += 1
        for at in range(first, len(holes)):
            if holes[at].start_ms >= span.end_ms:
                break
            left.append(Span(start, holes[at].start_ms))
            start = holes[at].end_ms
        left.append(Span(start, span.end_ms))
    return [span for span in left if span.duration_ms > 0]
