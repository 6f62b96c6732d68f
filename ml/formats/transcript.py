"""Tell a transcript from a recording, read it, and refuse what cannot be analysed."""

import codecs
import re
from dataclasses import dataclass, replace
from pathlib import Path

from ml.formats import chat, limits
from ml.formats.decoding import Decoded, decode
from ml.formats.layouts import Dialogue, Layout, read_format, read_plain_layout, salt
from ml.formats.plain import Typed, read_turns
from ml.formats.speakers import find_patient
from ml.formats.word import is_word, word_text
from ml.text.typography import check_plain_text, plain_typography
from ml.types import Analysis, InputError, Notice, Turn, WhoSpoke

SUFFIXES = (".txt", ".cha", ".vtt", ".srt", ".eaf", ".slt", ".docx")

_SNIFFED_BYTES = 4096
_OPENINGS = (b"@UTF8", b"@Begin", b"WEBVTT")
_CHAT_LINE = re.compile(r"^[ \t\d.:]{0,12}(?:@\w|\*[\w-]{1,20} ?:(?!\*))", re.MULTILINE)
_NAMED_BY_DEVICE = (Layout.CAPTIONS, Layout.EXPORT)

_ONE_SPEAKER = Notice(
    "patient_guessed",
    "The transcript does not tell speakers apart, so all of it was taken as the patient's.",
)
_MOST_QUOTED = 3
_COUNTED_ONCE = Notice(
    "captions_repeat",
    "Words that the next caption shows again were counted once. If they were said again, put "
    "them in one caption.",
)
_VAGUE_CODES = Notice(
    "codes_not_read",
    "Some words are coded [FL] and show no disfluency, so none was counted on them. "
    "Use [FLR], [FLP] or [FLB], or write out what was said.",
)


@dataclass(frozen=True, slots=True)
class Transcript:
    """A transcript whose layout has been read. Its words depend on who the patient is."""

    text: str
    dialogue: Dialogue

    def patient(self, choice: str | None = None) -> tuple[str | None, Notice | None]:
        """Their name, or None if theirs are the turns with no name. A guess has a warning."""
        dialogue = self.dialogue
        if dialogue.layout is Layout.CHAT:
            return chat.patient_headers(normalised(self.text), choice)[0], None
        if dialogue.layout is Layout.SALT:
            initials = {name[0].upper(): name for name in dialogue.speakers}
            if not choice:
                return dialogue.patient, None
            choice = initials.get(choice.upper(), choice)
        speakers = dialogue.speakers
        # A program gives one name to all who share a microphone.
        if dialogue.layout.may_be_a_machines and len(speakers) < 2 and not (speakers and choice):
            return next(iter(speakers), None), _ONE_SPEAKER
        return find_patient(dialogue.turns, choice, by_device=dialogue.layout in _NAMED_BY_DEVICE)

    def words(self, choice: str | None = None) -> Analysis | Typed:
        """CHAT as a finished analysis, or any other text as words for the tagger."""
        layout, turns = self.dialogue.layout, self.dialogue.turns
        if layout is Layout.CHAT:
            return chat.read_chat(normalised(self.text), choice)
        patient, guess = self.patient(choice)
        warnings = [*([guess] if guess else []), *self._doubts()]
        if layout is Layout.SALT:
            turns = tuple(replace(turn, text=salt.as_typed(turn.text)) for turn in turns)
        elif any(chat.is_chat(turn.text) for turn in turns):
            coded = chat.read_chat(_as_chat(turns, patient), "PAR")
            return replace(coded, warnings=(*warnings, *coded.warnings))
        typed = read_turns(turns, patient)
        if not typed.words:
            raise InputError("The transcript is empty: it holds no words.")
        typed.warnings[:0] = warnings
        return typed

    def who_spoke(self, choice: str | None = None) -> WhoSpoke | None:
        """None unless it tells speakers apart. One name may be a device's, with two before it."""
        turns = tuple(turn for turn in self.dialogue.turns if turn.speaker)
        if len(self.dialogue.speakers) < 2:
            return None
        patient, guess = self.patient(choice)
        return WhoSpoke(turns, None if guess else patient)

    def _doubts(self) -> list[Notice]:
        dialogue = self.dialogue
        doubts = []
        if dialogue.doubtful:
            shown = [f"“{line[:40]}”" for line in dialogue.doubtful[:_MOST_QUOTED]]
            verb = "were" if len(shown) > 1 else "was"
            message = f"{', '.join(shown)} {verb} left out, as a title or footer."
            doubts.append(Notice("footer_left_out", message))
        if dialogue.may_lack_repeats:
            doubts.append(_COUNTED_ONCE)
        is_salt = dialogue.layout is Layout.SALT
        if is_salt and any(salt.has_vague_codes(turn.text) for turn in dialogue.turns):
            doubts.append(_VAGUE_CODES)
        return doubts


