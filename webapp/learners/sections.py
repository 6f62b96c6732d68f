"""The kinds of question that a test is made of, and the time that each may be given."""

from dataclasses import dataclass

from django.db import models


class Section(models.IntegerChoices):
    """Numbered in the order in which a candidate meets them."""

    SHORT = 1, "Short answers"
    READING = 2, "Reading aloud"
    FREE = 3, "Free speaking"


@dataclass(frozen=True, slots=True)
class Rules:
    # What the assessor's form calls the question's text, and its advice on writing one.
    label: str
    advice: str
    # What the candidate is told.
    instruction: str
    thinking_seconds: int
    answer_seconds: int
    least_seconds: int
    most_seconds: int


RULES = {
    Section.SHORT: Rules(
        label="Question",
        advice="One everyday question that cannot be answered with yes or no.",
        instruction="Answer in one or two sentences.",
        thinking_seconds=5,
        answer_seconds=15,
        least_seconds=5,
        most_seconds=30,
    ),
    Section.READING: Rules(
        label="Text to read",
        advice="A sentence or two. Write numbers as words, so that there is one way to say them.",
        instruction="Read this aloud.",
        thinking_seconds=10,
        answer_seconds=15,
        least_seconds=5,
        most_seconds=60,
    ),
    Section.FREE: Rules(
        label="Topic",
        advice="Name the topic and two or three things to say about it. "
        "An answer is checked against these words for being on topic.",
        instruction="Speak for as much of the time as you can.",
        thinking_seconds=30,
        answer_seconds=60,
        least_seconds=20,
        most_seconds=60,
    ),
}

MOST_THINKING_SECONDS = 180
# A block can take as long as the sentence that it holds up. Speaking time is not graded for one
# who stutters, so too much costs nothing and too little would.
STUTTERING_TIME_FACTOR = 2
# Slower than this, a beginner is still reading when the time ends.
READING_WORDS_PER_SECOND = 1.5
