"""All that is judged from words. Each model loads when it is first needed."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import ml
from ml.grading.language.encoder import GRAMMAR, MEANING, TextEncoder
from ml.grading.language.grammar import GrammarChecker
from ml.grading.language.level import LevelModel
from ml.grading.language.parser import Parser
from ml.grading.language.scale import GrammarNote, Level
from ml.grading.language.topic import TopicDetector
from ml.grading.language.tree_kernel import similarity
from ml.grading.language.words import meant_words, said_once
from ml.models.downloads import pinned_name
from ml.types import Progress

SHIPPED = Path(ml.__file__).parent / "trained" / "grading" / "language"
# Fewer different words than this show no level at all.
FEWEST_WORDS = 10


def fetch_models(progress: Progress | None = None) -> None:
    for model in (MEANING, GRAMMAR):
        model.fetch(progress)


class Examiner:
    """Words are verbatim: fillers, repeats and fragments may stay in, and count for nothing."""

    encoder_names = {
        "grammar encoder": pinned_name(GRAMMAR.repository),
        "topic encoder": pinned_name(MEANING.repository),
    }

    def __init__(self, folder: Path = SHIPPED) -> None:
        self.folder = folder

    def level(self, answers: Sequence[Sequence[str]]) -> Level | None:
        words = said_once([word for answer in answers for word in meant_words(answer)])
        if len(set(words)) < FEWEST_WORDS:
            return None
        return self._level.estimate(self._parser.parse(words), self._encoder.passage_means)

    def on_topic(self, prompt: str, words: Sequence[str]) -> float:
        return self._topic.on_topic(prompt, words)

    def grammar(self, words: Sequence[str]) -> list[GrammarNote]:
        return self._grammar.check(words)

    def parse_similarity(self, words: Sequence[str], other_words: Sequence[str]) -> float:
        return similarity(*(self._parser.parse(meant_words(each)) for each in (words, other_words)))

    @cached_property
    def _parser(self) -> Parser:
        return Parser.load(self.folder)

    @cached_property
    def _encoder(self) -> TextEncoder:
        return TextEncoder(GRAMMAR)

    @cached_property
    def _level(self) -> LevelModel:
        return LevelModel.load(self.folder)

    @cached_property
    def _topic(self) -> TopicDetector:
        return TopicDetector.load(self.folder, TextEncoder(MEANING))

    @cached_property
    def _grammar(self) -> GrammarChecker:
        return GrammarChecker.load(self.folder, self._encoder)
