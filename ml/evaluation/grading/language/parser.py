"""The tagger's and parser's accuracy on learners' sentences that they never met."""

from pathlib import Path

from ml.evaluation.statistics import ratio, resampled
from ml.grading.language.parser import Parser
from ml.training.grading.language.parser import passages, read_treebank


def evaluate_parser(data: Path, parser: Parser) -> dict:
    """Sentences are run together without punctuation, and resampled in those runs."""
    rows: dict[str, list] = {"tags": [], "heads": [], "labelled_heads": []}
    sentences = read_treebank(data, "eslspok-dev") + read_treebank(data, "eslspok-test")
    for number, truth in enumerate(passages(sentences)):
        found = parser.parse([node.text for node in truth])
        for one, other in zip(truth, found, strict=True):
            same_head = one.head == other.head
            outcomes = one.tag == other.tag, same_head, same_head and one.relation == other.relation
            for name, is_right in zip(rows, outcomes, strict=True):
                rows[name].append((str(number), (is_right, 1)))
    return {"words": len(rows["tags"]), **{name: resampled(rows[name], ratio) for name in rows}}
