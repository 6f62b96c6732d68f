"""A key press as a page sends it: plain JSON among its edits, which never enters a log."""

from collections.abc import Sequence
from enum import StrEnum

from pydantic import BaseModel, Field, ValidationError

from ml.editing.edits import Edit
from ml.editing.resolve import Resolved
from ml.editing.transcript import EditedTranscript
from ml.listening.marking import Marker
from ml.listening.presses import Press
from ml.types import InputError, Kind


class Key(StrEnum):
    MARK = "mark"
    REJECT = "reject"


class _SentPress(BaseModel, extra="forbid"):
    id: str = Field(pattern=r"^[0-9a-f]{20}$")
    action: Key
    down_ms: int = Field(ge=0, le=2**31)
    up_ms: int | None = Field(default=None, ge=0, le=2**31)
    speed: float = Field(default=1, ge=0.25, le=4)
    # Where the listener named it.
    kind: Kind | None = None
    # At the desk the draft's marks are on screen. In the room they are not.
    sees_marks: bool = False


def is_press(sent: Edit) -> bool:
    return sent.get("action") in list(Key)


def edits_for(
    sent: Edit, transcript: EditedTranscript, resolved: Resolved, log: Sequence[Edit]
) -> list[Edit]:
    """What the press means after `log`. Raises InputError if it means nothing."""
    try:
        key = _SentPress.model_validate(sent)
    except ValidationError as error:
        raise InputError("The key press cannot be used.") from error
    if not resolved.analysis.duration_ms:
        raise InputError("This sample has no sound, so choose the word to mark.")
    marker, press = Marker(transcript, resolved, log), Press(key.down_ms, key.up_ms, key.speed)
    if key.action is Key.REJECT:
        return marker.reject(key.id, press)
    return marker.mark(key.id, press, key.kind, sees_marks=key.sees_marks)
