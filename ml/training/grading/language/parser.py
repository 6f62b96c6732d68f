"""Trains the tagger and parser on treebanks made to look like recognised speech."""

import gzip
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch
from thinc.api import Adam

from ml.grading.language.parser import Node, Parser, blank_pipeline
from ml.text.spoken import spoken_words

EPOCHS = 3
# The learners' sentences are a twelfth of the web's, and far more like what will be parsed.
LEARNER_COPIES = 3
# Sentences are run together, so that the parser learns where one ends.
SENTENCES_TOGETHER = 4
PASSAGES_PER_STEP = 8
LONGEST_SENTENCE = 30
LEARNING_RATE = 0.003

_NOT_SPOKEN = ("PUNCT", "SYM", "X")


def read_treebank(data: Path, name: str) -> list[list[Node]]:
    text = gzip.decompress((data / "treebanks" / f"{name}.conllu.gz").read_bytes()).decode()
    sentences = map(_as_spoken, text.strip().split("\n\n"))
    return [nodes for nodes in sentences if 0 < len(nodes) <= LONGEST_SENTENCE]


def _as_spoken(block: str) -> list[Node]:
    """Empty if a word hangs from something that is not said."""
    rows = [line.split("\t") for line in block.splitlines()]
    rows = [row for row in rows if row[0].isdigit() and row[3] not in _NOT_SPOKEN]
    places = {row[0]: at for at, row in enumerate(rows)}
    if any(row[6] != "0" and row[6] not in places for row in rows):
        return []
    return [
        Node(_said(row[1]), row[4], _relation(row[7]), places.get(row[6], at))
        for at, row in enumerate(rows)
    ]


def _said(token: str) -> str:
    token = token.lower().replace("’", "'")
    return token if "'" in token else next(iter(spoken_words(token)), token)


def _relation(name: str) -> str:
    return "ROOT" if name == "root" else name


def passages(sentences: Sequence[list[Node]]) -> Iterator[list[Node]]:
    return map(joined, minibatch(sentences, SENTENCES_TOGETHER))


def joined(parses: Sequence[list[Node]]) -> list[Node]:
    nodes: list[Node] = []
    for parse in parses:
        start = len(nodes)
        nodes += [Node(n.text, n.tag, n.relation, start + n.head) for n in parse]
    return nodes


def _example(pipeline: Language, nodes: list[Node]) -> Example:
    words = [node.text for node in nodes]
    truth = Doc(
        pipeline.vocab,
        words=words,
        tags=[node.tag for node in nodes],
        heads=[node.head for node in nodes],
        deps=[node.relation for node in nodes],
    )
    return Example(Doc(pipeline.vocab, words=words), truth)


def train_parser(data: Path) -> Parser:
    fix_random_seed(0)
    chance, pipeline = random.Random(0), blank_pipeline()
    sentences = read_treebank(data, "ewt") + read_treebank(data, "eslspok-train") * LEARNER_COPIES
    examples = []
    for _ in range(EPOCHS):
        chance.shuffle(sentences)
        examples += [_example(pipeline, nodes) for nodes in passages(sentences)]
    optimiser = Adam(LEARNING_RATE)
    pipeline.initialize(lambda: examples[: len(examples) // EPOCHS], sgd=optimiser)
    for step, batch in enumerate(minibatch(examples, PASSAGES_PER_STEP)):
        optimiser.learn_rate = LEARNING_RATE * (1 - step * PASSAGES_PER_STEP / len(examples))
        pipeline.update(batch, sgd=optimiser, drop=0.1)
    return Parser(pipeline)
