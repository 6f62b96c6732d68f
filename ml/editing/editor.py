"""Adds edits to a log, each with the steps that keep its events in step with its words."""

from hashlib import sha256

from ml.editing.change import Change
from ml.editing.edits import STEPS, Action, Edit, undone
from ml.editing.following import follow_words, read_again
from ml.editing.retyping import retype
from ml.editing.transcript import Base, EditedTranscript
from ml.tagging import Tagger


class Editor:
    def __init__(self, base: Base, log: list[Edit], tagger: Tagger) -> None:
        self.log = list(log)
        self.known = {edit["id"] for edit in log}
        self._tagger = tagger
        self._transcript = EditedTranscript(base, log)
        self._is_stale = False

    @property
    def transcript(self) -> EditedTranscript:
        if self._is_stale:
            self._transcript = EditedTranscript(self._transcript.base, self.log)
            self._is_stale = False
        return self._transcript

    def add(self, edit: Edit) -> None:
        """Raises InputError, and adds nothing, if the edit cannot be used."""
        self._transcript.check(edit)
        if edit["action"] in STEPS:
            self._retrace(edit)
        elif _changes_words(edit):
            change = Change(edit["id"], self.transcript, self.transcript.branch())
            change.after.step(edit)
            if edit["action"] == Action.RETYPE:
                retype(change, edit, self._tagger)
            follow_words(change, self._tagger)
            self._append({**edit, "steps": change.steps})
        else:
            self._append(edit)

    def _append(self, edit: Edit) -> None:
        self.log.append(edit)
        self.known.add(edit["id"])
        self._transcript.play(edit)
        self._is_stale |= edit["action"] in STEPS

    def _retrace(self, edit: Edit) -> None:
        """Steps rest on the words as they were, so out of their order the lines are read again."""
        self._append(edit)
        if utterances := self._unsettled_by(edit["edit"]):
            id_ = sha256(edit["id"].encode()).hexdigest()[:32]
            draft = EditedTranscript(self._transcript.base, [])
            change = Change(id_, draft, self.transcript.branch(), is_typing=False)
            read_again(change, utterances, self._tagger)
            if change.steps:
                action, steps = Action.FOLLOW, change.steps
                self._append({"id": id_, "action": action, "edit": edit["edit"], "steps": steps})

    def _unsettled_by(self, id_: str) -> set[int]:
        """An edit's utterances, if a later edit to them stands or an earlier one was retraced."""
        at = next(at for at in reversed(range(len(self.log))) if self.log[at]["id"] == id_)
        if not _changes_words(self.log[at]):
            return set()
        own, skipped = self._utterances(self.log[at]), undone(self.log)
        retraced = {edit["edit"] for edit in self.log[at:] if edit["action"] in STEPS}
        others = [edit for edit in self.log[:at] if edit["id"] in retraced]
        others += (edit for edit in self.log[at + 1 :] if edit["id"] not in skipped)
        is_out_of_order = any(own & self._utterances(edit) for edit in others if "steps" in edit)
        return own if is_out_of_order else set()

    def _utterances(self, edit: Edit) -> set[int]:
        words = self._transcript.words
        steps = (edit, *edit.get("steps", ()))
        named = [step[key] for step in steps for key in ("word", "first", "last") if step.get(key)]
        numbers = [words[id_].utterance for id_ in named] or [0]
        return set(range(min(numbers), max(numbers) + 1))


def _changes_words(edit: Edit) -> bool:
    always = (Action.RETYPE, Action.INSERT_WORD, Action.DELETE_WORDS, Action.ASSIGN)
    return edit["action"] in always or "text" in edit
