"""The values that pass between stages. Time is in integer milliseconds."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import reduce

UNINTELLIGIBLE = "xxx"


class InputError(Exception):
    """A file that cannot be used. The message names the cause, in words fit for its user."""


class Label(StrEnum):
    """What a tagger says of one token."""

    NONE = "NS"
    SOUND = "S"
    PART_WORD = "PW"
    WORD = "W"
    PHRASE = "PH"
    PROLONGATION = "P"
    INTERJECTION = "I"


class Kind(StrEnum):
    """What a clinician counts."""

    SOUND_REPETITION = "sound_repetition"
    PART_WORD_REPETITION = "part_word_repetition"
    WORD_REPETITION = "word_repetition"
    PROLONGATION = "prolongation"
    BLOCK = "block"
    BROKEN_WORD = "broken_word"
    PHRASE_REPETITION = "phrase_repetition"
    INTERJECTION = "interjection"
    REVISION = "revision"


class Judgement(StrEnum):
    """A clinician's word on an event, which overrides the class of its kind."""

    STUTTERED = "stuttered"
    NOT_STUTTERED = "not_stuttered"
    VOLUNTARY = "voluntary"


class Behaviour(StrEnum):
    """A secondary behaviour that a clinician saw or heard with an event."""

    EYES = "eyes"
    FACE = "face"
    HEAD = "head"
    BODY = "body"
    SOUNDS = "sounds"


class Speaker(StrEnum):
    PATIENT = "patient"
    OTHER = "other"


class MiscueKind(StrEnum):
    MISREAD = "misread"
    SKIPPED = "skipped"
    ADDED = "added"


class Stage(StrEnum):
    """Where an analysis or a training stands, in the order that the stages run."""

    DOWNLOADING = "downloading"
    LOADING = "loading"
    DECODING = "decoding"
    TRANSCRIBING = "transcribing"
    TAGGING = "tagging"
    ENCODING = "encoding"
    LEARNING = "learning"
    SCORING = "scoring"


# Called with the stage and the share of it that is done, from 0 to 1.
Progress = Callable[[Stage, float], None]


@dataclass(frozen=True, slots=True, order=True)
class Span:
    start_ms: int
    end_ms: int

    @property
    def duration_ms(self) -> int:
        return self.end_ms - self.start_ms

    @property
    def middle_ms(self) -> int:
        return (self.start_ms + self.end_ms) // 2

    def overlap_ms(self, other: "Span") -> int:
        return max(0, min(self.end_ms, other.end_ms) - max(self.start_ms, other.start_ms))

    def cover(self, other: "Span") -> "Span":
        return Span(min(self.start_ms, other.start_ms), max(self.end_ms, other.end_ms))

    @staticmethod
    def covering(spans: Iterable["Span | None"]) -> "Span | None":
        """From the first start to the last end of those that are known, if any is."""
        known = [span for span in spans if span]
        return reduce(Span.cover, known) if known else None


@dataclass(frozen=True, slots=True)
class Turn:
    """A stretch of one person's talk, as a transcript or their own channel gives it."""

    # None where nobody is named.
    speaker: str | None
    text: str = ""
    start_ms: int | None = None
    end_ms: int | None = None
    # False for a typed line with no name of its own, which goes on with the speaker last named.
    is_labelled: bool = True

    @property
    def span(self) -> Span | None:
        if self.start_ms is None or self.end_ms is None or self.end_ms <= self.start_ms:
            return None
        return Span(self.start_ms, self.end_ms)

    def is_by(self, speaker: str | None) -> bool:
        """None stands for whoever says the lines that have no name."""
        return self.speaker == speaker or (speaker is None and not self.is_labelled)


@dataclass(frozen=True, slots=True)
class WhoSpoke:
    """Who spoke when, where that is known before the recording is heard."""

    # In order. Each needs times, or its words more or less as they were said, or both.
    turns: tuple[Turn, ...]
    # One of their speakers. With none the patient is guessed, and a clinician has to confirm it.
    patient: str | None = None


@dataclass(frozen=True, slots=True)
class Word:
    """One verbatim token. A fragment's text ends in a hyphen."""

    text: str
    label: Label = Label.NONE
    speaker: Speaker = Speaker.PATIENT
    span: Span | None = None
    confidence: float | None = None
    # Words of one utterance share a number, which rises through the sample from 0.
    utterance: int = 0
    # Set only where the dictionary's count is known to be wrong.
    syllables: int | None = None
    # Which of a recording's voices said it, where they were told apart. Voice 0 talks most.
    voice: int | None = None
    # Written only because an event implies it, so it goes if the event is rejected.
    inferred: bool = False
    # A clinician left it out of the count. Its speaker is then `OTHER`, whoever said it.
    left_out: bool = False
    # Tells a transcript's other speakers apart, as "MOT" or "SP2". It is never a name.
    speaker_code: str | None = None

    @property
    def is_fragment(self) -> bool:
        return self.text.endswith("-")


@dataclass(frozen=True, slots=True)
class Event:
    """One disfluency, in any voice. Only the patient's are measured.

    `word` indexes the word that it falls on: the last production of a repeated word, the first
    word of a phrase's last production, a filler itself, the first abandoned word of a revision.
    It is None where speech breaks off before the word; such an event is in no measure.

    `extra` indexes the tokens that this event takes out of the intended message: fragments,
    earlier productions, the filler's words, abandoned words.
    """

    kind: Kind
    word: int | None
    units: int = 1
    extra: tuple[int, ...] = ()
    span: Span | None = None
    confidence: float | None = None
    syllable: int = 0
    judgement: Judgement | None = None
    # What a clinician noted. Neither changes a count.
    tension: bool = False
    behaviours: tuple[Behaviour, ...] = ()


@dataclass(frozen=True, slots=True)
class Miscue:
    """A departure from a reading passage. It is shown, and is never a stutter.

    `word` indexes the word said in place of `expected`, or the one added. For a skip it indexes
    the next word said, and is None if nothing follows.
    """

    kind: MiscueKind
    word: int | None
    expected: str = ""


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning about a sample: a stable code for programs and a message for people."""

    code: str
    message: str


@dataclass(frozen=True, slots=True)
class Analysis:
    """All that is known of one sample. Measures are derived from it and never stored in it."""

    words: tuple[Word, ...] = ()
    events: tuple[Event, ...] = ()
    duration_ms: int | None = None
    # By utterance number, where a transcript times its utterances and not its words.
    utterance_spans: Mapping[int, Span] = field(default_factory=dict)
    # The kinds that were looked for. The count of any other kind is not measured.
    measured_kinds: frozenset[Kind] = frozenset(Kind)
    # Near misses, which no measure counts.
    suggestions: tuple[Event, ...] = ()
    miscues: tuple[Miscue, ...] = ()
    warnings: tuple[Notice, ...] = ()
    # The name and version of each model that made it, by part.
    models: Mapping[str, str] = field(default_factory=dict)
