"""What goes into grading and what comes out. Light enough for the web process to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from ml.types import Notice, Span

LOWEST_LEVEL, HIGHEST_LEVEL = 1.0, 9.0
LOWEST_SCORE, HIGHEST_SCORE = 0.0, 10.0
# Nine tenths of a normal distribution lie within this many standard deviations of its mean.
SDS_IN_90 = 1.645


class Part(StrEnum):
    """The scores that a recording gets."""

    TOTAL = "total"
    ACCURACY = "accuracy"
    FLUENCY = "fluency"
    PROSODY = "prosody"


class ReferralReason(StrEnum):
    """Why a person should look."""

    OFF_TOPIC = "off_topic"
    SILENT = "silent"
    TOO_SHORT = "too_short"
    OTHER_LANGUAGE = "other_language"
    NOT_THE_TEXT = "not_the_text"
    UNREADABLE = "unreadable"
    UNCERTAIN = "uncertain"
    # Its name and message reach reports, so neither says what the cause may be.
    SPEECH_FLOW = "speech_flow"

    @property
    def message(self) -> str:
        return _REFERRAL_MESSAGES[self]


_REFERRAL_MESSAGES = {
    ReferralReason.OFF_TOPIC: "An answer does not seem to fit its question, so it earned no marks.",
    ReferralReason.SILENT: "No speech was found in an answer.",
    ReferralReason.TOO_SHORT: "Too little was said to judge.",
    ReferralReason.OTHER_LANGUAGE: "An answer does not sound like English.",
    ReferralReason.NOT_THE_TEXT: "What was read does not seem to be the text, so it earned "
    "no marks.",
    ReferralReason.UNREADABLE: "An answer's file could not be used.",
    ReferralReason.UNCERTAIN: "The grade is too uncertain to stand without a person.",
    ReferralReason.SPEECH_FLOW: "The flow of the speech may have lowered the scores unfairly, so a "
    "person should listen.",
}


class FeedbackKind(StrEnum):
    PRONUNCIATION = "pronunciation"
    GRAMMAR = "grammar"


@dataclass(frozen=True, slots=True)
class Answer:
    """A recording or a transcript, with the `text` to read aloud or the `prompt` asked."""

    file: Path
    text: str | None = None
    prompt: str | None = None
    stutters: bool = False


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    sd: float

    def interval(self, lowest: float, highest: float) -> tuple[float, float]:
        """The 90% interval, kept on the scale."""
        reach = SDS_IN_90 * self.sd
        return max(lowest, self.value - reach), min(highest, self.value + reach)


@dataclass(frozen=True, slots=True)
class Level:
    """On the interviews' scale of 1 to 9."""

    value: float
    sd: float
    cefr: str

    @property
    def interval(self) -> tuple[float, float]:
        return Estimate(self.value, self.sd).interval(LOWEST_LEVEL, HIGHEST_LEVEL)


@dataclass(frozen=True, slots=True)
class SpokenWord:
    """One verbatim token. A transcript's have no times or confidence."""

    text: str
    span: Span | None = None
    # The probability that it was recognised rightly.
    confidence: float | None = None
    # Part of a stutter by a candidate who stutters, and so left out of every grade.
    set_aside: bool = False


@dataclass(frozen=True, slots=True)
class Feedback:
    kind: FeedbackKind
    # Indexes the response's words.
    word: int
    message: str
    span: Span | None = None
    # The word to practise, or the phrase around this word as it should be.
    suggestion: str | None = None
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class SpeechFlow:
    # Syllables with a repeated sound, a held sound or a block.
    breaks: int
    syllables: int


@dataclass(frozen=True, slots=True)
class Response:
    """One graded answer. None means that a figure does not apply or could not be measured."""

    words: tuple[SpokenWord, ...] = ()
    # From 0 to 10, for a recording of English speech. One that is off topic has zeros.
    scores: Mapping[Part, Estimate] | None = None
    # The probability that it fits its prompt.
    on_topic: float | None = None
    feedback: tuple[Feedback, ...] = ()
    referrals: tuple[ReferralReason, ...] = ()
    # Words that were read aloud are not the candidate's own, so they do not show a level.
    read_aloud: bool = False
    stutters: bool = False
    duration_ms: int | None = None
    warnings: tuple[Notice, ...] = ()
    models: Mapping[str, str] = field(default_factory=dict)
    # Of a recording that earns marks, unless the candidate is marked as stuttering.
    flow: SpeechFlow | None = None

    @property
    def earns_marks(self) -> bool:
        return set(self.referrals) <= {ReferralReason.TOO_SHORT}

    @property
    def graded_words(self) -> list[str]:
        return [word.text for word in self.words if not word.set_aside]


@dataclass(frozen=True, slots=True)
class Grade:
    """One candidate's result. There is no level without free speech that earns marks."""

    level: Level | None = None
    # The means of the answers' scores.
    scores: Mapping[Part, Estimate] | None = None
    referrals: tuple[ReferralReason, ...] = ()
    # How many of the candidate's own words the level rests on.
    words: int = 0

    @property
    def refer(self) -> bool:
        return bool(self.referrals)
