"""Collins and Duffy's convolution tree kernel, which counts the fragments two parses share."""

import math
from collections import Counter
from collections.abc import Sequence

from ml.grading.language.parser import Node

# Weighs a fragment down for each rule in it, or a few large ones would outweigh all the rest.
DECAY = 0.4
# Fragments deeper than this weigh next to nothing, and a run-on sentence can be very deep.
DEEPEST = 12

# A rule, and the subtrees under it.
Tree = tuple[tuple[str, ...], tuple["Tree", ...]]


def similarity(first: Sequence[Node], second: Sequence[Node]) -> float:
    """From 0, if they share no fragment, to 1 for the same parse."""
    one, other = subtrees(first), subtrees(second)
    scale = math.sqrt(kernel(one, one) * kernel(other, other))
    return kernel(one, other) / scale if scale else 0.0


def subtrees(nodes: Sequence[Node]) -> Counter[Tree]:
    """A word heads a phrase named for its relation, made of its tag and its dependents' phrases."""
    parts = [[at] for at in range(len(nodes))]
    for at, node in enumerate(nodes):
        if node.head != at:
            parts[node.head].append(at)
    leaves: list[Tree] = [((node.tag, node.text), ()) for node in nodes]

    def phrase(head: int, depth: int) -> Tree:
        members = sorted(parts[head])
        names = (nodes[at].tag if at == head else nodes[at].relation for at in members)
        below = (leaves[at] if at == head else phrase(at, depth - 1) for at in members)
        return (nodes[head].relation, *names), tuple(below) if depth else ()

    return Counter([*leaves, *(phrase(at, DEEPEST) for at in range(len(nodes)))])


def kernel(first: Counter[Tree], second: Counter[Tree]) -> float:
    by_rule: dict[tuple[str, ...], list[tuple[Tree, int]]] = {}
    for tree, count in second.items():
        by_rule.setdefault(tree[0], []).append((tree, count))
    return sum(
        count * times * _shared(tree, other)
        for tree, count in first.items()
        for other, times in by_rule.get(tree[0], ())
    )


def _shared(first: Tree, second: Tree) -> float:
    if first[0] != second[0]:
        return 0.0
    return DECAY * math.prod(1 + _shared(*pair) for pair in zip(first[1], second[1], strict=False))
