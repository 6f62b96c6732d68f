"""The level's scale, and what the examiner of words returns. It loads no model library."""

from dataclasses import dataclass

LOWEST_LEVEL, HIGHEST_LEVEL = 1, 9
# A middling learner's words in a minute of speaking, without fillers and repeats.
WORDS_PER_MINUTE = 80
# Past this, the 90% interval spans more than three levels, which is a whole CEFR band.
UNCERTAIN_SD = 0.95
# An off-topic answer earns nothing, so a doubtful one is given the benefit.
OFF_TOPIC_BELOW = 0.2

# The level at which each band starts: 1 to 3, 4 and 5, 6 to 8, and 9, once rounded.
_CEFR_FROM = {"B2": 8.5, "B1": 5.5, "A2": 3.5}


@dataclass(frozen=True, slots=True)
class Level:
    value: float
    sd: float
    # How many words it rests on: fillers, repeats and passages said twice are not counted.
    words: int


@dataclass(frozen=True, slots=True)
class GrammarNote:
    word: int
    kind: str
    message: str
    # The phrase as it should be, if the model is sure of that too.
    correction: str | None
    confidence: float
    # The words that it rests on. If one was misheard, the note may be wrong.
    context: range


def cefr(level: float) -> str:
    return next((band for band, start in _CEFR_FROM.items() if level >= start), "A1")
