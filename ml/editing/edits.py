"""What an edit may say. An edit is plain JSON, checked once, before it enters a log."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from typing import Any

from ml.formats.limits import MAX_REPEATS, MAX_WORD_LENGTH
from ml.types import Behaviour, InputError, Judgement, Kind

Edit = Mapping[str, Any]
Rule = Callable[[Any], bool]

# The dictionary's longest words have fewer than half as many, and a long figure fits too.
MAX_SYLLABLES = 30
MAX_VOICES = 32
# About a minute of speech.
MAX_TYPED_CHARACTERS = 1000
# Stands for a stuttered word that the transcript lacks, until someone types it.
MISSED_WORD = "(word)"

# Longer than any id that a draft's words and events get, so that the two never meet.
_NEW_ID = re.compile(r"[0-9a-f]{16,32}")


class Action(StrEnum):
    CHANGE_EVENT = "change_event"
    ADD_EVENT = "add_event"
    CHANGE_WORD = "change_word"
    INSERT_WORD = "insert_word"
    DELETE_WORDS = "delete_words"
    RETYPE = "retype"
    ASSIGN = "assign"
    CHOOSE_PATIENT = "choose_patient"
    UNDO = "undo"
    REDO = "redo"
    # Only the server writes these: an edit that is nothing but its steps, and two kinds of step.
    FOLLOW = "follow"
    PLACE_EVENT = "place_event"
    DROP_EVENT = "drop_event"


# These change what earlier edits did, so a log that gains one is played again from its start.
STEPS = frozenset({Action.UNDO, Action.REDO})


class Verdict(StrEnum):
    """Where an event stands. A suggestion is counted only once it is accepted."""

    OPEN = "open"
    SUGGESTED = "suggested"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


def _whole(least: int, most: int) -> Rule:
    return lambda value: type(value) is int and least <= value <= most


def _one_of(choices: Iterable[str]) -> Rule:
    return lambda value: isinstance(value, str) and value in list(choices)


def _or_none(rule: Rule) -> Rule:
    return lambda value: value is None or rule(value)


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_flag(value: Any) -> bool:
    return isinstance(value, bool)


def _is_word(value: Any) -> bool:
    return (
        isinstance(value, str)
        and len(value) <= MAX_WORD_LENGTH
        and any(letter.isalnum() for letter in value)
        and not any(unicodedata.category(letter)[0] in "CZ" for letter in value)
    )


def _is_typed(value: Any) -> bool:
    return (
        isinstance(value, str)
        and len(value) <= MAX_TYPED_CHARACTERS
        and not any(unicodedata.category(letter) in ("Cc", "Cs") for letter in value)
    )


def _list_of(rule: Rule, most: int) -> Rule:
    return lambda value: isinstance(value, list) and len(value) <= most and all(map(rule, value))


_TIME = _whole(0, 2**31)
_VOICE = _whole(0, MAX_VOICES - 1)
# For each action, the fields that it needs, and those that it may have.
_FIELDS: dict[str, tuple[dict[str, Rule], dict[str, Rule]]] = {
    Action.CHANGE_EVENT: (
        {"event": _is_text},
        {
            "verdict": _one_of([Verdict.ACCEPTED, Verdict.REJECTED]),
            "kind": _one_of(Kind),
            "judgement": _or_none(_one_of(Judgement)),
            "units": _whole(1, MAX_REPEATS),
            "syllable": _whole(0, MAX_SYLLABLES - 1),
            "start_ms": _TIME,
            "end_ms": _TIME,
            "tension": _is_flag,
            "behaviours": _list_of(_one_of(Behaviour), len(Behaviour)),
        },
    ),
    Action.ADD_EVENT: ({"first": _is_text, "last": _is_text, "kind": _one_of(Kind)}, {}),
    Action.CHANGE_WORD: (
        {"word": _is_text},
        {"text": _is_word, "syllables": _or_none(_whole(1, MAX_SYLLABLES))},
    ),
    Action.INSERT_WORD: ({"word": _or_none(_is_text), "before": _is_flag, "text": _is_word}, {}),
    Action.DELETE_WORDS: ({"first": _is_text, "last": _is_text}, {}),
    # With a side, the words go beside the stretch. With no stretch, they open the transcript.
    Action.RETYPE: (
        {"first": _or_none(_is_text), "last": _or_none(_is_text), "typed": _is_typed},
        {"side": _one_of(["before", "after"])},
    ),
    # No voice leaves the stretch out.
    Action.ASSIGN: ({"first": _is_text, "last": _is_text, "voice": _or_none(_VOICE)}, {}),
    Action.CHOOSE_PATIENT: ({"voice": _VOICE}, {"also": _list_of(_VOICE, MAX_VOICES)}),
    Action.UNDO: ({"edit": _is_text}, {}),
    Action.REDO: ({"edit": _is_text}, {}),
}
_ADVICE = {
    "text": f"A word needs a letter or digit, no spaces, and at most {MAX_WORD_LENGTH} characters.",
    "typed": f"Type one line, of at most {MAX_TYPED_CHARACTERS:,} characters.",
    "units": f"Units run from 1 to {MAX_REPEATS}.",
    "syllables": f"A word has from 1 to {MAX_SYLLABLES} syllables.",
}


def check_form(edit: Edit) -> None:
    """Raises InputError unless the edit has an id, an action, and just that action's fields."""
    if not _is_text(edit.get("id")) or not _NEW_ID.fullmatch(edit["id"]):
        raise InputError("The edit has no id.")
    if not _one_of(_FIELDS)(edit.get("action")):
        raise InputError("The edit's action is not known.")
    needed, optional = _FIELDS[edit["action"]]
    if missing := needed.keys() - edit.keys():
        raise InputError(f"The edit lacks its {min(missing)}.")
    rules = needed | optional
    for name in sorted(edit.keys() - {"id", "action"}):
        if name not in rules:
            raise InputError("The edit has a field that is not known.")
        if not rules[name](edit[name]):
            raise InputError(_ADVICE.get(name, f"The edit's {name} cannot be used."))


def undone(log: Iterable[Edit]) -> set[str]:
    """The ids of the edits that have been undone, and not done again."""
    ids = set()
    for edit in log:
        if edit["action"] == Action.UNDO:
            ids.add(edit["edit"])
        elif edit["action"] == Action.REDO:
            ids.discard(edit["edit"])
    return ids


def in_force(log: list[Edit]) -> set[str]:
    """The ids of the edits that make a difference. Logs with the same ones give one result."""
    return {edit["id"] for edit in log if edit["action"] not in STEPS} - undone(log)
