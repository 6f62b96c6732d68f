"""Whether a listener who can see the marks presses at every stutter, or only at unmarked ones."""

from ml.counting.message import EventClass, event_class
from ml.counting.voices import is_patients
from ml.editing.edits import Verdict
from ml.editing.resolve import Resolved
from ml.editing.transcript import EditedTranscript
from ml.listening.presses import SLOWEST_REACTION_MS

# How many of the last marks tell the habit, and how far back they are sought.
MARKS_JUDGED = 12
LOOK_BACK_MS = 600_000
# The share of them that were answered. Some answers are by chance, since stutters come in runs.
SELDOM, UNKNOWN, USUALLY = 0.5, 0.7, 0.8


def presses_at_marks(before_ms: int, transcript: EditedTranscript, resolved: Resolved) -> float:
    """From 0 if they leave the draft's marks alone, to 1 if they press at them as on a counter."""
    analysis = resolved.analysis
    drafted, pressed = [], []
    for id_, event in zip(resolved.event_ids, analysis.events, strict=True):
        if not event.span or not 0 < before_ms - event.span.end_ms < LOOK_BACK_MS:
            continue
        if event_class(analysis, event) is EventClass.STUTTER_LIKE and is_patients(analysis, event):
            if id_.startswith("e") and transcript.marks[id_].drafted:
                drafted.append(event.span.end_ms)
            if transcript.marks[id_].verdict is Verdict.ACCEPTED:
                pressed.append(event.span.end_ms)
    # A press that landed beside a mark answers it too, or one wrong guess would confirm itself.
    answered = [
        any(abs(end - other) <= SLOWEST_REACTION_MS for other in pressed)
        for end in sorted(drafted)[-MARKS_JUDGED:]
    ]
    share = (sum(answered) + UNKNOWN) / (len(answered) + 1)
    return min(1.0, max(0.0, (share - SELDOM) / (USUALLY - SELDOM)))
