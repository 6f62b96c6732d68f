"""A log of edits played over a draft as 0.2.0 played it, as far as that bears on a count."""

from collections.abc import Iterator
from itertools import islice, takewhile

from . import Json
from .counting import FRAGMENTS, REPETITIONS, events_of, is_fragment
from .syllables import FILLERS

_ASIDES = ("interjection", "revision")


def replay(draft: Json, log: list[Json]) -> tuple[list[Json], list[Json]]:
    """The words, each with its `id`, and the events."""
    played = _Played(draft, log)
    words = [played.words[id_] for id_ in played.order if id_ not in played.deleted]
    for word in words:
        is_own = word["voice"] == played.patient and not word["is_out"]
        word["speaker"] = "patient" if is_own else "other"
    places = {word["id"]: at for at, word in enumerate(words)}
    events, seen = [], set()
    for mark in played.marks.values():
        if mark["verdict"] == "accepted" and mark["first"] in places:
            event = _event(mark, words, places)
            key = event["kind"], event["word"], event["syllable"]
            if mark["drafted"] or key not in seen:
                events.append(event)
            seen.add(key)
    # A token that a model wrote for an event goes with that event.
    held = {at for event in events for at in (event["word"], *event["extra"])}
    drafted = {places.get(f"w{at}") for event in events_of(draft) for at in event["extra"]}
    kept = [
        at for at, w in enumerate(words) if at in held or at not in drafted or not _is_models(w)
    ]
    moved = {old: new for new, old in enumerate(kept)}
    for event in events:
        event.update(word=moved.get(event["word"]), extra=[moved[at] for at in event["extra"]])
    return [words[at] for at in kept], events


class _Played:
    def __init__(self, draft: Json, log: list[Json]) -> None:
        words = draft["words"]
        self.order = [f"w{at}" for at in range(len(words))]
        self.words: dict[str, Json] = {}
        for id_, word in zip(self.order, words, strict=True):
            voice = int(word["speaker"] == "other") if word["voice"] is None else word["voice"]
            self.words[id_] = word | {"id": id_, "voice": voice, "is_out": False}
        self.patient = next((w["voice"] for w in words if w["speaker"] == "patient"), 0) or 0
        self.deleted: set[str] = set()
        self.marks: dict[str, Json] = {}
        for prefix, verdict, events in (
            ("e", "accepted", events_of(draft)),
            ("s", "suggested", draft["suggestions"]),
        ):
            for number, event in enumerate(events if words else ()):
                at = f"w{_place_of(words, event)}"
                mark = {"verdict": verdict, "first": at, "last": at, "drafted": event}
                self.marks[f"{prefix}{number}"] = mark
        steps = {edit["edit"]: edit["action"] for edit in log if "edit" in edit}
        for edit in log:
            self._play(edit, is_undone=steps.get(edit["id"]) == "undo")

    def _stretch(self, edit: Json) -> list[str]:
        start, end = sorted(self.order.index(edit[end]) for end in ("first", "last"))
        return self.order[start : end + 1]

    def _play(self, edit: Json, *, is_undone: bool) -> None:
        id_, action = edit["id"], edit["action"]
        if action == "insert_word":
            beside = self.words.get(edit["word"], {"voice": self.patient, "is_out": False})
            at = self.order.index(edit["word"]) + (not edit["before"]) if edit["word"] else 0
            self.order.insert(at, id_)
            like = {key: beside[key] for key in ("voice", "is_out")}
            self.words[id_] = {"id": id_, "text": edit["text"], **like}
            self.deleted.update([id_] * is_undone)
        elif action == "add_event":
            stretch, verdict = self._stretch(edit), "rejected" if is_undone else "accepted"
            ends = {"first": stretch[0], "last": stretch[-1]}
            self.marks[id_] = {"verdict": verdict, **ends, "drafted": None, "kind": edit["kind"]}
        elif is_undone:
            return
        elif action == "change_event":
            self.marks[edit["event"]].update(edit)
        elif action == "change_word":
            word = self.words[edit["word"]]
            if "text" in edit:
                word.update(text=edit["text"], syllables=None, confidence=None, inferred=False)
            word["syllables"] = edit.get("syllables", word.get("syllables"))
        elif action == "delete_words":
            self.deleted.update(self._stretch(edit))
        elif action == "assign":
            for word in (self.words[each] for each in self._stretch(edit)):
                word["is_out"] = edit["voice"] is None
                word["voice"] = word["voice"] if word["is_out"] else edit["voice"]
        elif action == "choose_patient":
            self.patient = edit["voice"]


