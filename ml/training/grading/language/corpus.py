"""The learner interviews as plain words, with their levels, tasks and tagged errors."""

import random
import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from ml.text.spoken import spoken_words
from ml.training.text.interviews import interview_fold
from ml.types import UNINTELLIGIBLE, InputError

# Sentences of these lengths are easy for a synthetic voice to say in one breath.
SENTENCE_WORDS = range(5, 21)

_TURN = re.compile(r"<([AB])>(.*?)</\1>|<(/?(?:task|stage\d))>", re.DOTALL)
_NOT_SPEECH = re.compile(r"<(nvs|ctxt)>.*?</\1>")
_HIDDEN_NAME = re.compile(r"<H\b[^>]*>.*?</H>")
_PIECE = re.compile(r'<(/?)([^\s>]*)(?:[^>]*crr="([^"]*)")?[^>]*>|([^<]+)')
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?![^<]*>)")
_DISFLUENT = ("F", "R", "SC")
_TASK_NAMES = {"stage2": "picture", "stage3": "role play", "stage4": "story"}

_said = lru_cache(maxsize=100_000)(spoken_words)


@dataclass(frozen=True, slots=True)
class Correction:
    """Words `start` to `end` should be `words`. For a missing word the two are equal."""

    tag: str
    start: int
    end: int
    words: list[str]


@dataclass(frozen=True, slots=True)
class Turn:
    is_learner: bool
    # As "picture: ski". Empty outside the set tasks.
    task: str
    is_question: bool
    words: list[str] = field(default_factory=list)
    # Inner ones come first.
    corrections: list[Correction] = field(default_factory=list)
    # The fillers, repeats and abandoned words, as the transcribers marked them.
    disfluent: set[int] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class Interview:
    name: str
    fold: str
    level: int
    turns: list[Turn]

    @property
    def learner_words(self) -> list[str]:
        return [word for turn in self.turns if turn.is_learner for word in turn.words]


@lru_cache(maxsize=2)
def interviews(data: Path, folder: str = "learners") -> list[Interview]:
    return [_interview(path) for path in _files(data, folder)]


def ungrammatical_sentences(data: Path, count: int) -> list[tuple[list[str], list[int]]]:
    """Sentences without their disfluencies, each with the indices of its erroneous words."""
    found = []
    for path in _files(data, "error-tagged"):
        for speaker, markup, _ in _TURN.findall(path.read_text("latin-1")):
            for sentence in _SENTENCE_END.split(markup) if speaker == "B" else ():
                turn = read_turn(sentence)
                kept = [at for at in range(len(turn.words)) if at not in turn.disfluent]
                wrong = {at for each in turn.corrections for at in range(each.start, each.end)}
                words = [turn.words[at] for at in kept]
                errors = [place for place, at in enumerate(kept) if at in wrong]
                if errors and len(words) in SENTENCE_WORDS and UNINTELLIGIBLE not in words:
                    found.append((words, errors))
    return random.Random(0).sample(found, min(count, len(found)))


def read_turn(markup: str, is_learner: bool = True, task: str = "") -> Turn:
    markup = _HIDDEN_NAME.sub(f" {UNINTELLIGIBLE} ", _NOT_SPEECH.sub(" ", markup))
    turn = Turn(is_learner, task, "?" in re.sub("<[^>]*>", "", markup))
    errors: list[tuple[str, int, str]] = []
    depth = 0
    for piece in _PIECE.finditer(markup):
        closes, tag, correction, text = piece.groups()
        if text:
            start = len(turn.words)
            for written in text.split():
                if written.startswith("'") and turn.words and piece.start():
                    turn.words[-1] += "'" + "".join(_said(written))  # a tag split "it's"
                else:
                    turn.words.extend(_said(written))
            turn.disfluent.update(range(start, len(turn.words)) if depth else ())
        elif tag.rstrip("?") in _DISFLUENT:
            depth = max(0, depth + (-1 if closes else 1))
        elif correction is not None:
            errors.append((tag, len(turn.words), correction))
        elif closes and errors and errors[-1][0] == tag:
            _, start, correction = errors.pop()
            turn.corrections.append(Correction(tag, start, len(turn.words), _said(correction)))
    return turn


def _files(data: Path, folder: str) -> list[Path]:
    path = data / "learner-interviews" / folder
    if not (files := sorted(path.glob("*.txt"))):
        raise InputError(f"{path} holds no interviews.")
    return files


def _interview(path: Path) -> Interview:
    text = path.read_text("latin-1")
    header = dict(re.findall(r"<SST_(\w+)>\s*([^<_]*)", text))
    turns, stage, task = [], "", ""
    for speaker, markup, section in _TURN.findall(text):
        if speaker:
            turns.append(read_turn(markup, speaker == "B", task))
        elif section == "task" and stage in _TASK_NAMES:
            task = f"{_TASK_NAMES[stage]}: {header.get(f'task{stage[-1]}', '')}"
        else:
            stage, task = section, ""
    if not header.get("level", "").strip().isdigit():
        raise InputError(f"{path} has no <SST_level>.")
    return Interview(
        path.stem.removeprefix("E_"), interview_fold(path), int(header["level"]), turns
    )
