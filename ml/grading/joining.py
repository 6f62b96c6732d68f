"""From pieces to an answer's scores, and from a candidate's answers to one grade."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ml.grading.language import scale
from ml.grading.speech_flow import is_often_broken
from ml.grading.types import (
    HIGHEST_LEVEL,
    HIGHEST_SCORE,
    LOWEST_LEVEL,
    LOWEST_SCORE,
    Estimate,
    Grade,
    Level,
    Part,
    ReferralReason,
    Response,
)

Scores = Mapping[Part, Estimate]

NO_MARKS = dict.fromkeys(Part, Estimate(0.0, 0.0))
# These count as no marks, or a candidate would gain by not trying. A bad file is not their doing.
NO_ENGLISH = {ReferralReason.SILENT, ReferralReason.OTHER_LANGUAGE}
# The share of a score's error variance that all of one speaker's sentences have in common, and
# that more of them cannot average away. `hearken evaluate` measures it.
SHARED_ERROR = 0.2
# Past this, the 90% interval of a total spans more than three marks.
UNCERTAIN_TOTAL_SD = 0.95
# Under half a minute of the candidate's own words.
FEWEST_WORDS = scale.WORDS_PER_MINUTE // 2

# No data has both a level and audio. So the two scales are laid side by side, each by the mean
# and spread of its own corpus's speakers, and the sound is given a small, assumed say.
USUAL_TOTAL, USUAL_LEVEL = Estimate(7.2, 1.5), Estimate(4.7, 1.6)
SOUND_SD_IN_LEVELS = 3.0
# Words and sound this many levels apart need a person.
MOST_LEVELS_APART = 4.0


def mean_scores(scores: Sequence[Scores], weights: Sequence[float]) -> dict[Part, Estimate]:
    shares = np.divide(weights, sum(weights))
    means = {}
    for part in Part:
        values, sds = np.array([(each[part].value, each[part].sd) for each in scores]).T
        shared, own = (shares @ sds) ** 2, ((shares * sds) ** 2).sum()
        sd = np.sqrt(SHARED_ERROR * shared + (1 - SHARED_ERROR) * own)
        value = np.clip(shares @ values, LOWEST_SCORE, HIGHEST_SCORE)
        means[part] = Estimate(round(float(value), 2), round(float(sd), 2))
    return means


def for_share_read(scores: Scores, share: float) -> dict[Part, Estimate]:
    """Words that were left out earn nothing. They change nothing in how the rest flowed."""
    return {
        part: replace(score, value=round(score.value * share, 2))
        if part in (Part.TOTAL, Part.ACCURACY)
        else score
        for part, score in scores.items()
    }


def candidate_scores(responses: Sequence[Response]) -> dict[Part, Estimate] | None:
    """The means over the answers. None unless at least one was scored."""
    if not any(response.scores for response in responses):
        return None
    counted = [r.scores or NO_MARKS for r in responses if r.scores or NO_ENGLISH & {*r.referrals}]
    return mean_scores(counted, [1] * len(counted))


def join(responses: Sequence[Response], from_words: scale.Level | None) -> Grade:
    """`from_words` is the level that the candidate's own words show."""
    referrals = {referral for response in responses for referral in response.referrals}
    if is_often_broken([response.flow for response in responses if response.flow]):
        referrals.add(ReferralReason.SPEECH_FLOW)
    scores = candidate_scores(responses)
    if from_words is None:
        if not responses or any(r.earns_marks and not r.read_aloud for r in responses):
            referrals.add(ReferralReason.TOO_SHORT)
        elif scores and scores[Part.TOTAL].sd > UNCERTAIN_TOTAL_SD:
            referrals.add(ReferralReason.UNCERTAIN)
        return Grade(None, scores, _in_order(referrals))
    value, sd = from_words.value, from_words.sd
    if totals := [r.scores[Part.TOTAL].value for r in responses if r.scores and r.earns_marks]:
        apart = _level_by_sound(float(np.mean(totals))) - value
        # The interval is not narrowed, since nothing has measured what the sound adds.
        value += apart * sd**2 / (sd**2 + SOUND_SD_IN_LEVELS**2)
        if abs(apart) > MOST_LEVELS_APART:
            referrals.add(ReferralReason.UNCERTAIN)
    if from_words.words < FEWEST_WORDS:
        referrals.add(ReferralReason.TOO_SHORT)
    if sd > scale.UNCERTAIN_SD:
        referrals.add(ReferralReason.UNCERTAIN)
    level = Level(round(value, 2), round(sd, 2), scale.cefr(round(value, 2)))
    return Grade(level, scores, _in_order(referrals), from_words.words)


def _level_by_sound(total: float) -> float:
    level = USUAL_LEVEL.value + USUAL_LEVEL.sd * (total - USUAL_TOTAL.value) / USUAL_TOTAL.sd
    return min(HIGHEST_LEVEL, max(LOWEST_LEVEL, level))


def _in_order(referrals: set[ReferralReason]) -> tuple[ReferralReason, ...]:
    return tuple(referral for referral in ReferralReason if referral in referrals)