def _place_of(words: list[Json], event: Json) -> int:
    if event["word"] is not None:
        return event["word"]
    if event["extra"] or event["end_ms"] is None:
        return max(event["extra"], default=len(words) - 1)
    moment = event["start_ms"], event["end_ms"]
    timed = (at for at, word in enumerate(words) if word["end_ms"] is not None)
    return max(
        (at for at in timed if (words[at]["start_ms"], words[at]["end_ms"]) <= moment), default=0
    )


def _event(mark: Json, words: list[Json], places: dict[str, int]) -> Json:
    drafted, first = mark["drafted"], places[mark["first"]]
    kind = mark.get("kind") or drafted["kind"]
    word, shown, units = _productions(words, kind, first, places.get(mark["last"], first))
    on: int | None = word
    extra = shown
    if drafted:
        own = [places[f"w{at}"] for at in drafted["extra"] if f"w{at}" in places]
        if kind == drafted["kind"] or {kind, drafted["kind"]} <= FRAGMENTS:
            on, extra, units = first, own, drafted["units"]
            is_more = mark.get("units", 0) > units and kind in REPETITIONS
            if is_more and word == first and drafted["word"] is not None:
                extra = sorted({*own, *shown})
        elif kind in _ASIDES and not all(is_fragment(words[at]) for at in own):
            on, extra = min(own), own
        on = None if drafted["word"] is None else on
    is_changed = not drafted or mark.keys() & {
        "kind", "judgement", "units", "syllable", "end_ms", "tension", "behaviours"
    }  # fmt: skip
    fewer = units - (mark.get("units", units) if kind in REPETITIONS else 1)
    if is_changed and fewer > 0 and kind != "phrase_repetition":
        surplus = [at for at in extra if _is_models(words[at])][:fewer]
        extra = [at for at in extra if at not in surplus]
    said = {"syllable": 0, "judgement": None} | (drafted or {}) | mark
    kept = {key: said[key] for key in ("syllable", "judgement")}
    return {"kind": kind, "word": on, "extra": extra, **kept}


def _is_models(word: Json) -> bool:
    return bool(word.get("inferred")) or (is_fragment(word) and word.get("confidence") is not None)


def _productions(words: list[Json], kind: str, first: int, last: int) -> tuple[int, list[int], int]:
    if kind in _ASIDES:
        return first, list(range(first, last + 1)), 1
    word = next((at for at in _from(words, first, 1) if not is_fragment(words[at])), first)
    near = sorted({*_from(words, word, -1), *_from(words, word, 1)})
    near = [at for at in near if at == word or words[at]["text"].lower() not in FILLERS]
    if kind in FRAGMENTS:
        before = (at for at in reversed(near) if at < word)
        fragments = sorted(takewhile(lambda at: is_fragment(words[at]), before))
        return word, fragments, max(1, len(fragments))
    said = [at for at in near if at == word or not is_fragment(words[at])]
    texts, here = [words[at]["text"].lower() for at in said], said.index(word)
    for length in {"word_repetition": range(1, 2), "phrase_repetition": range(2, 10)}.get(kind, ()):
        for start in range(here, max(-1, here - length), -1):
            phrase, opening, final = texts[start : start + length], start, start
            while opening >= length and texts[opening - length : opening] == phrase:
                opening -= length
            while texts[final + length : final + 2 * length] == phrase:
                final += length
            if final > opening:
                return said[final], said[opening:final], (final - opening) // length
    return word, [], 1


def _from(words: list[Json], start: int, step: int) -> Iterator[int]:
    speaker, indexes = words[start]["speaker"], range(start, len(words) if step > 0 else -1, step)
    return islice(takewhile(lambda at: words[at]["speaker"] == speaker, indexes), 40)
