"""What a page needs to ask which voice is the patient's."""

from collections import Counter
from dataclasses import dataclass

from ml.counting.voices import GUESSES, ONE_VOICE, moments, span_of
from ml.types import Analysis, Span, Speaker


@dataclass(frozen=True, slots=True)
class Voice:
    number: int
    words: int
    quotation: str
    moment: Span | None
    is_patient: bool


@dataclass(frozen=True, slots=True)
class VoiceQuestion:
    voices: list[Voice]
    # A transcript's other speakers were not searched for events, so a swap analyses it again.
    guess: str
    is_one_voice: bool = False

    @property
    def counted(self) -> list[int]:
        return [voice.number for voice in self.voices if voice.is_patient]


def question_of(draft: Analysis) -> VoiceQuestion | None:
    heard = moments(draft)
    doubts = {each.code: each.message for each in draft.warnings if each.code in GUESSES}
    guess = next(iter(doubts.values()), "")
    if len(heard) < 2:
        return VoiceQuestion([], guess, ONE_VOICE.code in doubts) if guess else None
    talk = Counter(word.voice for word in draft.words)
    own = {word.voice for word in draft.words if word.speaker is Speaker.PATIENT}
    voices = [
        Voice(number, talk[number], " ".join(w.text for w in words), span_of(words), number in own)
        for number, words in heard.items()
    ]
    return VoiceQuestion(voices, guess)
