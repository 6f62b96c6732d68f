"""Whether a transcript is of this recording, and where it departs from it."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from ml.alignment.forcing import Placing
from ml.asr.recogniser import HeardWord
from ml.counting.message import is_whole
from ml.types import Analysis, Notice, Span, Word

# The support from which a word counts as found.
FOUND = 0.5
# With less support on average, the transcript is taken to be another recording's.
LEAST_SUPPORT = 0.35
# A few words with no anchor or bullet, in much other talk, find a likeness somewhere by chance.
LEAST_SUPPORT_ADRIFT = 0.6
# This many words in a row, with so little support on average, are a doubtful passage.
PASSAGE_WORDS = 8
DOUBTFUL = 0.25

MISFIT = Notice(
    "transcript_mismatch",
    "The transcript does not fit the recording, so its words have no times and the counts come "
    "from the transcript alone. Check that the two belong together.",
)
WRONG_BULLETS = Notice(
    "bullets_ignored",
    "The transcript's time bullets do not match the recording, so its words were timed afresh.",
)


def fits(
    analysis: Analysis, placings: Mapping[int, Placing], anchored: Collection[int], heard_count: int
) -> bool:
    support = [
        1.0 if index in anchored else placings[index].support if index in placings else 0.0
        for index, word in enumerate(analysis.words)
        if is_whole(word)
    ]
    is_adrift = not (anchored or analysis.utterance_spans) and 2 * len(support) < heard_count
    return sum(support) >= (LEAST_SUPPORT_ADRIFT if is_adrift else LEAST_SUPPORT) * len(support)


def doubtful_words(count: int, placings: Mapping[int, Placing]) -> set[int]:
    """Judged by the passage, since a stuttered word alone often has little support."""
    support = [placings[at].support if at in placings else 0.0 for at in range(count)]
    doubtful = set(range(count)) - placings.keys()
    for first in range(count - PASSAGE_WORDS + 1):
        if sum(support[first : first + PASSAGE_WORDS]) < DOUBTFUL * PASSAGE_WORDS:
            doubtful.update(at for at in range(first, first + PASSAGE_WORDS) if support[at] < FOUND)
    return doubtful


def fit_warnings(
    words: Sequence[Word], placings: Mapping[int, Placing], heard: Sequence[HeardWord]
) -> Iterator[Notice]:
    if doubtful := doubtful_words(len(words), placings):
        yield Notice(
            "transcript_partly_fits",
            f"The recording does not bear out {len(doubtful)} of the transcript's {len(words)} "
            f"words, from word {min(doubtful) + 1}. They are counted, but their times are "
            "missing or unsure, and no block or prolongation was listened for on them.",
        )
    if 2 * sum(unwritten(heard, (placing.span for placing in placings.values()))) > len(heard):
        yield Notice(
            "transcript_partial",
            "Most of the talk in the recording is not in the transcript, and was not counted.",
        )


def unwritten(heard: Sequence[HeardWord], written: Iterable[Span]) -> list[bool]:
    """For each word heard, whether no word of the transcript was said at that time."""
    spans = sorted(written)
    starts = [span.start_ms for span in spans]
    reached = [-1, *accumulate((span.end_ms for span in spans), max)]
    middles = (word.span.middle_ms for word in heard)
    return [reached[bisect_right(starts, middle)] < middle for middle in middles]
