"""Whether the scores of a candidate who is not marked as stuttering may suffer for a stutter."""

from collections.abc import Sequence

from ml.grading.types import SpeechFlow
from ml.measures import measure
from ml.types import Analysis

# One may be a false alarm, or an ordinary stumble.
FEWEST_BREAKS = 2
# Under the usual 3% of syllables, since the open models miss many real stutters.
LEAST_BREAKS_A_SYLLABLE = 0.02


def flow_of(draft: Analysis) -> SpeechFlow:
    """Whole words said again are left out, since most learners repeat them."""
    measures = measure(draft, count_word_repetitions=False)
    return SpeechFlow(measures.stuttered_syllables, measures.syllables)


def is_often_broken(answers: Sequence[SpeechFlow]) -> bool:
    breaks = sum(answer.breaks for answer in answers)
    syllables = sum(answer.syllables for answer in answers)
    return breaks >= max(FEWEST_BREAKS, LEAST_BREAKS_A_SYLLABLE * syllables)