def is_transcript(path: Path) -> bool:
    """Whether a file says that it is one, or is named as one and is not a misnamed recording."""
    try:
        with path.open("rb") as file:
            head = file.read(_SNIFFED_BYTES)
    except OSError:
        head = b""
    if head.removeprefix(codecs.BOM_UTF8).startswith(_OPENINGS) or is_word(path):
        return True
    is_text = b"\0" not in head or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return is_text and path.suffix.lower() in SUFFIXES


def open_transcript(path: Path) -> Transcript:
    if not is_word(path):
        return read_transcript(read_text(path))
    found = read_transcript(word_text(path))
    if found.dialogue.layout is not Layout.TYPED:
        return found
    return replace(found, dialogue=replace(found.dialogue, layout=Layout.WORD))


def read_transcript(text: str) -> Transcript:
    """Raises InputError, naming the cause, for text whose layout is not understood."""
    limits.check_size(len(text))
    plain = _plain(text)
    dialogue = read_format(plain)
    is_chat = not dialogue and chat.is_chat(plain)
    if not dialogue and not (is_chat and _CHAT_LINE.search(plain)):
        dialogue = read_plain_layout(plain)
    if not dialogue or (is_chat and _is_bare_chat(dialogue, plain)):
        dialogue = Dialogue(Layout.CHAT, tuple(chat.turns(plain)))
    if len(dialogue.speakers) > limits.MAX_SPEAKERS:
        raise InputError(
            f"The layout of this transcript is not understood: it seems to have more than "
            f"{limits.MAX_SPEAKERS} speakers."
        )
    return Transcript(text, dialogue)


def _is_bare_chat(dialogue: Dialogue, text: str) -> bool:
    """Whether CHAT's reader finds the same speakers. It takes "Ann Lee:" or a title for speech."""
    if dialogue.layout is not Layout.TYPED or dialogue.left_out:
        return False
    return {name.upper() for name in dialogue.speakers} <= {t.speaker for t in chat.turns(text)}


def read_text(path: Path) -> str:
    return read_decoded(path).text


def read_decoded(path: Path) -> Decoded:
    try:
        with path.open("rb") as file:
            data = file.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from error
    limits.check_size(len(data))
    return decode(data)


def parse(text: str, patient: str | None = None) -> Analysis | Typed:
    return read_transcript(text).words(patient)


def normalised(text: str) -> str:
    check_plain_text(text)
    return _plain(text)


def _plain(text: str) -> str:
    return "\n".join(plain_typography(text).splitlines())


def _as_chat(turns: tuple[Turn, ...], patient: str | None) -> str:
    """For turns that hold CHAT's marks, as those of a file that CLAN made for ELAN do."""
    others = {name: f"S{at}" for at, name in enumerate(dict.fromkeys(t.speaker for t in turns))}
    tiers = []
    for turn in turns:
        code = "PAR" if turn.speaker == patient else others[turn.speaker]
        bullet = f" \x15{turn.start_ms}_{turn.end_ms}\x15" if turn.span else ""
        tiers.append(f"*{code}:\t{' '.join(turn.text.split())}{bullet}")
    return "\n".join(tiers)
