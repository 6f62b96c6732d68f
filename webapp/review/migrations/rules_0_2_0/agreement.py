"""The agreement that 0.2.0 showed between two logs of edits to one draft."""

from collections import defaultdict
from collections.abc import Iterator

from . import Json
from .counting import details_of
from .replay import replay


class _Rating:
    def __init__(self, draft: Json, log: list[Json], count_word_repetitions: bool) -> None:
        self.words, events = replay(draft, log)
        details, ids = details_of(self.words, events), [word["id"] for word in self.words]
        counts = zip(ids, details["syllables"], strict=True)
        self.counted = {(id_, number) for id_, count in counts for number in range(count)}
        self.stuttered = {
            (ids[each["word"]], each["syllable"]): each["kinds"]
            for each in details["stuttered"]
            if count_word_repetitions or not each["is_word_repetition_alone"]
        }
        self.percent_ss = 100 * len(self.stuttered) / len(self.counted) if self.counted else None


def agreement_of(draft: Json, logs: list[list[Json]], count_word_repetitions: bool) -> Json:
    first, second = (_Rating(draft, log, count_word_repetitions) for log in logs)
    one, other = set(first.stuttered), set(second.stuttered)
    total = len(first.counted | second.counted)
    by_chance = len(one) * (total - len(other)) + len(other) * (total - len(one))
    return {
        "first_percent_ss": first.percent_ss,
        "second_percent_ss": second.percent_ss,
        "syllables": total,
        "counted_by_one": len(first.counted ^ second.counted),
        "both": len(one & other),
        "only_first": len(one - other),
        "only_second": len(other - one),
        "kappa": 1 - total * len(one ^ other) / by_chance if by_chance else None,
        "differences": list(_differences(first, second)),
    }


def _differences(first: _Rating, second: _Rating) -> Iterator[Json]:
    differing = defaultdict(list)
    for key in sorted({*first.stuttered, *second.stuttered}):
        if first.stuttered.get(key) != second.stuttered.get(key):
            differing[key[0]].append(key)
    for words in (first.words, second.words):
        for at, word in enumerate(words):
            span = {end: word.get(end) for end in ("start_ms", "end_ms")}
            for key in differing.pop(word["id"], ()):
                yield {
                    "before": " ".join(each["text"] for each in words[max(0, at - 4) : at]),
                    "word": word["text"],
                    "after": " ".join(each["text"] for each in words[at + 1 : at + 5]),
                    "syllable": key[1],
                    "span": None if None in span.values() else span,
                    "first": first.stuttered.get(key, []),
                    "second": second.stuttered.get(key, []),
                }
