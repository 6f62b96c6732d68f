"""The speakers that a transcript names, for choosing its patient among them."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ml.formats import chat
from ml.formats.layouts import Layout
from ml.formats.speakers import bare_name, is_helper
from ml.formats.transcript import Transcript, normalised

_OPENING_WORDS = 12
_DEVICE = re.compile(r"'s (?:ipad|iphone|phone|tablet|laptop|computer|macbook)\b.*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class NamedSpeaker:
    # What opens their lines.
    code: str
    opening: str
    turns: int
    # The name and role that CHAT's list of participants gives.
    name: str = ""
    role: str = ""


def speakers_in(transcript: Transcript) -> list[NamedSpeaker]:
    """In the order in which they first speak."""
    said: dict[str, list[str]] = defaultdict(list)
    for turn in transcript.dialogue.turns:
        if turn.speaker:
            said[turn.speaker].append(turn.text)
    is_chat = transcript.dialogue.layout is Layout.CHAT
    listed = chat.participants(normalised(transcript.text)) if is_chat else {}
    return [
        NamedSpeaker(code, _opening(texts), len(texts), *listed.get(code, ()))
        for code, texts in said.items()
    ]


def without_bullets(text: str) -> str:
    return re.sub("\x15[^\x15]{0,200}\x15", "", text)


def speaker_called(name: str, transcript: Transcript) -> str | None:
    """The one speaker who goes by this person's first name, with or without the rest of it."""
    own = _parts(name)

    def is_theirs(written: str) -> bool:
        parts = _parts(_DEVICE.sub("", bare_name(written)))
        return bool(parts) and parts[:1] == own[:1] and set(parts) <= set(own)

    found = [
        each.code
        for each in speakers_in(transcript)
        # A child is often named after a parent.
        if not (is_helper(each.role) or is_helper(each.code.partition("(")[2]))
        if is_theirs(each.name or each.code)
    ]
    return found[0] if len(found) == 1 else None


def _opening(texts: list[str]) -> str:
    return " ".join(without_bullets(" ".join(texts[:_OPENING_WORDS])).split()[:_OPENING_WORDS])


def _parts(name: str) -> list[str]:
    """Given name first, though it be written "Lee, Ann"."""
    family, _, given = name.casefold().partition(",")
    return re.findall(r"[^\W\d_]+", f"{given} {family}")
