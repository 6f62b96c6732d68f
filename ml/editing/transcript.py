"""A draft with a log of edits played over it.

A draft's words are `w0`, `w1`…, its events `e0`… and its suggestions `s0`…. What an edit adds
takes that edit's id. Nothing is ever taken out, only marked, so every id stays good for an
edit that someone made while offline. The page's edited_transcript.js plays the same log.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from ml.counting.voices import place_of
from ml.editing.edits import Action, Edit, Verdict, check_form, undone
from ml.types import Analysis, Event, InputError, Speaker, Word


@dataclass(frozen=True, slots=True)
class Mark:
    """An event on stable ids. `changes` holds the fields that edits have set."""

    verdict: Verdict
    # The word that it falls on, and the end of the stretch that it was added on.
    first: str
    last: str
    drafted: Event | None = None
    changes: dict[str, Any] = field(default_factory=dict)


class Base:
    """A draft, with ids. It is costly to make for a long sample, and no edit changes it."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.ids = [f"w{index}" for index in range(len(analysis.words))]
        self.words = dict(zip(self.ids, analysis.words, strict=True))
        # Only where voices were told apart has each been searched for events.
        self.choices = {word.voice for word in analysis.words if word.voice is not None} or {0}
        own = (word.voice for word in analysis.words if word.speaker is Speaker.PATIENT)
        self.patient = next(own, None) or 0
        self.voices = {
            id_: int(word.speaker is Speaker.OTHER) if word.voice is None else word.voice
            for id_, word in self.words.items()
        }
        self._by_patient = {self.patient: self.words}
        self.marks = {}
        for prefix, verdict, events in (
            ("e", Verdict.OPEN, analysis.events),
            ("s", Verdict.SUGGESTED, analysis.suggestions),
        ):
            for number, event in enumerate(events if self.ids else ()):
                word = self.ids[place_of(analysis, event)]
                self.marks[f"{prefix}{number}"] = Mark(verdict, word, word, event)

    def words_with(self, patient: int) -> dict[str, Word]:
        """The words with this voice as the patient's, made once so that later edits are quick."""
        if patient not in self._by_patient:
            speakers = {True: Speaker.PATIENT, False: Speaker.OTHER}
            self._by_patient[patient] = {
                id_: replace(word, speaker=speakers[self.voices[id_] == patient])
                for id_, word in self.words.items()
            }
        return self._by_patient[patient]


class EditedTranscript:
    def __init__(self, base: Base, log: list[Edit]) -> None:
        self.base = base
        self.order = list(base.ids)
        self.words = dict(base.words)
        self.voices = dict(base.voices)
        self.marks = dict(base.marks)
        self.deleted: set[str] = set()
        self.left_out: set[str] = set()
        self.rewritten: set[str] = set()
        self.assigned: set[str] = set()
        self.patient = base.patient
        self.is_confirmed = False
        self._played: set[str] = set()
        skipped = undone(log)
        for edit in log:
            self._play(edit, is_undone=edit["id"] in skipped)

    def admit(self, edit: Edit) -> None:
        """Play one more edit, or raise InputError. Undo and redo act only in a new transcript."""
        check_form(edit)
        known = {"event": self.marks, "edit": self._played}
        for name in edit.keys() & {"event", "edit", "word", "first", "last"}:
            if edit[name] is not None and edit[name] not in known.get(name, self.words):
                raise InputError("The edit refers to something that is not in this sample.")
        if edit["action"] == Action.CHOOSE_PATIENT and edit["voice"] not in self.base.choices:
            raise InputError("The sample has no such voice.")
        if edit.keys() & {"start_ms", "end_ms"}:
            start, end = edit.get("start_ms"), edit.get("end_ms")
            if start is None or end is None or start >= end:
                raise InputError("An event must start before it ends.")
            if end > (self.base.analysis.duration_ms or 0):
                raise InputError("An event cannot end after the recording does.")
        self._play(edit, is_undone=False)

    def stretch(self, first: str, last: str) -> list[str]:
        if first == last:
            return [first]
        start, end = sorted((self.order.index(first), self.order.index(last)))
        return self.order[start : end + 1]

    def _play(self, edit: Edit, *, is_undone: bool) -> None:
        id_, action = edit["id"], edit["action"]
        self._played.add(id_)
        if action == Action.INSERT_WORD:
            self._insert(edit)
            if is_undone:
                self.deleted.add(id_)
        elif action == Action.ADD_EVENT:
            stretch = self.stretch(edit["first"], edit["last"])
            verdict = Verdict.REJECTED if is_undone else Verdict.ACCEPTED
            self.marks[id_] = Mark(verdict, stretch[0], stretch[-1], None, {"kind": edit["kind"]})
        elif is_undone:
            return
        elif action == Action.CHANGE_EVENT:
            self._change_event(edit)
        elif action == Action.CHANGE_WORD:
            self._change_word(edit)
        elif action == Action.DELETE_WORDS:
            self.deleted.update(self.stretch(edit["first"], edit["last"]))
        elif action == Action.ASSIGN:
            self._assign(self.stretch(edit["first"], edit["last"]), edit["voice"])
        elif action == Action.CHOOSE_PATIENT:
            self.patient, self.is_confirmed = edit["voice"], True

    def _change_event(self, edit: Edit) -> None:
        mark = self.marks[edit["event"]]
        changes = {k: v for k, v in edit.items() if k not in ("id", "action", "event", "verdict")}
        verdict = Verdict(edit.get("verdict", mark.verdict))
        changes = mark.changes | changes
        self.marks[edit["event"]] = Mark(verdict, mark.first, mark.last, mark.drafted, changes)

    def _change_word(self, edit: Edit) -> None:
        word = self.words[edit["word"]]
        if "text" in edit:
            # It is now a person's word, and the old word's syllables do not hold for it.
            word = replace(word, text=edit["text"], syllables=None, confidence=None, inferred=False)
        if "syllables" in edit:
            word = replace(word, syllables=edit["syllables"])
        self.words[edit["word"]] = word
        self.rewritten.add(edit["word"])

    def _insert(self, edit: Edit) -> None:
        id_, beside = edit["id"], edit["word"]
        self.rewritten.add(id_)
        if beside is None:
            self.order.insert(0, id_)
            self.words[id_], self.voices[id_] = Word(edit["text"]), self.patient
            return
        self.order.insert(self.order.index(beside) + (not edit["before"]), id_)
        neighbour = self.words[beside]
        self.words[id_] = Word(edit["text"], utterance=neighbour.utterance, voice=neighbour.voice)
        self.voices[id_] = self.voices[beside]
        if beside in self.left_out:
            self.left_out.add(id_)

    def _assign(self, stretch: list[str], voice: int | None) -> None:
        self.assigned.update(stretch)
        if voice is None:
            self.left_out.update(stretch)
        else:
            self.left_out.difference_update(stretch)
            self.voices.update(dict.fromkeys(stretch, voice))
