"""Offsets what the `full` adapter learnt of its podcasts' subject, which is stuttering itself."""

from collections.abc import Sequence
from dataclasses import replace

from ml.asr.transcription import Hypothesis

SUBJECT = "stutter"
# In nats. It settles near ties against the word. More would lose it where patients do say it.
LEARNT_BIAS = 1.0


def without_subject_bias(hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    def offset(hypothesis: Hypothesis) -> float:
        return LEARNT_BIAS * sum(guess.text.startswith(SUBJECT) for guess in hypothesis.guesses)

    return [replace(h, log_probability=h.log_probability - offset(h)) for h in hypotheses]
