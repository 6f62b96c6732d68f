"""The speakers that a transcript names, for choosing its patient among them."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ml.formats import chat, plain
from ml.formats.speakers import is_helper
from ml.formats.transcript import normalised

_OPENING_WORDS = 12


@dataclass(frozen=True, slots=True)
class NamedSpeaker:
    # What opens their lines.
    code: str
    opening: str
    # The name and role that CHAT's list of participants gives.
    name: str = ""
    role: str = ""


def speakers_in(text: str) -> list[NamedSpeaker]:
    """In the order in which they first speak."""
    text = normalised(text)
    is_chat = chat.is_chat(text)
    said: dict[str, list[str]] = defaultdict(list)
    for line in chat.turns(text) if is_chat else plain.turns(text):
        if line.speaker:
            said[line.speaker] += re.sub("\x15.*?\x15", "", line.text).split()
    listed = chat.participants(text) if is_chat else {}
    return [
        NamedSpeaker(code, " ".join(words[:_OPENING_WORDS]), *listed.get(code, ()))
        for code, words in said.items()
    ]


def speaker_called(name: str, text: str) -> str | None:
    """The one speaker who goes by this person's first name, with or without the rest of it."""
    family, _, given = name.partition(",")
    own = _parts(f"{given} {family}")

    def is_theirs(written: str) -> bool:
        parts = _parts(written)
        return bool(parts) and parts[:1] == own[:1] and set(parts) <= set(own)

    found = [
        each.code
        for each in speakers_in(text)
        # A child is often named after a parent.
        if not is_helper(each.role)
        if is_theirs(each.name or each.code)
    ]
    return found[0] if len(found) == 1 else None


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name.casefold())
