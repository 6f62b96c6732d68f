"""What a page needs to ask which voice is the patient's."""

from collections import Counter
from dataclasses import dataclass

from ml.counting.voices import GUESSES, moments, span_of
from ml.types import Analysis, Span, Speaker


@dataclass(frozen=True, slots=True)
class Voice:
    number: int
    words: int
    quotation: str
    moment: Span | None
    is_patient: bool


@dataclass(frozen=True, slots=True)
class Question:
    voices: list[Voice]
    # A transcript's other speakers were not searched for events, so its guess cannot be swapped.
    guess: str


def question_of(draft: Analysis) -> Question | None:
    heard = moments(draft)
    guess = next((warning.message for warning in draft.warnings if warning.code in GUESSES), "")
    if len(heard) < 2:
        return Question([], guess) if guess else None
    talk = Counter(word.voice for word in draft.words)
    own = {word.voice for word in draft.words if word.speaker is Speaker.PATIENT}
    voices = [
        Voice(number, talk[number], " ".join(w.text for w in words), span_of(words), number in own)
        for number, words in heard.items()
    ]
    return Question(voices, guess)
