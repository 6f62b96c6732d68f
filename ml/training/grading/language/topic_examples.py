"""Prompts with their answers: the interviews' set tasks, and the examiners' questions."""

import random
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ml.grading.language.topic import LONGEST_TRAINED
from ml.grading.language.words import meant_words
from ml.text.spoken import spoken_words
from ml.training.grading.language.corpus import Interview, interviews

QUESTIONS_PER_INTERVIEW = 6
# An examiner who says less is only nodding, and the answer goes on.
SHORTEST_QUESTION = 4
LONGEST_QUESTION = 30
SHORTEST_ANSWER = 2
LONGEST_REPLY = 50
SHORTEST_TASK = 15

TASKS = tomllib.loads(Path(__file__).with_name("prompts.toml").read_text("utf-8"))
# A prompt that shows a picture need not name its subject.
OPEN_PROMPTS = {
    "picture": ("Describe the picture.", "What can you see in this photograph?"),
    "story": ("Make up a story from these pictures.", "Tell me a story."),
}

# A test's questions ask for more than yes or no.
_ASKS = re.compile(r"\b(what|where|when|why|who|which|how|tell me|describe|compare|explain)\b")
_SMALL_TALK = re.compile(r"^((okay|so|and|yeah|yes|right|all right|good|great|i see|well) )+")

Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Exchange:
    speaker: str
    fold: str
    # Empty for an examiner's question.
    task: str
    prompts: tuple[Words, ...]
    answer: Words

    @property
    def subject(self) -> str:
        return TASKS[self.task]["subject"] if self.task else ""

    @property
    def unseen_in(self) -> str:
        """The fold whose network never meets its subject."""
        return TASKS[self.task]["fold"] if self.task else ""

    @property
    def task_kind(self) -> str:
        return self.task.partition(":")[0]


def as_prompt(text: str) -> Words:
    return tuple(meant_words(spoken_words(text)))


def exchanges(data: Path) -> list[Exchange]:
    chance, found = random.Random(0), []
    prompts = {name: tuple(map(as_prompt, task["prompts"])) for name, task in TASKS.items()}
    for each in interviews(data):
        for task in prompts.keys() & {turn.task for turn in each.turns}:
            said = [w for t in each.turns if t.is_learner and t.task == task for w in t.words]
            if len(answer := tuple(meant_words(said)[:LONGEST_TRAINED])) >= SHORTEST_TASK:
                found.append(Exchange(each.name, each.fold, task, prompts[task], answer))
        asked = list(_questions(each))
        found += chance.sample(asked, min(len(asked), QUESTIONS_PER_INTERVIEW))
    return sorted(found, key=lambda exchange: (exchange.task, exchange.speaker))


def _questions(interview: Interview) -> Iterator[Exchange]:
    pairs: list[tuple[str, list[str]]] = [("", [])]
    for turn in interview.turns:
        if turn.task:
            pairs.append(("", []))
        elif turn.is_learner:
            pairs[-1][1].extend(turn.words)
        elif len(words := meant_words(turn.words)) >= SHORTEST_QUESTION or turn.is_question:
            pairs.append((_SMALL_TALK.sub("", " ".join(words[-LONGEST_QUESTION:])), []))
    for text, said in pairs:
        question = tuple(text.split())
        if len(question) >= SHORTEST_QUESTION and _ASKS.search(text):
            answer = tuple(meant_words(said)[:LONGEST_REPLY])
            if len(answer) >= SHORTEST_ANSWER:
                yield Exchange(interview.name, interview.fold, "", (question,), answer)
