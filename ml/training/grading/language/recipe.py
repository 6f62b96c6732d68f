"""Makes the models that judge words, from the interviews and the treebanks."""

from collections.abc import Collection
from pathlib import Path

from ml.grading.language.parser import Parser
from ml.training.cache import Cache
from ml.training.grading.language.grammar import train_grammar
from ml.training.grading.language.level import train_level
from ml.training.grading.language.parser import train_parser
from ml.training.grading.language.topic import train_topic

PARTS = ("parser", "level", "topic", "grammar")


def train(data: Path, out: Path, cache: Cache, parts: Collection[str] = PARTS) -> None:
    """The level is read from the parser's tags, so a new parser brings a new level model."""
    out.mkdir(parents=True, exist_ok=True)
    if "parser" in parts:
        train_parser(data).save(out)
    if "parser" in parts or "level" in parts:
        train_level(data, Parser.load(out), cache).save(out)
    if "topic" in parts:
        train_topic(data, out, cache)
    if "grammar" in parts:
        train_grammar(data, out, cache)
