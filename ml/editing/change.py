"""An edit while its steps are being worked out."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

from ml.editing.edits import Action, Edit
from ml.editing.resolve import Resolved, resolve
from ml.editing.transcript import EditedTranscript
from ml.types import Speaker

# The id and text of each word that one speaker says in one utterance.
Line = tuple[tuple[str, str], ...]


@dataclass
class Change:
    edit_id: str
    before: EditedTranscript
    # With the edit, and its steps so far.
    after: EditedTranscript
    # False where `before` is the draft, and so what differs was not typed just now.
    is_typing: bool = True
    steps: list[Edit] = field(default_factory=list)
    # For a word that retyping removed, the one that stands in its place.
    heirs: dict[str, str] = field(default_factory=dict)
    # The words that a typed comma or full stop follows.
    pauses: set[str] = field(default_factory=set)

    @cached_property
    def lines_before(self) -> list[Line]:
        return lines_of(self.before, resolve(self.before))

    def take(self, action: Action, **fields: Any) -> None:
        self.steps.append({"action": action, **fields})
        self.after.step(self.steps[-1])

    def new_id(self) -> str:
        """For what the next step adds."""
        return f"{self.edit_id}-{len(self.steps)}"

    def is_typed(self, word_id: str) -> bool:
        """Whether this edit added the word, or spelled it otherwise."""
        old = self.before.words.get(word_id)
        return old is None or old.text.lower() != self.after.words[word_id].text.lower()


def lines_of(transcript: EditedTranscript, resolved: Resolved) -> list[Line]:
    def turn(at: int) -> tuple[int, bool, int | None]:
        word = words[at]
        voice = None if word.speaker is Speaker.PATIENT else transcript.voices[ids[at]]
        return word.utterance, word.left_out, voice

    ids, words = resolved.word_ids, resolved.analysis.words
    runs = groupby(range(len(ids)), turn)
    return [tuple((ids[at], words[at].text) for at in run) for _, run in runs]
