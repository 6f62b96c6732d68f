"""A draft with a log of edits played over it.

A draft's words are `w0`, `w1`…, its events `e0`… and its suggestions `s0`…. What an edit adds
takes that edit's id. Nothing is ever taken out, only marked, so every id stays good for an
edit that someone made while offline. The page's edited_transcript.js plays the same log.

An edit to words carries `steps`: what it came to when it was made. They are played with it, and
undone with it, so no later tagger changes what a log shows.
"""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, Self

from ml.counting.voices import place_of
from ml.editing.edits import Action, Edit, Verdict, check_form, undone
from ml.types import Analysis, Event, InputError, Kind, Span, Speaker, Word


@dataclass(frozen=True, slots=True)
class Mark:
    """An event on stable ids. `changes` holds the fields that edits have set."""

    verdict: Verdict
    # The word that it falls on, and the end of the stretch that it was added on.
    first: str
    last: str
    # What the draft or the words show, and None for one that a person added. Its tokens are
    # `first` and `extra`, since its own indexes do not follow edits.
    drafted: Event | None = None
    changes: dict[str, Any] = field(default_factory=dict)
    extra: tuple[str, ...] = ()

    @property
    def kind(self) -> Kind:
        if self.drafted and "kind" not in self.changes:
            return self.drafted.kind
        return Kind(self.changes["kind"])

    @property
    def is_counted(self) -> bool:
        return self.verdict in (Verdict.OPEN, Verdict.ACCEPTED)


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
        # Those of another task in the same recording. No edit brings them back.
        self.left_out = {id_ for id_, word in self.words.items() if word.left_out}
        self._by_patient = {frozenset({self.patient}): self.words}
        self.marks = {}
        for prefix, verdict, events in (
            ("e", Verdict.OPEN, analysis.events),
            ("s", Verdict.SUGGESTED, analysis.suggestions),
        ):
            for number, event in enumerate(events if self.ids else ()):
                word = self.ids[place_of(analysis, event)]
                extra = tuple(self.ids[at] for at in event.extra)
                self.marks[f"{prefix}{number}"] = Mark(verdict, word, word, event, extra=extra)

    def words_with(self, patient: frozenset[int]) -> dict[str, Word]:
        """The words with these voices as the patient's, made once so that later edits are quick."""
        if patient not in self._by_patient:
            speakers = {True: Speaker.PATIENT, False: Speaker.OTHER}
            self._by_patient[patient] = {
                id_: replace(
                    word, speaker=speakers[self.voices[id_] in patient and not word.left_out]
                )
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
        # The marks that their words no longer show. They keep what was decided, and may come back.
        self.gone: dict[str, Mark] = {}
        self.deleted: set[str] = set()
        self.left_out = set(base.left_out)
        self.rewritten: set[str] = set()
        self.assigned: set[str] = set()
        # The voice that was chosen, and all those that are the same person's.
        self.patient = base.patient
        self.patient_voices = frozenset({base.patient})
        self.is_confirmed = False
        self._played: set[str] = set()
        skipped = undone(log)
        for edit in log:
            self.play(edit, is_undone=edit["id"] in skipped)

    def admit(self, edit: Edit) -> None:
        """Play one more edit, or raise InputError. Undo and redo act only in a new transcript."""
        self.check(edit)
        self.play(edit)

    def check(self, edit: Edit) -> None:
        check_form(edit)
        marks = self.gone if edit.get("event", "") in self.gone else self.marks
        known = {"event": marks, "edit": self._played}
        for name in edit.keys() & {"event", "edit", "word", "first", "last"}:
            if edit[name] is not None and edit[name] not in known.get(name, self.words):
                raise InputError("The edit refers to something that is not in this sample.")
        if edit["action"] == Action.CHOOSE_PATIENT and not _chosen(edit) <= self.base.choices:
            raise InputError("The sample has no such voice.")
        if edit.keys() & {"start_ms", "end_ms"}:
            start, end = edit.get("start_ms"), edit.get("end_ms")
            if start is None or end is None or start >= end:
                raise InputError("An event must start before it ends.")
            if end > (self.base.analysis.duration_ms or 0):
                raise InputError("An event cannot end after the recording does.")

    def branch(self) -> Self:
        """A copy to try edits on."""
        twin = copy(self)
        vars(twin).update({k: copy(v) for k, v in vars(self).items() if k != "base"})
        return twin

    def stretch(self, first: str, last: str) -> list[str]:
        if first == last:
            return [first]
        start, end = sorted((self.order.index(first), self.order.index(last)))
        return self.order[start : end + 1]

    def play(self, edit: Edit, *, is_undone: bool = False) -> None:
        self._played.add(edit["id"])
        for step in (edit, *edit.get("steps", ())):
            self.step(step, is_undone=is_undone)

    def step(self, edit: Edit, *, is_undone: bool = False) -> None:
        id_, action = edit.get("id", ""), edit["action"]
        if action == Action.INSERT_WORD:
            self._insert(edit)
            if is_undone:
                self.deleted.add(id_)
        elif action == Action.ADD_EVENT:
            stretch = self.stretch(edit["first"], edit["last"])
            verdict = Verdict.REJECTED if is_undone else Verdict.ACCEPTED
            self.marks[id_] = Mark(verdict, stretch[0], stretch[-1], None, {"kind": edit["kind"]})
        elif action == Action.PLACE_EVENT:
            self._place_event(edit, is_undone=is_undone)
        elif is_undone:
            return
        elif action == Action.CHANGE_EVENT:
            self._change_event(edit)
        elif action == Action.DROP_EVENT and edit["event"] in self.marks:
            self.gone[edit["event"]] = self.marks.pop(edit["event"])
        elif action == Action.CHANGE_WORD:
            self._change_word(edit)
        elif action == Action.DELETE_WORDS:
            self.deleted.update(self.stretch(edit["first"], edit["last"]))
        elif action == Action.ASSIGN:
            self._assign(self.stretch(edit["first"], edit["last"]), edit["voice"])
        elif action == Action.CHOOSE_PATIENT:
            self.patient, self.is_confirmed = edit["voice"], True
            self.patient_voices = _chosen(edit)

    def _place_event(self, step: Edit, *, is_undone: bool) -> None:
        """Put a mark on other words. With a `shape`, it may be one that is new."""
        id_, first, last = step["event"], step["first"], step["last"]
        if id_ not in self.marks and id_ not in self.gone:
            self.gone[id_] = Mark(Verdict.OPEN, first, last, _shaped(None, step["shape"]))
        if is_undone:
            return
        mark = self.gone.pop(id_, None) or self.marks[id_]
        self.marks[id_] = replace(
            mark,
            verdict=Verdict(step.get("verdict", mark.verdict)),
            first=first,
            last=last,
            extra=tuple(step["extra"]),
            drafted=_shaped(mark.drafted, step["shape"]) if "shape" in step else mark.drafted,
        )

    def _change_event(self, edit: Edit) -> None:
        marks = self.gone if edit["event"] in self.gone else self.marks
        mark = marks[edit["event"]]
        changes = {k: v for k, v in edit.items() if k not in ("id", "action", "event", "verdict")}
        verdict = Verdict(edit.get("verdict", mark.verdict))
        changes = mark.changes | changes
        marks[edit["event"]] = Mark(
            verdict, mark.first, mark.last, mark.drafted, changes, mark.extra
        )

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
        self.words[id_] = Word(
            edit["text"],
            utterance=neighbour.utterance,
            voice=neighbour.voice,
            left_out=neighbour.left_out,
        )
        self.voices[id_] = self.voices[beside]
        if beside in self.left_out:
            self.left_out.add(id_)

    def _assign(self, stretch: list[str], voice: int | None) -> None:
        stretch = [id_ for id_ in stretch if not self.words[id_].left_out]
        self.assigned.update(stretch)
        if voice is None:
            self.left_out.update(stretch)
        else:
            self.left_out.difference_update(stretch)
            self.voices.update(dict.fromkeys(stretch, voice))


def _chosen(edit: Edit) -> frozenset[int]:
    return frozenset({edit["voice"], *edit.get("also", ())})


def _shaped(event: Event | None, shape: Edit) -> Event:
    event = event or Event(Kind(shape["kind"]), None)
    return replace(
        event,
        kind=Kind(shape["kind"]),
        word=(event.word or 0) if shape["has_word"] else None,
        units=shape["units"],
        syllable=shape["syllable"],
        span=Span(*shape["times"]) if shape["times"] else None,
    )
