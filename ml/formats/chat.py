"""Read TalkBank's CHAT. The transcriber's marks are the events, so no model is needed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ml.counting.labels import in_order, with_labels
from ml.counting.voices import in_turns
from ml.formats import limits
from ml.formats.chat_notes import UNMEASURED_COMMENT, apply_notes
from ml.formats.chat_speakers import kept_codes
from ml.formats.chat_tier import read_tier
from ml.formats.speakers import chosen_speaker, listed
from ml.terms import worded
from ml.types import Analysis, Event, InputError, Kind, Span, Speaker, Turn, Word

_MAIN_TIER = re.compile(r"\*([\w-]{1,20}) ?:(?!\*)")
_SIGNS_OF_CHAT = re.compile(
    r"^[ \t]*(?:@(?:UTF8|Begin|Participants)\b|\*[\w-]{1,20} ?:(?!\*))",
    re.MULTILINE | re.IGNORECASE,
)
# As CLAN and TalkBank's browser show them, and as they are then copied.
_NUMBERED_TIER = re.compile(r"^[ \t]*\d{1,6}[.:]?[ \t]+\*[A-Z][A-Z\d]{2,}:", re.MULTILINE)
_LINE_NUMBER = re.compile(r"^[ \t]*\d{1,6}[.:]?(?:[ \t]+(?=[*%@])|(?=\s))", re.MULTILINE)
# A speaker's code that has lost its star, or its place at the start of a line.
_STRAY_CODE = re.compile(r"^[A-Z]{3}:\s|(?<![&*\w])\*[A-Z]\w{2}:\s")
_MARKS = re.compile(r"\[//?\]|\[x \d+\]|[↫≠]|&[-+][a-z]")
_BARE_SPEAKER = re.compile(r"([A-Za-z]\w{0,19}):\s")
_PATIENT_CODES = ("CHI", "PAR")
# In the order in which they are trusted.
_PATIENT_ROLES = (
    {"target_child", "target_adult", "patient", "client"},
    {"participant", "subject"},
    {"child", "teenager", "student", "boy", "girl"},
)


@dataclass(frozen=True, slots=True)
class _Line:
    number: int
    # A main tier's is "*" and the speaker's code, and a header's "@" and its name.
    name: str
    text: str


def is_chat(text: str) -> bool:
    return any(sign.search(text) for sign in (_SIGNS_OF_CHAT, _NUMBERED_TIER, _MARKS))


def read_chat(text: str, patient: str | None = None) -> Analysis:
    lines = list(_lines(text))
    tiers = [line for line in lines if line.name.startswith("*")]
    if not tiers:
        raise InputError("The CHAT transcript has no speaker's line, such as “*CHI:”.")
    limits.check_word_count(len(tiers))
    code = _patient_code(lines, patient)
    others = kept_codes(line.name[1:] for line in tiers if line.name[1:] != code)

    words: list[Word] = []
    events: list[Event] = []
    notes: list[tuple[int, str]] = []
    spans: dict[int, Span] = {}
    for number, line in enumerate(tiers):
        try:
            tier = read_tier(line.text)
        except InputError as error:
            raise InputError(f"Line {line.number}: {str(error).rstrip('.')}.") from error
        start = len(words)
        speaker = Speaker.PATIENT if line.name[1:] == code else Speaker.OTHER
        excluded = tier.excluded if speaker is Speaker.PATIENT else ()
        words += [
            Word(
                token,
                speaker=Speaker.OTHER if index in excluded else speaker,
                utterance=number,
                syllables=tier.syllables.get(index),
                left_out=index in excluded,
                speaker_code=others.get(line.name[1:]),
            )
            for index, token in enumerate(tier.tokens)
        ]
        limits.check_word_count(len(words))
        if tier.span:
            spans[number] = tier.span
        if speaker is Speaker.PATIENT:
            events += [_moved(event, start) for event in tier.events]
            notes += [(start + index, note) for index, note in tier.notes]
    apply_notes(words, events, notes)
    analysis = Analysis(
        words=with_labels(words, events),
        events=in_order(events),
        duration_ms=max((span.end_ms for span in spans.values()), default=None),
        utterance_spans=spans,
        measured_kinds=frozenset(Kind) - _unmeasured(lines),
    )
    return in_turns(analysis) if any(word.left_out for word in words) else analysis


def turns(text: str) -> list[Turn]:
    tiers = (line for line in _lines(text) if line.name.startswith("*"))
    return [Turn(line.name[1:], line.text) for line in tiers]


def participants(text: str) -> dict[str, tuple[str, str]]:
    """The name and role of each code in the list of participants."""
    lists = (line.text for line in _lines(text) if line.name == "@participants")
    entries = [entry.split() for each in lists for entry in each.split(",")]
    return {
        entry[0].upper(): (" ".join(entry[1:-1]).replace("_", " "), entry[-1])
        for entry in entries
        if len(entry) > 1
    }


def patient_headers(text: str, patient: str | None) -> tuple[str, list[tuple[str, str]]]:
    """The patient's code, and each header's name, in lower case, with its text."""
    lines = list(_lines(text))
    headers = [(line.name, line.text) for line in lines if line.name.startswith("@")]
    return _patient_code(lines, patient), headers


def _moved(event: Event, start: int) -> Event:
    word = None if event.word is None else start + event.word
    return replace(event, word=word, extra=tuple(start + index for index in event.extra))


def _lines(text: str) -> Iterator[_Line]:
    """Tiers and headers, each joined to the lines that continue it."""
    limits.check_word_count(text.count("\n*"))
    text = _LINE_NUMBER.sub("", text) if _NUMBERED_TIER.search(text) else text
    has_tiers = _SIGNS_OF_CHAT.search(text) is not None
    number, name, parts = 0, "", []
    for at, raw in enumerate(text.split("\n"), 1):
        line = raw.strip()
        if tier := _MAIN_TIER.match(line):
            opened = f"*{tier[1].upper()}", line[tier.end() :]
        elif line.startswith(("@", "%")):
            head, _, rest = line.partition(":")
            opened = head.strip().lower(), rest
        elif line.startswith("*") and not raw[0].isspace():
            raise InputError(f"Line {at}: a speaker's line needs a colon, as in “*CHI:”.")
        elif line and not has_tiers:  # CHAT's marks, typed without its tiers
            bare = _BARE_SPEAKER.match(line)
            opened = (f"*{bare[1].upper()}", line[bare.end() :]) if bare else (name or "*PAR", line)
        elif not raw[:1].isspace() and _STRAY_CODE.search(line):
            # Joined to the line above, its words would be lost, or be another speaker's.
            raise InputError(f"Line {at}: a speaker's line must open with a star, as in “*CHI:”.")
        else:
            parts.append(line)
            continue
        if name:
            yield _Line(number, name, " ".join(parts))
        number, name, parts = at, opened[0], [opened[1]]
    if name:
        yield _Line(number, name, " ".join(parts))


def _roles(lines: list[_Line]) -> dict[str, str]:
    roles: dict[str, str] = {}
    for line in lines:
        if line.name == "@participants":
            entries = [entry.split() for entry in line.text.split(",")]
            roles |= {entry[0].upper(): entry[-1].lower() for entry in entries if entry}
        elif line.name == "@id" and len(fields := line.text.split("|")) > 7 and fields[7]:
            roles[fields[2].strip().upper()] = fields[7].strip().lower()
    return roles


def _patient_code(lines: list[_Line], patient: str | None) -> str:
    codes = list(dict.fromkeys(line.name[1:] for line in lines if line.name.startswith("*")))
    if patient:
        return chosen_speaker(patient.strip("*: "), codes)
    roles = _roles(lines)
    usual = [code for code in _PATIENT_CODES if code in codes]
    if len(usual) == 1:
        return usual[0]
    for named in _PATIENT_ROLES:
        found = [code for code in usual or codes if roles.get(code, code.lower()) in named]
        if len(found) == 1:
            return found[0]
        if found:
            break
    if not usual and (silent := [code for code in _PATIENT_CODES if code in roles]):
        return silent[0]
    if len(codes) == 1:
        return codes[0]
    raise InputError(
        worded(
            f"It is not clear which speaker is the patient: {listed(codes)}. "
            "Choose one, or give only the patient the code CHI or PAR."
        )
    )


def _unmeasured(lines: list[_Line]) -> set[Kind]:
    comments = [line.text.strip() for line in lines if line.name == "@comment"]
    named = " ".join(comment for comment in comments if comment.startswith(UNMEASURED_COMMENT))
    return {kind for kind in Kind if kind in re.findall(r"\w+", named)}
