"""Every figure for the models that judge words."""

from collections.abc import Collection
from pathlib import Path

from ml.evaluation.grading.language.grammar import evaluate_grammar
from ml.evaluation.grading.language.level import evaluate_level
from ml.evaluation.grading.language.parser import evaluate_parser
from ml.evaluation.grading.language.topic import evaluate_topic
from ml.grading.language.parser import Parser
from ml.training.cache import Cache
from ml.training.grading.language.recipe import PARTS


def evaluate(data: Path, models: Path, cache: Cache, parts: Collection[str] = PARTS) -> dict:
    suites = {
        "parser": lambda: evaluate_parser(data, Parser.load(models)),
        "level": lambda: evaluate_level(data, Parser.load(models), cache),
        "topic": lambda: evaluate_topic(data, models, cache),
        "grammar": lambda: evaluate_grammar(data, models, cache),
    }
    return {name: run() for name, run in suites.items() if name in parts}
