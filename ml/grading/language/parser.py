"""Parts of speech and dependency trees for speech, which has no capitals and no punctuation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

FILE = "parser.msgpack"
# Longer speech is parsed in pieces, so that memory does not grow with it.
LONGEST_PIECE = 2000

_WIDTH = 96
_ENCODER = {
    "@architectures": "spacy.Tok2Vec.v2",
    "embed": {
        "@architectures": "spacy.MultiHashEmbed.v2",
        "width": _WIDTH,
        "attrs": ["ORTH", "PREFIX", "SUFFIX"],
        "rows": [5000, 100, 1500],
        "include_static_vectors": False,
    },
    "encode": {
        "@architectures": "spacy.MaxoutWindowEncoder.v2",
        "width": _WIDTH,
        "depth": 3,
        "window_size": 1,
        "maxout_pieces": 2,
    },
}
_SHARED = {"@architectures": "spacy.Tok2VecListener.v1", "width": _WIDTH, "upstream": "*"}
# The vocabulary is the training text's words, which parsing does not need.
_NOT_SAVED = ["vocab", "tokenizer", "config.cfg", "meta.json"]
_CLITIC = re.compile(r"(?<=\w)(?=n't$|'(?:s|m|d|re|ve|ll)$)")


@dataclass(frozen=True, slots=True)
class Node:
    """A token of a parse. `head` indexes its parent, or itself if it is a sentence's root."""

    text: str
    tag: str
    relation: str
    head: int


def blank_pipeline() -> Language:
    pipeline = spacy.blank("xx")
    pipeline.add_pipe("tok2vec", config={"model": _ENCODER})
    pipeline.add_pipe("tagger", config={"model": {"tok2vec": _SHARED}})
    pipeline.add_pipe("parser", config={"model": {"tok2vec": _SHARED}, "min_action_freq": 30})
    return pipeline


def treebank_tokens(words: Sequence[str]) -> list[str]:
    """Treebanks write `don't` as `do` and `n't`."""
    return [token for word in words for token in _CLITIC.split(word)]


def words_of(nodes: Sequence[Node]) -> list[str]:
    """With `do` and `n't` joined again."""
    words: list[str] = []
    for node in nodes:
        if words and _CLITIC.match(words[-1] + node.text, len(words[-1])):
            words[-1] += node.text
        else:
            words.append(node.text)
    return words


class Parser:
    def __init__(self, pipeline: Language) -> None:
        self.pipeline = pipeline

    @classmethod
    def load(cls, folder: Path) -> "Parser":
        pipeline = blank_pipeline().from_bytes((folder / FILE).read_bytes(), exclude=_NOT_SAVED)
        for labels in pipeline.pipe_labels.values():
            for label in labels:
                pipeline.vocab.strings.add(label)
        return cls(pipeline)

    def save(self, folder: Path) -> None:
        (folder / FILE).write_bytes(self.to_bytes())

    def to_bytes(self) -> bytes:
        return self.pipeline.to_bytes(exclude=_NOT_SAVED)

    def parse(self, words: Sequence[str]) -> list[Node]:
        tokens, nodes = treebank_tokens(words), []
        for start in range(0, len(tokens), LONGEST_PIECE):
            piece = Doc(self.pipeline.vocab, words=tokens[start : start + LONGEST_PIECE])
            nodes += [
                Node(token.text, token.tag_, token.dep_, start + token.head.i)
                for token in self.pipeline(piece)
            ]
        return nodes
