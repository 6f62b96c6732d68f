"""Read a transcript's turns as people type them, into words that are ready for the tagger."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ml.formats import limits
from ml.formats.chat_speakers import kept_codes
from ml.formats.layouts.salt import MAZE_CLOSES, MAZE_OPENS, NEXT_IS_HELD, NEXT_IS_REPEATED
from ml.formats.spelling import is_filler, split_hyphens, stands_alone, syllable_reached
from ml.text.lexicon import is_known
from ml.text.spoken import spoken_words
from ml.text.word_classes import FUNCTION_WORDS
from ml.types import UNINTELLIGIBLE, Event, InputError, Kind, Notice, Span, Speaker, Turn, Word

_NEXT_IS = {NEXT_IS_HELD: Kind.PROLONGATION, NEXT_IS_REPEATED: Kind.SOUND_REPETITION}
_PIECE = re.compile(
    rf"(?P<mark>[{MAZE_OPENS}{MAZE_CLOSES}{NEXT_IS_HELD}{NEXT_IS_REPEATED}])"
    r"|(?P<times>[\[(](?:[x×] ?\d{1,9}|\d{1,9} ?(?:[x×]|times))[\])]|(?<!\w)[x×]\d\d?\b)"
    r"|(?P<masked>(?<![\w*])[a-z]{1,9}(?:(?:\*[a-z]|[*_]{2}|[#@$%&][*#@$%&!])[*_#@$%&!a-z]{0,20})"
    r"|(?<![\w*])\*{3,20}[a-z]{0,9}|\[ ?_{2,9} ?\])"
    r"|(?P<note>\[[^\[\]]{0,300}\]|(?<!\w)\({1,2}[^()]{0,300}\){1,2}(?!\w)|\{[^{}]{0,300}\}"
    r"|</?[a-z ]{1,40}>|(?<!\*)\*(?:laugh|cough|sigh|pause|giggl|smil|point|nod)[a-z ]{0,40}\*)"
    r"|(?P<figure>(?:[$£€] ?)?\d+(?:[.,:/-]\d+)*(?:st\b|nd\b|rd\b|th\b|'?s\b| ?%| ?[ap]\.?m\b"
    r"| (?:thousand|[mb]illion)\b)?|[&%]|\b(?:mrs?|dr)\b\.?)"
    r"|(?P<word>[^\W\d_]+(?:(?:'|-|:+|\^|\.{2,3})[^\W\d_]+)*(?:-(?![-\d]))?)"
    r"|(?P<pause>\.{2,}|\. \.(?: \.)*|[,;:–—-]+)"
    r"|(?P<end>[.?!]+)",
    re.IGNORECASE,
)
_LENGTH = r"(?:[\W\d]|\b(?:for|about|approx|long|silent|audible|tense)\b|(?:m?s|secs?|seconds?)\b)*"
_BLOCK_NOTE = re.compile(rf"{_LENGTH}(?:block(?:s|ed|ing)?|stuck)\b{_LENGTH}")
_BOLD = re.compile(r"(?<![\w*])\*\*(\w[^*]{0,200})\*\*(?!\*)")
_OPTIONAL_LETTERS = re.compile(r"(?<=\w)\((?![x×]\d)(\w{1,200})\)|\((?!u[mh]\))(\w{1,200})\)(?=\w)")
_UNCLEAR_NOTE = re.compile(r"inaudible|unintelligible|unclear|indistinct|^\W*(?:\?+|x+)\W*$")
_UNCLEAR_WORD = re.compile("x{2,}")
_BREAK = re.compile(r"\.{2,3}|\^")
# A longer line with no full stop was wrapped by an editor, and a shorter one ended by its writer.
_WRAPPED_LENGTH = 60


@dataclass(slots=True)
class Typed:
    words: list[Word] = field(default_factory=list)
    # The words that a comma, dash or ellipsis follows.
    pauses: set[int] = field(default_factory=set)
    # What the writer marked outright: "(block) ball", "ye..llow", "s:oup".
    events: list[Event] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    # The words that the writer put in brackets, as no part of the message.
    mazes: list[range] = field(default_factory=list)
    # By utterance: the time of the whole turn that it is part of.
    turn_spans: dict[int, Span] = field(default_factory=dict)


def read_turns(turns: Sequence[Turn], patient: str | None) -> Typed:
    """With no `patient`, theirs are the turns that have no name."""
    is_punctuated = any(re.search(r"\w[.?!]", turn.text) for turn in turns)
    codes = kept_codes(turn.speaker for turn in turns if turn.speaker not in (None, patient))
    reader, before = _Reader(), ""
    for turn in turns:
        is_patient = turn.is_by(patient)
        reader.code = None if is_patient else codes.get(turn.speaker or "")
        first, before = len(reader.typed.words), "" if turn.is_labelled else before
        for line in turn.text.split("\n"):
            is_wrapped = is_punctuated and len(before) >= _WRAPPED_LENGTH
            if not (is_wrapped or before.endswith((",", "-", "..."))):
                reader.end_utterance()
            reader.read(line, Speaker.PATIENT if is_patient else Speaker.OTHER)
            before = line
        if span := turn.span:
            reader.typed.turn_spans |= {word.utterance: span for word in reader.typed.words[first:]}
    if reader.notes:
        message = f"Text in brackets, such as {reader.notes[0][:40]}, was not counted as speech."
        reader.typed.warnings.append(Notice("notes_left_out", message))
    return reader.typed


def read_words(text: str) -> Typed:
    """One line of the patient's, with no speaker's name or time before it."""
    reader = _Reader()
    reader.read(text, Speaker.PATIENT)
    return reader.typed


class _Reader:
    def __init__(self) -> None:
        self.typed = Typed()
        self.notes: list[str] = []
        self.utterance = 0
        self.speaker = Speaker.PATIENT
        self.code: str | None = None
        # What is marked on the word that is yet to come.
        self.pending: list[Kind] = []
        self.maze_start: int | None = None

    def read(self, text: str, speaker: Speaker) -> None:
        if speaker is not self.speaker:
            self.end_utterance()
        self.speaker = speaker
        words = self.typed.words
        text = _OPTIONAL_LETTERS.sub(r"\1\2", _BOLD.sub(r"\1", text))
        for piece in _PIECE.finditer(text):
            if piece["mark"]:
                self._salt_mark(piece[0])
            elif piece["times"]:
                self._repeat(int(re.sub(r"\D", "", piece[0])))
            elif piece["masked"]:
                self._add(UNINTELLIGIBLE)
            elif piece["note"]:
                self._note(piece[0], text[piece.end() : piece.end() + len(piece[0]) + 1])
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

    def _salt_mark(self, mark: str) -> None:
        count = len(self.typed.words)
        if mark == MAZE_OPENS:
            self.maze_start = count
        elif mark in _NEXT_IS:
            self._expect(_NEXT_IS[mark])
        elif self.maze_start is not None and self.speaker is Speaker.PATIENT:
            self.typed.mazes.append(range(self.maze_start, count))
        if mark == MAZE_CLOSES:
            self.maze_start = None

    def _expect(self, kind: Kind) -> None:
        if self.speaker is Speaker.PATIENT and kind not in self.pending:
            self.pending.append(kind)

    def _repeat(self, times: int) -> None:
        """After "want (x3)" the word has been said three times in all."""
        words = self.typed.words
        if times > limits.MAX_REPEATS:
            raise InputError(f"A word is marked as said more than {limits.MAX_REPEATS} times.")
        if not words or words[-1].speaker is not self.speaker:
            return
        first, text = len(words) - 1, words[-1].text
        for _ in range(times - 1):
            self._add(text)
        if times > 1 and stands_alone(text.lower()) and not is_filler(text.lower()):
            self._mark(Kind.WORD_REPETITION, extra=tuple(range(first, len(words) - 1)))

    def _note(self, note: str, following: str) -> None:
        inside = note[1:-1].strip()
        tokens = re.findall(r"[^\s,.]+", inside.lower())
        # "(um)", "(b- b-) ball" and "(we) we" were said.
        again = note[0] == "(" and tokens[:1] == re.findall(r"[\w']+", following.lower())[:1]
        is_said = again or all(is_filler(t) or re.fullmatch(r"(?:[a-z]+[-*])+", t) for t in tokens)
        if _BLOCK_NOTE.fullmatch(note.lower()):
            self._expect(Kind.BLOCK)
        elif tokens and is_said and note[0] in "([" and not re.search(r"[(\[]", inside):
            self.read(inside.replace("*", "-"), self.speaker)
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
        word = Word(text, speaker=self.speaker, utterance=self.utterance, speaker_code=self.code)
        self.typed.words.append(word)
        limits.check_word_count(len(self.typed.words))
        if self.pending and not word.is_fragment:
            for kind in self.pending:
                self._mark(kind)
            self.pending = []

    def _mark(self, kind: Kind, syllable: int = 0, extra: tuple[int, ...] = ()) -> None:
        if self.speaker is Speaker.PATIENT:
            word = len(self.typed.words) - 1
            self.typed.events.append(Event(kind, word, len(extra) or 1, extra, syllable=syllable))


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
