"""Read a transcript as people type it, into words that are ready for the tagger."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ml.formats import limits
from ml.formats.speakers import Line, attribute, find_patient
from ml.formats.spelling import split_hyphens, stands_alone, syllable_reached
from ml.text.lexicon import is_known
from ml.text.spoken import spoken_words
from ml.text.word_classes import FUNCTION_WORDS
from ml.types import UNINTELLIGIBLE, Event, Kind, Notice, Speaker, Word

_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
# Subtitle cues, time stamps and the numbers of a list.
_MARGIN = re.compile(
    rf"^(?:WEBVTT.*|{_CLOCK} ?-->.*|[\[(]{_CLOCK}[\])]|\d\d:\d\d(?::\d\d)?(?= |$)|\d{{1,3}}[.)] )"
)
_PIECE = re.compile(
    r"(?P<note>\[[^\[\]]{0,300}\]|(?<!\w)\({1,2}[^()]{0,300}\){1,2}(?!\w)|\{[^{}]{0,300}\}"
    r"|<[a-z ]{1,40}>|(?<!\*)\*(?:laugh|cough|sigh|pause|giggl|smil|point|nod)[a-z ]{0,40}\*)"
    r"|(?P<figure>(?:[$£€] ?)?\d+(?:[.,:/-]\d+)*(?:st\b|nd\b|rd\b|th\b|'?s\b| ?%| ?[ap]\.?m\b"
    r"| (?:thousand|[mb]illion)\b)?|[&%]|\b(?:mrs?|dr)\b\.?)"
    r"|(?P<word>[^\W\d_]+(?:(?:'|-|:+|\^|\.{2,3})[^\W\d_]+)*(?:-(?![-\d]))?)"
    r"|(?P<pause>\.{2,}|\. \.(?: \.)*|[,;:–—-]+)"
    r"|(?P<end>[.?!]+)",
    re.IGNORECASE,
)
_BLOCK_NOTE = re.compile(r"\W*(?:silent |long )?(?:block(?:s|ed|ing)?|stuck)\b[\W\ds]*")
_UNCLEAR_NOTE = re.compile(r"inaudible|unintelligible|unclear|indistinct|^\W*(?:\?+|x+)\W*$")
_UNCLEAR_WORD = re.compile("x{2,}")
_BREAK = re.compile(r"\.{2,3}|\^")
# A longer line with no full stop was wrapped by an editor, and a shorter one ended by its writer.
_WRAPPED_LENGTH = 60
# Subtitles of one word each come to this many pieces between spaces.
_PIECES_PER_WORD = 5
_MOST_PIECES = _PIECES_PER_WORD * (limits.MAX_WORDS + 1)


@dataclass(slots=True)
class Typed:
    words: list[Word] = field(default_factory=list)
    # The words that a comma, dash or ellipsis follows.
    pauses: set[int] = field(default_factory=set)
    # What the writer marked outright: "(block) ball", "ye..llow", "s:oup".
    events: list[Event] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)


def read_plain(text: str, patient: str | None = None) -> Typed:
    lines = turns(text)
    name, guessed = find_patient(lines, patient)
    reader = _Reader()
    for line, continues in _with_continuations(lines):
        is_patient = line.speaker == name or (name is None and not line.opens_turn)
        if not continues:
            reader.end_utterance()
        reader.read(line.text, Speaker.PATIENT if is_patient else Speaker.OTHER)
    reader.typed.warnings += [guessed] if guessed else []
    if reader.notes:
        message = f"Text in brackets, such as {reader.notes[0][:40]}, was not counted as speech."
        reader.typed.warnings.append(Notice("notes_left_out", message))
    return reader.typed


def turns(text: str) -> list[Line]:
    # Before the slow work. Blank lines, names and subtitles' times are not words.
    limits.check_word_count(text.count("\n") // 2)
    limits.check_word_count(len(text.split(maxsplit=_MOST_PIECES)) // _PIECES_PER_WORD)
    raw = [" ".join(re.split("  +", line.strip())) for line in text.split("\n")]
    cue_numbers = {at - 1 for at, line in enumerate(raw) if "-->" in line}
    kept = [line for at, line in enumerate(raw) if not (at in cue_numbers and line.isdigit())]
    return attribute([_MARGIN.sub("", line).strip() for line in kept])


def read_words(text: str) -> Typed:
    """One line of the patient's, with no speaker's name or time before it."""
    reader = _Reader()
    reader.read(text, Speaker.PATIENT)
    return reader.typed


def _with_continuations(lines: list[Line]) -> Iterator[tuple[Line, bool]]:
    is_punctuated = any(re.search(r"\w[.?!]", line.text) for line in lines)
    before = ""
    for line in lines:
        wrapped = is_punctuated and len(before) >= _WRAPPED_LENGTH
        yield line, not line.opens_turn and (wrapped or before.endswith((",", "-", "...")))
        before = line.text


class _Reader:
    def __init__(self) -> None:
        self.typed = Typed()
        self.notes: list[str] = []
        self.utterance = 0
        self.speaker = Speaker.PATIENT
        self.is_blocked = False

    def read(self, text: str, speaker: Speaker) -> None:
        if speaker is not self.speaker:
            self.end_utterance()
        self.speaker = speaker
        words = self.typed.words
        for piece in _PIECE.finditer(re.sub(r"(?<=\w)\((\w+)\)|\((\w+)\)(?=\w)", r"\1\2", text)):
            if piece["note"]:
                self._note(piece[0])
            elif piece["pause"]:
                self.typed.pauses.add(len(words) - 1)
            elif piece["end"]:
                is_initial = words and len(words[-1].text) == 1 and words[-1].text.upper() != "I"
                if not (is_initial and piece[0] == "."):
                    self.end_utterance()
            else:
                limits.check_word_length(piece[0])
                read = self._figure if piece["figure"] else self._word
                read(piece[0])

    def end_utterance(self) -> None:
        words = self.typed.words
        self.utterance = words[-1].utterance + 1 if words else 0

    def _note(self, note: str) -> None:
        if _BLOCK_NOTE.fullmatch(note.lower()):
            self.is_blocked = self.speaker is Speaker.PATIENT
        elif _UNCLEAR_NOTE.search(note.lower()):
            self._add(UNINTELLIGIBLE)
        elif re.search("[a-z]", note.lower()):
            self.notes.append(note)

    def _figure(self, written: str) -> None:
        # The month before a figure makes it a date: "May 5" is said "May fifth".
        before = self.typed.words[-1].text.lower() if self.typed.words else ""
        lead = spoken_words(before)
        for word in spoken_words(f"{before} {written}")[len(lead) :]:
            self._add(word)

    def _word(self, written: str) -> None:
        first, *rest = _BREAK.split(written)
        if rest and not _is_broken(first, rest, written):
            for part in (first, *rest[:-1]):
                self._word(part)
                self.typed.pauses.add(len(self.typed.words) - 1)
            self._word(rest[-1])
            return
        joined = "".join((first, *rest))
        if ":" in joined and not is_known(joined.replace(":", "").split("-")[-1]):
            for part in re.split(":+", joined):
                self._word(part)
            return
        for token in split_hyphens(joined.replace(":", "")):
            self._add(UNINTELLIGIBLE if _UNCLEAR_WORD.fullmatch(token.lower()) else token)
        if rest:
            self._mark(Kind.BROKEN_WORD, syllable_reached(first.split("-")[-1]))
        if ":" in joined:
            self._mark(Kind.PROLONGATION, syllable_reached(joined.split(":")[0].split("-")[-1]))

    def _add(self, text: str) -> None:
        word = Word(text, speaker=self.speaker, utterance=self.utterance)
        self.typed.words.append(word)
        limits.check_word_count(len(self.typed.words))
        if self.is_blocked and not word.is_fragment:
            self.is_blocked = False
            self._mark(Kind.BLOCK)

    def _mark(self, kind: Kind, syllable: int = 0) -> None:
        if self.speaker is Speaker.PATIENT:
            self.typed.events.append(Event(kind, len(self.typed.words) - 1, syllable=syllable))


def _is_broken(first: str, rest: list[str], written: str) -> bool:
    """Whether "ye..llow" is one word with a break in it, where "I...I" is two words."""
    parts = [part.lower() for part in (first.split("-")[-1], *rest)]
    if "^" in written:
        return True
    is_repeated = parts[-1].startswith(parts[0])
    could_be_words = all(
        stands_alone(part) if "..." in written else part in FUNCTION_WORDS for part in parts
    )
    return is_known("".join(parts)) and not is_repeated and not could_be_words
