"""Each interview's parsed words, and the stretches of them that stand for shorter tests."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ml.grading.language.parser import Node, Parser
from ml.grading.language.words import meant_words, said_once
from ml.training.cache import Cache
from ml.training.grading.language.corpus import interviews


@dataclass(frozen=True, slots=True)
class Learner:
    name: str
    fold: str
    level: int
    verbatim: list[str]
    nodes: list[Node]

    def stretch(self, words: int, chance: random.Random) -> slice:
        """That many words from anywhere in the interview, or all of them if it has fewer."""
        start = chance.randint(0, max(0, len(self.nodes) - words))
        return slice(start, min(len(self.nodes), start + words))


def learners(data: Path, parser: Parser, store: Cache) -> list[Learner]:
    found = [(each, each.learner_words) for each in interviews(data)]
    parses = parsed([said_once(meant_words(words)) for _, words in found], parser, store)
    return [
        Learner(each.name, each.fold, each.level, words, nodes)
        for (each, words), nodes in zip(found, parses, strict=True)
        if nodes
    ]


def parsed(texts: Sequence[Sequence[str]], parser: Parser, store: Cache) -> list[list[Node]]:
    def table(words: Sequence[str]) -> np.ndarray:
        rows = [f"{n.text} {n.tag} {n.relation} {n.head}" for n in parser.parse(words)]
        return np.array("\n".join(rows).encode())

    version = hashlib.sha256(parser.to_bytes()).digest()
    tables = (
        store.array("parses", [version, " ".join(words).encode()], partial(table, words))
        for words in texts
    )
    return [
        [
            Node(text, tag, relation, int(head))
            for text, tag, relation, head in map(str.split, each.item().decode().splitlines())
        ]
        for each in tables
    ]
