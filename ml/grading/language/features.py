"""What the level is judged from. All are rates, so that saying more is worth nothing in itself."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import FeatureHasher

from ml.grading.language.parser import Node, words_of
from ml.grading.language.words import is_hesitation, meant_words
from ml.text.lexicon import is_known
from ml.text.word_classes import FUNCTION_WORDS

# Terms are hashed, so that the weights hold none of the learners' words.
BUCKETS = 2**18
VIEWS = ("words", "tags", "syntax")
# Variety is measured in stretches of these many words, or it would fall as a text grows.
VARIETY_WINDOWS = (10, 40)
LONG_WORD = 7

# Gives a text encoder's mean state for each passage of these words.
Reader = Callable[[Sequence[str]], np.ndarray]

_CLAUSES = ("advcl", "ccomp", "xcomp", "acl", "acl:relcl", "mark")
_HASHER = FeatureHasher(BUCKETS, input_type="string", alternate_sign=False, dtype=np.float32)


@dataclass(frozen=True, slots=True)
class Profile:
    """One sample of speech, as the level's models see it."""

    words: int
    terms: dict[str, csr_matrix]
    measures: np.ndarray
    passages: np.ndarray

    @property
    def states(self) -> np.ndarray:
        return self.passages.mean(0)

    @classmethod
    def of(cls, nodes: Sequence[Node], read: Reader, part: slice = slice(None)) -> "Profile":
        some = nodes[part]
        texts, tags = [node.text for node in some], [node.tag for node in some]
        frames = [node.text if node.text in FUNCTION_WORDS else node.tag for node in some]
        arcs = [f"{node.tag} {node.relation} {nodes[node.head].tag}" for node in some]
        terms = (_runs(texts, 2), _runs(tags, 3), [*_runs(frames, 3), *arcs])
        counts = dict(zip(VIEWS, _HASHER.transform(terms), strict=True))
        return cls(len(some), counts, np.array(_measures(some)), read(words_of(some)))


def fluency(verbatim: Sequence[str]) -> list[float]:
    """Fillers, runs of them and repeated words, for each word that was meant."""
    hesitates = [is_hesitation(word) for word in verbatim]
    meant = len(meant_words(verbatim))
    extra = max(0, len(verbatim) - sum(hesitates) - meant)
    counts = sum(hesitates), sum(map(all, pairwise(hesitates))), extra
    return [(count / max(1, meant)) ** 0.5 for count in counts]


def _runs(tokens: Sequence[str], longest: int) -> Iterator[str]:
    for size in range(1, longest + 1):
        yield from (" ".join(tokens[at : at + size]) for at in range(len(tokens) - size + 1))


def _measures(nodes: Sequence[Node]) -> list[float]:
    texts = [node.text for node in nodes]
    shares = [
        [len(text) >= LONG_WORD for text in texts],
        [not is_known(text) for text in texts],
        [node.relation == "ROOT" for node in nodes],
        [node.relation in _CLAUSES for node in nodes],
        [node.tag.startswith("NN") for node in nodes],
    ]
    return [*(_variety(texts, size) for size in VARIETY_WINDOWS), *np.mean(shares, 1)]


def _variety(texts: Sequence[str], window: int) -> float:
    """The share of words that were not among the `window` before them."""
    is_new = [text not in texts[max(0, at - window) : at] for at, text in enumerate(texts)]
    return float(np.mean(is_new[min(window, len(texts)) // 2 :]))
